"""With a discount of 1, values exist only where the rewards come to an end."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from brain.compiling import compiled
from brain.errors import InputError
from brain.tabular.model import MDP
from brain.tabular.table import Indices, Table

REST = -1  # in a policy, in place of a pair: no more rewards


def ending_policy(mdp: MDP) -> Indices:
    """A pair for each state, such that every walk comes to rest."""
    table = mdp.table
    policy, ends = _routes(table, _can_rest(table), np.ones(table.pair_count, bool))
    if not ends.all():
        raise InputError(
            f"a discount of 1 needs a model that ends, but from {mdp.place(int(ends.argmin()))} "
            "it never ends; use a discount below 1"
        )
    return policy


def check_ends(mdp: MDP, policy: Indices) -> None:
    """A policy that improved on one that ends, and does not end, has found an endless gain."""
    chosen = np.zeros(mdp.table.pair_count, bool)
    chosen[policy[policy != REST]] = True
    ends = _routes(mdp.table, policy == REST, chosen)[1]
    if not ends.all():
        raise InputError(
            f"a discount of 1 needs a model that ends, but from {mdp.place(int(ends.argmin()))} "
            "the best play never ends and gains without limit; use a discount below 1"
        )


def _routes(
    table: Table, goals: NDArray[np.bool_], allowed: NDArray[np.bool_]
) -> tuple[Indices, NDArray[np.bool_]]:
    """For each state the allowed pair most likely to lead nearer a goal, and whether it has one."""
    pairs = table.pair_of_outcome
    usable = allowed[pairs] & (table.probability > 0)
    pairs, targets, chances = pairs[usable], table.target[usable], table.probability[usable]
    owners, count = table.state_of_pair, table.state_count
    backwards = csr_array((chances, (targets, owners[pairs])), (count, count))
    steps = dijkstra(backwards, indices=np.flatnonzero(goals), unweighted=True, min_only=True)
    progress = np.bincount(pairs, chances * (steps[targets] < steps[owners[pairs]]), len(owners))
    policy, movers = np.full(count, REST), np.isfinite(steps) & ~goals
    policy[movers] = np.lexsort((-progress, owners))[table.first_pair[:-1][movers]]
    return policy, np.isfinite(steps)


@compiled
def _can_rest(table: Table) -> NDArray[np.bool_]:
    """Terminal states, and those that can go on for ever with no reward."""
    count = len(table.first_pair) - 1
    rests, changed, sweeps = np.ones(count, np.bool_), True, 0
    while changed:
        changed, sweeps = False, sweeps + 1
        for turn in range(count):
            state = turn if sweeps % 2 else count - 1 - turn
            first, end = table.first_pair[state], table.first_pair[state + 1]
            has_quiet_action = first == end
            for pair in range(first, end if rests[state] else first):
                is_quiet = True
                for at in range(table.first_outcome[pair], table.first_outcome[pair + 1]):
                    if table.probability[at] > 0:
                        is_quiet &= table.reward[at] == 0 and rests[table.target[at]]
                has_quiet_action |= is_quiet
            changed |= rests[state] and not has_quiet_action
            rests[state] = has_quiet_action
    return rests
