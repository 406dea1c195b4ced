"""What a solver or a learner has found."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from brain.errors import InputError
from brain.tabular.endings import REST, first_greatest, looping, pairs_of, progress, resting
from brain.tabular.table import Floats, Indices, Mask, Table, q_from

TIE = 1e-12  # of the size of the rewards and values that add up to a Q
# In an inexact Q a loop may look a little better than the way out, so ties widen until one is in.
_WIDER_TIES = (TIE, 1e-9, 1e-6, 1e-4, 1e-3, 3e-3, 0.01, 0.02)
_NEARLY_1 = 1 - 1e-6  # beyond this discount, a tie can hide the cost of waiting for ever


@dataclass(frozen=True, eq=False)
class Solution:
    """`v[state]` is a state's value, and `q[state][action]` an action's."""

    table: Table = field(repr=False)
    flat_q: Floats  # by pair
    sweeps: int  # for Q-learning, the steps
    converged: bool
    discount: float
    solved_for: Indices | None = field(default=None, repr=False)  # pairs known to earn `v`

    def __post_init__(self) -> None:
        if not np.isfinite(self.flat_q).all():
            raise InputError("the values are too large for floating point")

    @cached_property
    def q(self) -> list[Floats]:
        return [self.flat_q[first:end] for first, end in pairwise(self.table.first_pair.tolist())]

    @cached_property
    def v(self) -> Floats:
        return np.append(self.flat_q, 0.0)[self._greatest]  # `REST` picks the 0

    @cached_property
    def policy(self) -> Indices:
        """For each state a best action, or -1 if it is terminal. Following it earns `v`."""
        pairs = first_greatest(self.table, self._preferences[0])
        return np.where(pairs == REST, -1, pairs - self.table.first_pair[:-1])

    def best_actions(self, state: int) -> list[int]:
        """All that tie for the best Q, but for those that could put off its reward for ever."""
        first, end = self.table.first_pair[int(state) : int(state) + 2]
        return np.flatnonzero(self.is_best[first:end]).tolist()

    @cached_property
    def is_best(self) -> Mask:
        """By pair. No choice among these puts off a reward for ever."""
        scores, allowed = self._preferences
        if self.discount <= _NEARLY_1:
            return allowed
        return (scores > 0) | (allowed & ~looping(self.table, allowed))

    def tied(self, tie: float = TIE) -> Mask:
        """The pairs whose Q is their state's value."""
        return self.flat_q >= self.v[self.table.state_of_pair] - tie * self._sizes

    @cached_property
    def _greatest(self) -> Indices:
        return first_greatest(self.table, self.flat_q)

    @cached_property
    def _sizes(self) -> Floats:
        """By pair, what the rounding error in its distance from the best is a share of."""
        table = self.table
        sizes = q_from(table._replace(reward=abs(table.reward)), abs(self.v), self.discount)
        return np.maximum(sizes, sizes[self._greatest[table.state_of_pair]])

    @cached_property
    def _preferences(self) -> tuple[Floats, Mask]:
        """A score for each pair, above 0 if it is sure to serve, and the pairs that tie."""
        table, tied = self.table, self.tied()
        if self.discount <= _NEARLY_1:
            return tied.astype(np.float64), tied
        owners, scores = table.state_of_pair, np.zeros(table.pair_count)
        settled = np.zeros(table.state_count, bool)
        for tie in _WIDER_TIES:
            near, is_open = self.tied(tie), ~settled[owners]
            if tie == TIE and self.solved_for is not None:
                # Another way through the ties may be so long that their tiny gaps add up.
                near = pairs_of(table, self.solved_for) | (near & (self.solved_for == REST)[owners])
            nothing = tie * (self._sizes if tie == TIE else abs(self.v).max())
            rests, restful = resting(table, near & (self.v[owners] <= nothing))
            nearer, settled = progress(table, settled | rests, near)
            scores += is_open * (nearer + restful)
            if settled.all():
                break
        scores += tied & ~settled[owners]
        return scores, tied | (scores > 0)
