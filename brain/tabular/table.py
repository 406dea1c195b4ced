"""A model as the solvers read it: sparse, in five flat arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from brain.compiling import compiled, inlined

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]

_ROUNDING = 1e-14  # a sum below this share of its terms is 0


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

    def mean_rewards(self) -> Floats:
        """By pair. Rewards that cancel give exactly 0."""
        pairs, terms = self.pair_of_outcome, self.probability * self.reward
        means, sizes = (np.bincount(pairs, t, self.pair_count) for t in (terms, abs(terms)))
        return np.where(abs(means) > _ROUNDING * sizes, means, 0.0)

    def paying(self, rewards: Floats) -> "Table":
        """With one reward for all outcomes of a pair."""
        return self._replace(reward=rewards.repeat(np.diff(self.first_outcome)))

    def part(self, pairs: Mask, v: Floats, discount: float) -> "Table":
        """Only these pairs and their states. A step to another state pays its `v`, and ends."""
        counts = np.bincount(self.state_of_pair[pairs], minlength=self.state_count)
        inside, lengths = counts > 0, np.diff(self.first_outcome)
        kept = pairs.repeat(lengths)
        targets, rewards = self.target[kept], self.reward[kept]
        sums = rewards + np.where(inside, 0, discount * v)[targets]
        return Table(
            np.cumulative_sum(np.append(counts[inside], 0), include_initial=True),
            np.cumulative_sum(lengths[pairs], include_initial=True),
            np.where(inside, inside.cumsum() - 1, inside.sum())[targets],
            self.probability[kept],
            np.where(abs(sums) > _ROUNDING * abs(rewards), sums, 0.0),
        )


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
