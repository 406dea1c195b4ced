"""A genetic algorithm with replaceable parts."""

import numpy as np
from numpy.typing import ArrayLike

from brain.errors import InputError, check_count, check_finite
from brain.evolution.crossover import Crossover
from brain.evolution.mutation import Gaussian, Mutation
from brain.evolution.selection import Selection, Truncation
from brain.evolution.strategy import Fitness, Genes, Indices, Strategy, ranking


class GeneticAlgorithm(Strategy):
    """Keeps the `elites` best unchanged, and breeds the rest: select, cross over, mutate.

    Without a `crossover` a child starts as a copy of parent A. `elites` defaults to 5% of the
    population, and at least 1. The parts are attributes, and may be replaced between generations.
    """

    def __init__(
        self,
        initial: ArrayLike,
        *,
        selection: Selection | None = None,
        crossover: Crossover | None = None,
        mutation: Mutation | None = None,
        elites: int | None = None,
        rng: int | np.random.Generator | None = None,
    ) -> None:
        super().__init__(initial, rng)
        size = len(self._population)
        self.selection = selection or Truncation()
        self.crossover = crossover
        self.mutation = mutation or Gaussian(spread=0.8)
        self.elites = check_count(
            "elites", max(1, size // 20) if elites is None else elites, 0, size - 1
        )

    def _breed(
        self, population: Genes, fitness: Fitness, rng: np.random.Generator
    ) -> tuple[Genes, Indices]:
        elites = ranking(fitness)[: self.elites]
        count = len(population) - len(elites)
        pairs = np.asarray(self.selection(fitness, count, rng))
        if pairs.shape != (count, 2) or pairs.dtype.kind not in "iu":
            raise InputError(f"the selection must return row numbers of shape ({count}, 2)")
        if pairs.min() < 0 or pairs.max() >= len(population):
            raise InputError("the selection returned a row that the population does not have")
        parents = np.concatenate([elites, pairs[:, 0]], dtype=np.intp)
        members = population[parents]
        children = members[len(elites) :]
        self.mates = np.full(len(population), -1)
        if self.crossover:
            self.mates[len(elites) :] = pairs[:, 1]
            _adopt("crossover", children, self.crossover(children, population[pairs[:, 1]], rng))
        _adopt("mutation", children, self.mutation(children, rng))
        return members, parents


def _adopt(part: str, children: Genes, result: Genes) -> None:
    genes = check_finite(f"what the {part} returns", result, children.dtype)
    if genes.shape != children.shape:
        raise InputError(f"the {part} must return shape {children.shape}, not {genes.shape}")
    children[:] = genes
