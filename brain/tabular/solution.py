"""What a solver or a learner has found."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from brain.errors import InputError
from brain.tabular.table import Floats, Indices, Table

TIE = 1e-9


@dataclass(frozen=True, eq=False)
class Solution:
    """`v[state]` is a state's value, and `q[state][action]` an action's."""

    table: Table = field(repr=False)
    flat_q: Floats  # by pair
    sweeps: int  # for Q-learning, the steps
    converged: bool

    def __post_init__(self) -> None:
        if not np.isfinite(self.flat_q).all():
            raise InputError("the values are too large for floating point")

    @cached_property
    def q(self) -> list[Floats]:
        return [self.flat_q[first:end] for first, end in pairwise(self.table.first_pair.tolist())]

    @cached_property
    def v(self) -> Floats:
        values, (states, first_pairs) = np.zeros(self.table.state_count), self._with_actions
        values[states] = np.maximum.reduceat(self.flat_q, first_pairs)
        return values

    @cached_property
    def policy(self) -> Indices:
        """For each state the lowest best action, or -1 if it is terminal."""
        actions, (states, first_pairs) = np.full(self.table.state_count, -1), self._with_actions
        best_pairs = np.flatnonzero(self.is_best)
        actions[states] = best_pairs[best_pairs.searchsorted(first_pairs)] - first_pairs
        return actions

    def best_actions(self, state: int) -> list[int]:
        """All that are within 1e-9 of the best."""
        first, end = self.table.first_pair[int(state) : int(state) + 2]
        return np.flatnonzero(self.is_best[first:end]).tolist()

    @cached_property
    def is_best(self) -> NDArray[np.bool_]:
        """By pair."""
        best = self.v[self.table.state_of_pair]
        return self.flat_q >= best - np.maximum(TIE, 1e-14 * abs(best))  # rounding splits no tie

    @cached_property
    def _with_actions(self) -> tuple[Indices, Indices]:
        states = np.flatnonzero(np.diff(self.table.first_pair))
        return states, self.table.first_pair[states]
