"""Ways to vary children. Each takes a (count, parameters) array, may change it, and returns it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.random import Generator

from brain.errors import check_number
from brain.evolution.strategy import Genes, Indices

Mutation: TypeAlias = Callable[[Genes, Generator], Genes]


@dataclass(frozen=True)
class Gaussian:
    """With probability `rate`, a parameter gains normal noise of deviation `sigma`.

    A `spread` multiplies each child's `sigma` by a log-normal factor of that deviation, so one
    generation holds both fine tuning and leaps.
    """

    sigma: float = 0.15
    rate: float = 0.3
    spread: float = 0.0

    def __post_init__(self) -> None:
        check_number("sigma", self.sigma)
        check_number("rate", self.rate, 0, 1)
        check_number("spread", self.spread)

    def __call__(self, children: Genes, rng: Generator) -> Genes:
        chosen = _choose(children.size, self.rate, rng)
        noise = rng.standard_normal(len(chosen), dtype=children.dtype) * self.sigma
        if self.spread:
            noise *= rng.lognormal(0, self.spread, len(children))[chosen // children.shape[1]]
        return _add(children, chosen, noise)


@dataclass(frozen=True)
class Uniform:
    """With probability `rate`, a parameter gains a uniform sample from [-width, width)."""

    width: float = 1.0
    rate: float = 0.4

    def __post_init__(self) -> None:
        check_number("width", self.width)
        check_number("rate", self.rate, 0, 1)

    def __call__(self, children: Genes, rng: Generator) -> Genes:
        chosen = _choose(children.size, self.rate, rng)
        return _add(children, chosen, rng.uniform(-self.width, self.width, len(chosen)))


def _choose(size: int, rate: float, rng: Generator) -> Indices:
    # Two draws from each 64 random bits cost half of what random floats do.
    draws = rng.integers(2**64, size=-(-size // 2), dtype=np.uint64).view(np.uint32)[:size]
    return np.flatnonzero(draws < round(rate * 2**32))


def _add(children: Genes, chosen: Indices, noise: Genes) -> Genes:
    flat = children.ravel()
    np.add.at(flat, chosen, noise.astype(flat.dtype, copy=False))
    return flat.reshape(children.shape)
