"""The parts of a run that a user gives as Python objects, and that no folder can store."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from brain.errors import InputError, check_finite
from game.engine.kernel import Weights
from game.training.fitness import FitnessFunction


@runtime_checkable
class Optimiser(Protocol):
    def ask(self) -> ArrayLike:
        """A row of weights for each member."""

    def tell(self, fitness: NDArray[np.float64], /) -> object:
        """Each row's fitness. Higher is better."""


MakeOptimiser = Callable[[Weights], Optimiser]


class OwnStrategy:
    """An optimiser, as much like one of `brain`'s strategies as the trainer needs."""

    def __init__(self, optimiser: Optimiser, parameters: int) -> None:
        try:
            inspect.signature(optimiser.tell).bind("fitness")
        except TypeError:
            raise InputError(
                "a strategy's tell must take only the fitness, of which higher is better; "
                "wrap this optimiser in a class of your own that does"
            ) from None
        self._optimiser, self._parameters = optimiser, parameters
        self._asked: Weights | None = None
        self.parents = self.mates = np.empty(0, np.intp)
        self.average = None

    def ask(self) -> Weights:
        if self._asked is None:
            rows = check_finite("what the strategy asks for", self._optimiser.ask(), np.float32)
            count = len(self.parents) or (rows.shape or (0,))[0]
            if rows.shape != (count, self._parameters):
                raise InputError(
                    f"the strategy must ask for the same number of rows each time, "
                    f"of {self._parameters} weights each, not for shape {rows.shape}"
                )
            self._asked = rows.copy()
            self.parents = self.mates = np.full(count, -1)
        return self._asked

    def tell(self, fitness: NDArray[np.float64]) -> None:
        self._asked = None
        self._optimiser.tell(fitness.copy())

    def get_state(self) -> dict[str, NDArray[Any]]:
        return {"population": self.ask()}


@dataclass(frozen=True)
class Own:
    fitness: FitnessFunction | None = None
    strategy: Optimiser | MakeOptimiser | None = None

    def __post_init__(self) -> None:
        if self.fitness is not None and not callable(self.fitness):
            raise InputError(f"a fitness is a formula or a function, not {self.fitness!r:.60}")


NOTHING = Own()
