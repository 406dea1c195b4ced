"""A model as the solvers read it: sparse, in five flat arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from brain.compiling import compiled, inlined

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]


class Table(NamedTuple):
    """A pair is one action of one state. Pairs are in order of state, and outcomes of target."""

    first_pair: Indices  # of each state, and then the number of pairs
    first_outcome: Indices  # of each pair, and then the number of outcomes
    target: Indices
    probability: Floats
    reward: Floats

    @property
    def state_count(self) -> int:
        return len(self.first_pair) - 1

    @property
    def pair_count(self) -> int:
        return len(self.first_outcome) - 1

    @property
    def state_of_pair(self) -> Indices:
        return np.arange(self.state_count).repeat(np.diff(self.first_pair))

    @property
    def pair_of_outcome(self) -> Indices:
        return np.arange(self.pair_count).repeat(np.diff(self.first_outcome))


@inlined
def backup(table: Table, pair: int, v: Floats, discount: float) -> float:
    """The pair's Q, if states are worth `v`. Published digits depend on this order of terms."""
    total = 0.0
    first, end = np.uint64(table.first_outcome[pair]), np.uint64(table.first_outcome[pair + 1])
    for outcome in range(first, end):  # unsigned, so that numba adds no test for negative indices
        worth = table.reward[outcome] + discount * v[np.uint64(table.target[outcome])]
        total += table.probability[outcome] * worth
    return total


@inlined
def best_value(q: Floats, first: int, end: int) -> float:
    """The greatest of `q[first:end]`. A state with no actions is worth 0."""
    best = q[first] if end > first else 0.0
    for pair in range(first + 1, end):
        best = max(best, q[pair])
    return float(best)


@compiled
def q_from(table: Table, v: Floats, discount: float) -> Floats:
    """Each pair's value, one step before `v`."""
    q = np.empty(len(table.first_outcome) - 1)
    for pair in range(len(q)):
        q[pair] = backup(table, pair, v, discount)
    return q
