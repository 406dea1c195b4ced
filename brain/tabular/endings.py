"""With a discount of 1, values exist only where the rewards come to an end.

A walk is at rest in a terminal state, and where it goes on for ever with no expected reward.
Each function looks only at the `allowed` pairs.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from brain.compiling import compiled
from brain.tabular.table import Floats, Indices, Mask, Table

REST = -1  # in a policy, in place of a pair: no more rewards
_MOST_ROUNDS = 100


def resting(table: Table, allowed: Mask) -> tuple[Mask, Mask]:
    """The states that can be at rest, and the pairs that keep them so."""
    pairs = allowed & (table.mean_rewards() == 0)
    return _keep_closed(table, pairs), pairs


def progress(table: Table, goals: Mask, allowed: Mask) -> tuple[Floats, Mask]:
    """Each pair's chance of leading nearer a goal, and the states from which one is in reach."""
    pairs, sources, targets, chances = _steps(table, allowed)
    backwards = csr_array((chances, (targets, sources)), (table.state_count,) * 2)
    far = dijkstra(backwards, indices=np.flatnonzero(goals), unweighted=True, min_only=True)
    nearer = np.bincount(pairs, chances * (far[targets] < far[sources]), table.pair_count)
    return nearer.astype(np.float64), np.isfinite(far)


def ending_policy(table: Table) -> tuple[Indices, Mask]:
    """A pair for each state, and the states from which that comes to rest."""
    every = np.ones(table.pair_count, bool)
    rests = resting(table, every)[0]
    nearer, ends = progress(table, rests, every)
    return np.where(rests, REST, first_greatest(table, nearer)), ends


def ends_under(table: Table, policy: Indices) -> Mask:
    return progress(table, policy == REST, pairs_of(table, policy))[1]


def pairs_of(table: Table, policy: Indices) -> Mask:
    chosen = np.zeros(table.pair_count, bool)
    chosen[policy[policy != REST]] = True
    return chosen


def looping(table: Table, allowed: Mask) -> Mask:
    """All pairs that a walk can take again and again for ever; in a deep model, some more."""
    loops = allowed.copy()
    for _ in range(_MOST_ROUNDS):
        pairs, sources, targets, chances = _steps(table, loops)
        graph = csr_array((chances, (sources, targets)), (table.state_count,) * 2)
        groups = connected_components(graph, connection="strong")[1]
        leaving = pairs[groups[sources] != groups[targets]]
        if not len(leaving):
            break
        loops[leaving] = False
    return loops


def _steps(table: Table, allowed: Mask) -> tuple[Indices, Indices, Indices, Floats]:
    """The pair, source, target and chance of each outcome that can happen."""
    pairs = table.pair_of_outcome
    usable = allowed[pairs] & (table.probability > 0)
    pairs = pairs[usable]
    return pairs, table.state_of_pair[pairs], table.target[usable], table.probability[usable]


@compiled
def first_greatest(table: Table, scores: Floats) -> Indices:
    """For each state the first pair with the greatest score, or `REST` if it has none."""
    policy = np.full(len(table.first_pair) - 1, REST)
    for state in range(len(policy)):
        for pair in range(table.first_pair[state], table.first_pair[state + 1]):
            if policy[state] == REST or scores[pair] > scores[policy[state]]:
                policy[state] = pair
    return policy


@compiled
def _keep_closed(table: Table, pairs: Mask) -> Mask:
    """Drop the pairs that may lead to a state left with none. Returns the other states."""
    count = len(table.first_pair) - 1
    kept, changed, sweeps = np.ones(count, np.bool_), True, 0
    while changed:
        changed, sweeps = False, sweeps + 1
        for turn in range(count):
            state = turn if sweeps % 2 else count - 1 - turn
            first, end = table.first_pair[state], table.first_pair[state + 1]
            stays = first == end
            for pair in range(first, end if kept[state] else first):
                for at in range(table.first_outcome[pair], table.first_outcome[pair + 1]):
                    pairs[pair] &= table.probability[at] == 0 or kept[table.target[at]]
                stays |= pairs[pair]
            changed |= kept[state] and not stays
            kept[state] = stays
    return kept
