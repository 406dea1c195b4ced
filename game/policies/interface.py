"""A policy: anything that turns what a dino senses into an action."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from brain.errors import InputError, check_finite
from brain.evolution.mutation import Mutation
from brain.files import PathLike, write_atomically
from game.engine.batches import ENDING, run_batch
from game.engine.block import Memory
from game.engine.inputs import Inputs, decide
from game.engine.kernel import Weights
from game.engine.simulation import Simulation
from game.engine.spec import Spec
from game.policies.paths import policy_file
from game.world.challenges import changed_rules
from game.world.courses import Courses
from game.world.lanes import Records
from game.world.rules import CHROME, Rules


@dataclass(frozen=True, eq=False)
class Wiring:
    """A network as a picture shows it. Units are numbered from 0, column by column.

    The first column is the inputs and the last the three actions. Links are in order of target.
    """

    columns: tuple[int, ...]  # the number of units in each
    sources: NDArray[np.intp]
    targets: NDArray[np.intp]
    weights: NDArray[np.float64]
    ids: NDArray[np.intp]  # of each unit: the same in a parent and its child, wherever it stands
    loops: NDArray[np.bool_]  # whether each link carries its source's value of the frame before


@dataclass(frozen=True, eq=False, repr=False)
class Policy:
    """A spec with its numbers. That is enough to play; a kind's subclass adds the rest."""

    kind: ClassVar[str] = "policy of this kind"

    spec: Spec
    weights: Weights
    origin: dict[str, Any] = field(default_factory=dict)  # how it was made
    rules: Rules = CHROME  # the game that it was made for

    @property
    def sensors(self) -> tuple[str, ...]:
        return self.spec.sensors

    def __repr__(self) -> str:
        return f"<{self.kind}: {self.spec}, for {self.rules}>"

    def __call__(self, inputs: ArrayLike) -> NDArray[np.intp]:
        """The action of a new dino for one row of inputs, or for each row of a batch."""
        rows = check_finite("the inputs", inputs)
        if rows.shape[-1:] != (len(self.sensors),):
            raise InputError(f"it takes {len(self.sensors)} inputs a row, not shape {rows.shape}")
        return self.actions(rows.reshape(-1, len(self.sensors))).reshape(rows.shape[:-1])[()]

    def with_rules(self, rules: Rules) -> Self:
        return replace(self, rules=rules)

    def with_weights(self, weights: ArrayLike) -> "Policy":
        """A policy of the same kind, shape, sensors and game."""
        (row,) = self.spec.checked(check_finite("weights", weights, np.float32).reshape(1, -1))
        return self._evolvable_spec().policy(row.copy(), {}, self.rules)

    def _evolvable_spec(self) -> "EvolvableSpec":
        if not isinstance(self.spec, EvolvableSpec):
            raise InputError(f"a {self.kind} has no weights to evolve")
        return self.spec

    def settings(self) -> dict[str, Any]:
        """The settings, apart from sensors and rules, of a run that breeds its kind and shape."""
        return self._evolvable_spec().settings()

    def start(self, courses: Courses) -> Simulation:
        """A new dino on each course."""
        return self.spec.start(self.weights[None], courses)

    def run(
        self,
        courses: Courses,
        frames: int,
        threads: int | None = None,
        fields: Sequence[str] = ENDING,
    ) -> Records:
        """The final `fields` of a new dino on each course."""
        results = run_batch(self.spec, self.weights[None], courses, frames, threads, fields)
        return results.ravel()

    def actions(self, inputs: Inputs, memory: Memory | None = None) -> NDArray[np.intp]:
        """What a dino with this `memory`, or a new one, would do on each row of `inputs`."""
        return decide(self.spec, self.weights, inputs, memory)

    @cached_property
    def wiring(self) -> Wiring | None:
        """None if it is not a network."""
        return None

    def activations(self, inputs: Inputs, memory: Memory) -> NDArray[np.float64]:
        """The value of each unit of its `wiring`, for one row of inputs."""
        raise NotImplementedError

    def with_links(self, weights: NDArray[np.float64]) -> "Policy":
        """A copy in which the links of its `wiring` have these weights."""
        raise InputError(f"the links of a {self.kind} cannot be changed")

    def save(self, path: PathLike) -> None:
        """In its own format, or as ONNX if the name ends in .onnx."""
        write_atomically(
            path, self.onnx() if Path(path).suffix.lower() == ".onnx" else self.encode()
        )

    def encode(self) -> bytes:
        """The contents of its file."""
        raise InputError(f"a {self.kind} cannot be saved")

    @classmethod
    def load(cls, path: Path | None) -> Self:
        """One of this kind: from a file, a run folder, or with no path the bundled champion."""
        return cls.read(policy_file(path))

    @classmethod
    def read(cls, path: Path) -> Self:
        raise NotImplementedError

    @classmethod
    def describe(cls, path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
        """For `dino info`: the facts of a file of this kind, and its metadata."""
        raise NotImplementedError

    def javascript(self) -> str:
        """An expression for a function that makes a dino: a function from inputs to an action."""
        raise InputError(f"a {self.kind} cannot be exported to the real game")

    def onnx(self) -> bytes:
        """A model from a batch of inputs to three outputs, of which the first largest wins."""
        raise InputError(f"a {self.kind} cannot be exported as ONNX")


class EvolvableSpec(Spec):
    """A kind of policy that the trainer can breed."""

    @abstractmethod
    def policy(self, weights: Weights, origin: dict[str, Any], rules: Rules) -> Policy: ...

    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """See `Policy.settings`."""

    @abstractmethod
    def adopt(self, start: Policy, rng: np.random.Generator) -> Weights:
        """Weights with which it plays as `start` does. An `InputError` says why there are none."""

    @abstractmethod
    def random_weights(self, count: int, init: str, rng: np.random.Generator) -> Weights:
        """A first population."""

    @abstractmethod
    def mutated(self, rows: Weights, mutation: Mutation, rng: np.random.Generator) -> Weights:
        """Members of the same shapes, with varied weights."""

    @abstractmethod
    def input_weights(self, rows: Weights) -> Weights:
        """A view of the units that may read sensors: a weight for each sensor, and then a bias."""


def choosing_javascript(outputs: str) -> str:
    """For `Policy.javascript`, from an expression for a function that gives three outputs."""
    choose = "(inputs) => { const all = outputs(inputs); return all.indexOf(Math.max(...all)); }"
    return f"() => {{ const outputs = {outputs};\nreturn {choose}; }}"


def keys_on(course: Courses, policies: Sequence[Policy], frames: int) -> NDArray[np.uint8]:
    """What each presses on one course that has not begun, (policies, frames)."""
    return np.concatenate([policy.start(course).keys(frames) for policy in policies])


def common_rules(policies: Sequence[Policy], changes: Mapping[str, Any]) -> Rules:
    """The game that they were all made for, with `changes` to it."""
    rules = {changed_rules(own, changes) for own in [p.rules for p in policies] or [CHROME]}
    if len(rules) > 1:
        raise InputError("these were trained for different games: choose one with --challenge")
    return rules.pop()
