"""Value iteration and Q-value iteration: the Bellman equation, applied until little changes."""

import numpy as np

from brain.compiling import compiled
from brain.errors import check_count, check_number
from brain.tabular.exact import check_discount
from brain.tabular.model import MDP
from brain.tabular.solution import Solution
from brain.tabular.table import Floats, Table, backup, best_value

_OUTCOMES_A_CALL = 1 << 25  # between calls Ctrl-C is heard


def value_iteration(
    mdp: MDP,
    discount: float = 0.95,
    *,
    threshold: float = 0.001,
    max_sweeps: int = 100_000,
    sweeps: int | None = None,
) -> Solution:
    """Sweep from 0 until no state's value changes by `threshold`, or exactly `sweeps` times."""
    return _iterate(mdp, discount, threshold, max_sweeps, sweeps, watches_q=False)


def q_value_iteration(
    mdp: MDP,
    discount: float = 0.95,
    *,
    threshold: float = 0.001,
    max_sweeps: int = 100_000,
    sweeps: int | None = None,
) -> Solution:
    """Sweep from 0 until no action's value changes by `threshold`, or exactly `sweeps` times."""
    return _iterate(mdp, discount, threshold, max_sweeps, sweeps, watches_q=True)


def _iterate(
    mdp: MDP, discount: float, threshold: float, most: int, exactly: int | None, watches_q: bool
) -> Solution:
    table, threshold = mdp.table, check_number("threshold", threshold)
    if exactly is None:
        discount, most = check_discount(mdp, discount), check_count("max_sweeps", most)
    else:  # so many steps have a value, even in a model that never ends
        discount, most = check_number("discount", discount, 0, 1), check_count("sweeps", exactly, 0)
    enough = threshold if exactly is None else 0.0
    q, v, done, change = np.zeros(table.pair_count), np.zeros(table.state_count), 0, np.inf
    while done < most and change >= enough:
        batch = min(most - done, _OUTCOMES_A_CALL // (len(table.target) + len(v)) + 1)
        made, change = _sweep(table, q, v, discount, batch, enough, watches_q)
        done += made
    return Solution(table, q, done, bool(change < threshold))


@compiled
def _sweep(
    table: Table, q: Floats, v: Floats, discount: float, most: int, enough: float, watches_q: bool
) -> tuple[int, float]:
    """Returns the sweeps made, and the last one's largest change. Each reads only the last."""
    made, change = 0, np.inf
    while made < most and change >= enough:
        q_change = v_change = 0.0
        for pair in range(len(q)):
            new = backup(table, pair, v, discount)
            q[pair], q_change = new, max(q_change, abs(new - q[pair]))
        for state in range(len(v)):
            new = best_value(q, table.first_pair[state], table.first_pair[state + 1])
            v[state], v_change = new, max(v_change, abs(new - v[state]))
        made, change = made + 1, q_change if watches_q else v_change
    return made, change
