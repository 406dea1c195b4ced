"""A genetic algorithm with replaceable parts."""

import numpy as np
from numpy.typing import ArrayLike

from brain.errors import InputError, check_count, check_finite, check_number
from brain.evolution.crossover import Crossover
from brain.evolution.mutation import Gaussian, Mutation
from brain.evolution.selection import Selection, Truncation
from brain.evolution.strategy import Fitness, Genes, Indices, Strategy, ranking


class GeneticAlgorithm(Strategy):
    """Keeps the `elites` best unchanged, and breeds the rest: select, cross over, mutate.

    Without a `crossover` a child starts as a copy of parent A. `elites` defaults to 5% of the
    population, and at least 1. The parts are attributes, and may be replaced between generations.

    With `averaging` above 0 the last member is no child, but the running average of the parents: it
    moves that share of the way to their mean in each generation. Where fitness is noisy, the luck
    of single members cancels out in it, so it is often better than the fittest.
    """

    def __init__(
        self,
        initial: ArrayLike,
        *,
        selection: Selection | None = None,
        crossover: Crossover | None = None,
        mutation: Mutation | None = None,
        elites: int | None = None,
        averaging: float = 0.0,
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
        self.averaging = check_number("averaging", averaging, 0, 1)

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
        self.average = len(members) - 1 if self.averaging and count > 1 else None
        if self.average:
            share = self.averaging if self.generation > 1 else 1  # at first there is none to move
            members[-1] = (1 - share) * population[-1] + share * population[pairs].mean(axis=(0, 1))
            self.mates[-1] = -1
        return members, parents


def _adopt(part: str, children: Genes, result: Genes) -> None:
    genes = check_finite(f"what the {part} returns", result, children.dtype)
    if genes.shape != children.shape:
        raise InputError(f"the {part} must return shape {children.shape}, not {genes.shape}")
    children[:] = genes
