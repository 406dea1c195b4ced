"""Breeding from a short list of the best ever."""

import numpy as np
from numpy.typing import ArrayLike

from brain.evolution.mutation import Gaussian
from brain.evolution.strategy import Fitness, Genes, Indices, Strategy, ranking

HALL_SIZE, COPIES = 5, 3
BOLD_EVERY = 5  # every so many children mutate twice as strongly


class HallOfFame(Strategy):
    """The hall holds the best ever and this generation's best: five at most, all different.

    Beyond its first two it admits only those with 80% of this generation's best fitness and 40%
    of the best ever. Three children are exact copies of its first entries; the others are mutated
    copies of random ones.
    """

    def __init__(
        self,
        initial: ArrayLike,
        *,
        sigma: float = 0.06,
        rate: float = 0.3,
        rng: int | np.random.Generator | None = None,
    ) -> None:
        super().__init__(initial, rng)
        self.mutation = Gaussian(sigma, rate)

    def _breed(
        self, population: Genes, fitness: Fitness, rng: np.random.Generator
    ) -> tuple[Genes, Indices]:
        hall, rows = self._hall(population, fitness)
        entries = rng.integers(len(hall), size=len(population))
        copies = min(COPIES, len(population) - 1)
        entries[:copies] = np.minimum(np.arange(copies), len(hall) - 1)
        noise = self.mutation(np.zeros_like(population), rng)
        noise[::BOLD_EVERY] *= 2
        noise[:copies] = 0
        return hall[entries] + noise, rows[entries]

    def _hall(self, population: Genes, fitness: Fitness) -> tuple[Genes, Indices]:
        # The best ever always lives on as member 0.
        hall, rows = ([self.best], [0]) if self.best_fitness > fitness.max() else ([], [])
        bar = max(0.8 * fitness.max(), 0.4 * max(self.best_fitness, fitness.max()))
        for row in ranking(fitness):
            if len(hall) == HALL_SIZE or (len(hall) >= 2 and fitness[row] < bar):
                break
            if not any(np.array_equal(population[row], entry) for entry in hall):
                hall.append(population[row])
                rows.append(row)
        return np.array(hall), np.array(rows, np.intp)
