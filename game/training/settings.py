"""The settings of a run: one typed value, shared by flags, files and run folders."""

import dataclasses
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from brain.activations import ACTIVATIONS
from brain.errors import InputError, check_choice, check_count, check_number, convert
from game.limits import MAX_FRAMES, MAX_GENES, MAX_POPULATION, MAX_SEED
from game.training.shorthands import SHORTHANDS, spelt_out, without
from game.world.challenges import (
    changed_rules,
    screens,
    sensors_for,
)
from game.world.rules import BOUNDS, CHROME, Rules
from game.world.sensors import DEFAULT_SENSORS, SENSORS

if TYPE_CHECKING:
    from game.policies.graph import GraphSpec
    from game.policies.interface import EvolvableSpec, Policy
    from game.policies.mlp import MlpSpec

MAX_DRILLS, MAX_DRILL_RUNS = 1000, 50_000_000
MAX_SIGMA, MAX_SPREAD = 100, 3
NEAT_SIGMA = 1.0  # a graph has few weights, and each has further to go

IN_PYTHON = "python"  # stands for a fitness or strategy that was given as a Python object

CHOICES = {
    "activation": ACTIVATIONS,
    "strategy": ("genetic", "es", "hall-of-fame", "neat"),
    "selection": ("truncation", "top-two", "tournament", "proportional"),
    "crossover": ("none", "layer-swap", "per-parameter"),
    "mutation": ("gaussian", "uniform"),
    "init": ("he", "glorot"),
    "inputs": ("scaled", "raw"),
}

# These shape the population that a run has bred so far. The others may change as it goes.
FIXED = (
    *("seed", "population", "sensors", "derive", "hidden", "activation", "init", "strategy"),
    *("inputs", "recurrent", "fitness", "hz", *BOUNDS),
)


def _setting(default: Any, description: str) -> Any:
    return dataclasses.field(default=default, metadata={"help": description})


@dataclass(frozen=True)
class Settings:
    seed: int = dataclasses.field(
        default_factory=lambda: secrets.randbelow(10**6),
        metadata={"help": "One seed gives one champion. Random if left out."},
    )
    population: int = _setting(200, "Dinos in each generation.")
    generations: int | None = _setting(None, "Run exactly to this generation, not to mastery.")
    frames: int = _setting(5000, "Length of each generation's course.")
    drills: int = _setting(30, "Short tests added to the course, fewer at first; 0 turns them off.")
    fitness: str | None = _setting(
        None, "What to breed for: a formula of frames, score, crashed, jumps, ducked and airborne."
    )
    hz: str = _setting(
        "any",
        "The screens to master: any, mixed, standard, or rates as in 30,60,144. A game that is "
        "not Chrome's has mixed.",
    )
    sensors: tuple[str, ...] = _setting(
        DEFAULT_SENSORS, "What a brain is told; a harder game adds what it needs."
    )
    derive: tuple[str, ...] = _setting((), "More sensors, each written as name = formula.")
    hidden: tuple[int, ...] = _setting(
        (8, 8), "Sizes of the hidden layers, as in 16,16, or none. Not for neat."
    )
    activation: str = _setting("leaky_relu", "Of the hidden layers.")
    init: str = _setting("he", "How the first weights are drawn.")
    inputs: str = _setting("scaled", "Whether brains are bred for centred and scaled inputs.")
    strategy: str = _setting("genetic", "How each generation leads to the next.")
    recurrent: bool = _setting(False, "Let neat grow loops, which give a dino a memory.")
    selection: str = _setting("truncation", "How the genetic strategy picks parents.")
    crossover: str = _setting("per-parameter", "How the genetic strategy mixes them.")
    mutation: str = _setting("gaussian", "The genetic strategy's kind of noise.")
    elites: float = _setting(0.05, "The share that genetic and neat keep unchanged.")
    sigma: float = _setting(0.12, f"Mutation strength. With neat the default is {NEAT_SIGMA}.")
    rate: float = _setting(0.3, "The share of a child's weights that mutate.")
    spread: float = _setting(0.8, "How much Gaussian strength varies between children.")
    averaging: float = _setting(
        0.5, "How fast one dino follows the average of all parents; 0 for no such dino."
    )
    restart: int = _setting(
        42, "Start over after so many generations, unless promising and improving; 0 never."
    )
    start_speed: float = _setting(CHROME.start_speed, "In pixels a frame.")
    top_speed: float = _setting(CHROME.top_speed, "Where the speed stops rising.")
    acceleration: float = _setting(CHROME.acceleration, "Speed gained in each frame.")
    gap_coefficient: float = _setting(CHROME.gap_coefficient, "Less puts obstacles closer.")
    bird_speed: float = _setting(CHROME.bird_speed, "The speed from which birds come.")
    delay: float = _setting(CHROME.delay, "Reaction time, in ms.")
    jitter: float = _setting(CHROME.jitter, "By how many ms that varies, either way.")
    noise: float = _setting(CHROME.noise, "Deviation of the noise added to every sensor.")
    # Each entry has a `generation`, from which on its other values hold.
    changes: tuple[dict[str, Any], ...] = ()

    def __post_init__(self) -> None:
        check_count("seed", self.seed, 0, MAX_SEED)
        check_count("population", self.population, 2, MAX_POPULATION)
        if self.generations is not None:
            check_count("generations", self.generations, 1, 10**9)
        check_count("frames", self.frames, 1, MAX_FRAMES)
        check_count("drills", self.drills, 0, MAX_DRILLS)
        check_count("restart", self.restart, 0, 10**9)
        for name, choices in CHOICES.items():
            if (name, getattr(self, name)) != ("strategy", IN_PYTHON):
                check_choice(name, getattr(self, name), choices)
        if self.fitness not in (None, IN_PYTHON):
            from game.training.fitness import Measure

            Measure(self.fitness)
        for name, most in (
            ("elites", 1),
            ("sigma", MAX_SIGMA),
            ("rate", 1),
            ("averaging", 1),
            ("spread", MAX_SPREAD),
        ):
            check_number(name, getattr(self, name), 0, most)
        if self.strategy == "es" and not self.sigma:
            raise InputError("the es strategy needs a sigma above 0")
        if self.recurrent and self.strategy != "neat":
            raise InputError(f"recurrent needs the neat strategy, not {self.strategy}")
        screens(self.hz, self.rules)
        genes = self.population * self.spec.parameter_count
        check_count("population times weights a brain", genes, 1, MAX_GENES)
        check_count("population times drills", self.population * self.drills, 0, MAX_DRILL_RUNS)
        for change in self.changes:
            check_count("a change's generation", change.get("generation"))
            for name in change.keys() - {"generation"}:
                _check_changeable(name)
            self._with(change)

    @property
    def spec(self) -> "EvolvableSpec":
        return self.graph_spec if self.strategy == "neat" else self.mlp_spec

    @property
    def graph_spec(self) -> "GraphSpec":
        from game.policies.graph import GraphSpec  # here, or `dino --help` would wait for numba

        return GraphSpec(self.sensors + self.derive, self.recurrent, self.activation)

    @property
    def mlp_spec(self) -> "MlpSpec":
        from game.policies.mlp import MlpSpec

        return MlpSpec(self.sensors + self.derive, self.hidden, self.activation)

    def policy(self, weights: ArrayLike, generation: int, **facts: Any) -> "Policy":
        """A member of this run, with its origin."""
        origin = {"method": self.strategy, "seed": self.seed, "generation": generation}
        origin |= {"population": self.population} | (
            {"bred_for": self.fitness} if self.fitness else {}
        )
        return self.spec.policy(np.array(weights, np.float32), origin | facts, self.rules)

    @property
    def rules(self) -> Rules:
        return changed_rules(CHROME, {name: getattr(self, name) for name in BOUNDS})

    @classmethod
    def from_values(cls, values: Mapping[str, Any]) -> Self:
        """Check and convert plain values. A `preset` or `challenge` supplies defaults."""
        values = spelt_out(values)
        for name in values:
            check_choice("setting", name, KEYS)
        defaults: dict[str, Any] = {"sigma": NEAT_SIGMA} if values.get("strategy") == "neat" else {}
        rules = changed_rules(CHROME, {name: values[name] for name in BOUNDS if name in values})
        defaults |= {"sensors": sensors_for(rules), "hz": "any" if rules == CHROME else "mixed"}
        return convert(defaults | values, cls)

    def values(self) -> dict[str, Any]:
        """What `from_values` needs to make these settings again."""
        values = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        for name in ("derive", "recurrent"):
            if not values[name]:
                del values[name]
        return {name: value for name, value in values.items() if value is not None}

    def at(self, generation: int) -> Self:
        """The values in force for one generation."""
        in_force: dict[str, Any] = {}
        for change in sorted(self.changes, key=lambda change: change["generation"]):
            in_force |= change if change["generation"] <= generation else {}
        return self._with(in_force) if self.changes else self

    def changed(self, generation: int, values: Mapping[str, Any]) -> Self:
        """These settings, with `values` in force from `generation` on."""
        if "generations" in values:
            others = {name: value for name, value in values.items() if name != "generations"}
            goal = dataclasses.replace(self, generations=values["generations"])
            return goal.changed(generation, others)
        now = self.at(generation)
        new = {
            name: value
            for name, value in values.items()
            if _plain(value) != _plain(getattr(now, name))
        }
        changes = without(self.changes, values, after=generation)
        if not new:
            return self if changes == self.changes else dataclasses.replace(self, changes=changes)
        kept = [change for change in changes if change["generation"] != generation]
        merged: dict[str, Any] = {"generation": generation}
        for change in self.changes:
            merged |= change if change["generation"] == generation else {}
        return dataclasses.replace(self, changes=(*kept, merged | new))

    def _with(self, change: Mapping[str, Any]) -> Self:
        values = {name: value for name, value in change.items() if name != "generation"}
        return self.from_values(self.values() | values | {"changes": ()})


KEYS = (*(field.name for field in dataclasses.fields(Settings)), *SHORTHANDS)


def describe(field: dataclasses.Field[Any]) -> str:
    text: str = field.metadata["help"]
    if field.name == "sensors":
        return f"{text} Any of: {', '.join(SENSORS)}; default stands for the first six."
    return f"{text} One of: {', '.join(CHOICES[field.name])}." if field.name in CHOICES else text


def _plain(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def _check_changeable(name: str) -> None:
    if name in FIXED:
        raise InputError(
            f"{name} cannot change in the middle of a run, since the population so far was bred "
            "with it; a new run can start from the best brain"
        )
    names = {field.name for field in dataclasses.fields(Settings)}
    check_choice("setting to change", name, sorted(names - {*FIXED, "generations", "changes"}))
