"""A policy that is a Python function from a batch of inputs to a batch of actions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from brain.errors import InputError
from game.engine.block import Memory
from game.engine.inputs import Inputs
from game.engine.kernel import Weights
from game.engine.lanes_code import LanesCode
from game.engine.simulation import Simulation
from game.engine.spec import Spec
from game.engine.stepping import SteppedSimulation
from game.engine.vector import Vector
from game.policies.interface import Policy
from game.world.courses import Courses
from game.world.dino import ACTIONS, DUCK
from game.world.rules import CHROME, Rules
from game.world.sensors import sensors_named

Function = Callable[[NDArray[np.float32]], ArrayLike]


@dataclass(frozen=True)
class FunctionSpec(Spec):
    threaded = False  # it holds the GIL, and its author need not have thought of threads

    sensors: tuple[str, ...]
    function: Function

    @property
    def parameter_count(self) -> int:
        return 0

    def decide(self, lanes: LanesCode) -> Vector:
        raise NotImplementedError("a function is called, not compiled")

    def start(self, weights: Weights, courses: Courses) -> Simulation:
        return SteppedSimulation(self, courses, self.call)

    def call(self, inputs: NDArray[np.float32]) -> NDArray[np.int64]:
        given = self.function(inputs)
        try:
            answer: NDArray[Any] = np.asarray(given)
        except ValueError:
            raise InputError(
                f"a policy must give one array of actions, not {given!r:.60}"
            ) from None
        if answer.shape == (len(inputs), len(ACTIONS)) and answer.dtype.kind in "fiub":
            if np.isnan(answer).any():  # which `argmax` would take for the largest
                raise InputError("a policy's outputs must be numbers, and one is NaN")
            return np.asarray(answer.argmax(axis=1))
        if answer.shape not in ((len(inputs),), (len(inputs), 1)):
            raise InputError(
                f"for inputs of shape {inputs.shape}, a policy must give an action or three "
                f"outputs for each row, not shape {answer.shape}"
            )
        if answer.dtype.kind in "iub" or np.isin(answer, range(len(ACTIONS))).all():
            actions = np.ascontiguousarray(answer.ravel(), np.int64)
            if actions.view(np.uint64).max(initial=0) <= DUCK:
                return actions
        odd = answer[~np.isin(answer, range(len(ACTIONS)))].tolist()[0]
        raise InputError(f"an action is 0 (idle), 1 (jump) or 2 (duck), not {odd!r}")


@dataclass(frozen=True, eq=False, repr=False)
class FunctionPolicy(Policy):
    kind = "function"

    spec: FunctionSpec

    @classmethod
    def of(cls, function: Function, sensors: str | Sequence[str], rules: Rules = CHROME) -> Self:
        return cls(
            FunctionSpec(sensors_named(sensors), function), np.empty(0, np.float32), {}, rules
        )

    def actions(self, inputs: Inputs, memory: Memory | None = None) -> NDArray[np.intp]:
        return self.spec.call(inputs.astype(np.float32))
