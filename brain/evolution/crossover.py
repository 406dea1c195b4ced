"""Ways to mix parents. Each takes two (count, parameters) arrays and returns a third."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.random import Generator

from brain.errors import InputError
from brain.evolution.strategy import Genes

Crossover: TypeAlias = Callable[[Genes, Genes, Generator], Genes]


class LayerSwap:
    """Layers 1, 3, ... take weights from A and biases from B; the others the reverse."""

    def __init__(self, sizes: Iterable[int]) -> None:
        layers = [
            np.tile(np.arange(inputs + 1) < inputs, units) == (layer % 2 == 0)
            for layer, (inputs, units) in enumerate(pairwise(sizes))
        ]
        self._from_a = np.concatenate(layers)

    def __call__(self, a: Genes, b: Genes, rng: Generator) -> Genes:
        if a.shape[1] != len(self._from_a):
            raise InputError(f"LayerSwap is for {len(self._from_a)} parameters, not {a.shape[1]}")
        return np.where(self._from_a, a, b)


@dataclass(frozen=True)
class PerParameter:
    """Each parameter comes from A or from B, with equal chance."""

    def __call__(self, a: Genes, b: Genes, rng: Generator) -> Genes:
        return np.where(rng.integers(2, size=a.shape, dtype=bool), a, b)
