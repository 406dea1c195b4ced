"""Ways to choose parents. Each returns (count, 2) row numbers: parents A and B of each child."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.random import Generator

from brain.errors import check_count, check_number
from brain.evolution.strategy import Fitness, Indices, ranking

Selection: TypeAlias = Callable[[Fitness, int, Generator], Indices]


@dataclass(frozen=True)
class TopTwo:
    """Every child has the best as parent A and the second best as B."""

    def __call__(self, fitness: Fitness, count: int, rng: Generator) -> Indices:
        return np.tile(ranking(fitness)[:2], (count, 1))


@dataclass(frozen=True)
class Truncation:
    """Parents come evenly from the best `share` of the population, and at least the best two.

    With `within`, only the first fifth of those are sure of a place. The others have one if their
    fitness falls short of the best by at most that share of it.
    """

    share: float = 0.1
    within: float | None = None

    def __post_init__(self) -> None:
        check_number("share", self.share, 0, 1)
        if self.within is not None:
            check_number("within", self.within)

    def __call__(self, fitness: Fitness, count: int, rng: Generator) -> Indices:
        places = round(self.share * len(fitness))
        if self.within is not None:
            near = int((fitness >= fitness.max() - self.within * abs(fitness.max())).sum())
            places = min(max(near, places // 5), places)
        return rng.choice(ranking(fitness)[: max(2, places)], (count, 2))


@dataclass(frozen=True)
class Tournament:
    """Each parent is the best of `size` members drawn at random."""

    size: int = 8

    def __post_init__(self) -> None:
        check_count("size", self.size)

    def __call__(self, fitness: Fitness, count: int, rng: Generator) -> Indices:
        ranks: Indices = rng.integers(len(fitness), size=(self.size, count, 2)).min(axis=0)
        return ranking(fitness)[ranks]


@dataclass(frozen=True)
class Proportional:
    """A member's chance is its share of all fitness, counted from 0 or the lowest if below 0."""

    def __call__(self, fitness: Fitness, count: int, rng: Generator) -> Indices:
        scaled = fitness / (np.abs(fitness).max() or 1)  # sums cannot overflow now
        shares = scaled - min(scaled.min(), 0)
        return rng.choice(
            len(fitness), (count, 2), p=shares / shares.sum() if shares.any() else None
        )
