"""The ask/tell protocol that every strategy follows."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from brain.errors import InputError, OrderError, as_numbers, check_finite

Genes: TypeAlias = NDArray[Any]  # (members, parameters), float32 or float64
Fitness: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]


def ranking(fitness: Fitness) -> Indices:
    """Members from best to worst. On a tie the earlier one ranks higher."""
    return np.argsort(-fitness, kind="stable")


class Strategy(ABC):
    """Maximises fitness: `ask` for a population, `tell` each member's fitness, and repeat.

    `initial` is (members, parameters); if it is float32, so are all later populations.
    Randomness depends only on the seed and the generation, so `get_state` is all there is to save.
    """

    _stored: ClassVar[tuple[str, ...]] = ()  # a subclass's own arrays

    def __init__(self, initial: ArrayLike, rng: int | np.random.Generator | None = None) -> None:
        is_single = getattr(initial, "dtype", None) == np.float32
        population = check_finite("the population", initial, np.float32 if is_single else float)
        if population.ndim != 2 or len(population) < 2 or not population.size:
            raise InputError(f"a population needs 2 or more rows, not shape {population.shape}")
        self.generation = 1  # the one that `ask` hands out
        self.parents = np.full(len(population), -1)  # rows of the last generation; -1 for none
        self.mates = np.full(len(population), -1)  # the second parents, where there was a crossover
        self.average: int | None = None  # the row that averages the fittest, if there is one
        self.best: Genes = population[0].copy()  # the fittest ever told; of equals, the latest
        self.best_fitness = -np.inf
        self._population: Genes = population.copy()
        self._seed = int(np.random.default_rng(rng).integers(2**63))
        self._asked = False

    def ask(self) -> Genes:
        """This generation, read-only. Asking again before `tell` gives the same one."""
        self._asked = True
        view = self._population.view()
        view.flags.writeable = False
        return view

    def tell(self, fitness: ArrayLike) -> None:
        """Give one fitness for each row that `ask` returned, and breed the next generation."""
        if not self._asked:
            raise OrderError("call ask before each tell")
        scores = as_numbers("fitness", fitness)
        if scores.shape != self._population.shape[:1]:
            raise InputError(
                f"expected {len(self._population)} fitnesses, not shape {scores.shape}"
            )
        if (bad := np.flatnonzero(~np.isfinite(scores))).size:
            raise InputError(f"the fitness of member {bad[0]} is {scores[bad[0]]}, not finite")
        population = self.ask()
        rng = np.random.default_rng([self._seed, self.generation])
        children, self.parents = self._breed(population, scores, rng)
        if scores.max() >= self.best_fitness:  # at a cap, later equals have passed more selection
            self.best, self.best_fitness = population[scores.argmax()].copy(), float(scores.max())
        self._population = children.astype(population.dtype, copy=False)
        self.generation += 1
        self._asked = False

    def get_state(self) -> dict[str, NDArray[Any]]:
        """Plain arrays, ready for `numpy.savez`. Parts and their settings are not among them."""
        return {name.lstrip("_"): np.array(getattr(self, name)) for name in self._state_names()}

    def set_state(self, state: Mapping[str, NDArray[Any]]) -> None:
        """Go on from `get_state` of a strategy of the same kind and shape."""
        values = {}
        for name in self._state_names():
            key, mine = name.lstrip("_"), np.asarray(getattr(self, name))
            if key not in state:
                raise InputError(f"the state of {type(self).__name__} lacks {key!r}")
            theirs = np.array(state[key])
            if (theirs.shape, theirs.dtype) != (mine.shape, mine.dtype):
                raise InputError(f"the state's {key!r} is not {mine.dtype} of shape {mine.shape}")
            values[name] = theirs if theirs.ndim else theirs.item()
        vars(self).update(values, _asked=False)

    def _state_names(self) -> tuple[str, ...]:
        common = ("generation", "parents", "best", "best_fitness", "_population", "_seed")
        return common + self._stored

    @abstractmethod
    def _breed(
        self, population: Genes, fitness: Fitness, rng: np.random.Generator
    ) -> tuple[Genes, Indices]:
        """The next population, and each member's parent in this one."""
