"""Value iteration and Q-value iteration: the Bellman equation, applied until little changes."""

import numpy as np

from brain.compiling import compiled
from brain.errors import InputError, check_count, check_number
from brain.tabular.endings import ending_policy
from brain.tabular.exact import earned, solve
from brain.tabular.model import MDP
from brain.tabular.solution import TIE, Solution
from brain.tabular.table import Floats, Table, backup, best_value

_OUTCOMES_A_CALL = 1 << 25  # between calls Ctrl-C is heard


def value_iteration(
    mdp: MDP,
    discount: float | None = None,
    *,
    threshold: float = 0.001,
    max_sweeps: int = 100_000,
    sweeps: int | None = None,
) -> Solution:
    """Sweep until no state's value changes by `threshold`, or exactly `sweeps` times from 0.

    It has `converged` once the error is also within `threshold` times the largest value.
    """
    return _iterate(mdp, discount, threshold, max_sweeps, sweeps, watches_q=False)


def q_value_iteration(
    mdp: MDP,
    discount: float | None = None,
    *,
    threshold: float = 0.001,
    max_sweeps: int = 100_000,
    sweeps: int | None = None,
) -> Solution:
    """As `value_iteration`, but until no action's value changes by `threshold`."""
    return _iterate(mdp, discount, threshold, max_sweeps, sweeps, watches_q=True)


def _iterate(
    mdp: MDP, given: float | None, threshold: float, most: int, exactly: int | None, watches_q: bool
) -> Solution:
    table, discount = mdp.table, mdp.discount_or_own(given)
    threshold, is_fixed = check_number("threshold", threshold), exactly is not None
    most = check_count("sweeps", exactly, 0) if is_fixed else check_count("max_sweeps", most)
    q, v, exact = np.zeros(table.pair_count), np.zeros(table.state_count), None
    if discount == 1:
        try:
            exact = solve(mdp, 1)
        except InputError:
            if not is_fixed:  # so many steps have a value, even in a model that never ends
                raise
        if not is_fixed:  # a free loop would keep any overestimate for ever, so start below
            v = earned(table, ending_policy(table)[0], 1)
    enough, done, converged = 0.0 if is_fixed else threshold, 0, False
    while done < most and (is_fixed or not converged):
        batch = min(most - done, _OUTCOMES_A_CALL // (len(table.target) + len(v)) + 1)
        made, change, spreads = _sweep(table, q, v, discount, batch, enough, watches_q)
        done += made
        if converged := change < threshold and not spreads:
            excess = _excess(q, v, change, threshold, discount, exact)
            converged = excess <= 1
            if change == 0 and not is_fixed:
                break
            enough = min(enough, change / min(max(excess, 1), 2))
    return Solution(table, q, done, converged, discount)


def _excess(
    q: Floats, v: Floats, change: float, threshold: float, discount: float, exact: Solution | None
) -> float:
    """The error, as a multiple of what is allowed."""
    if discount < 1:
        error, allowed = change * discount / (1 - discount), threshold * abs(v).max()
    elif exact is None:
        return np.inf
    else:  # the last change bounds nothing here
        error = abs(q - exact.flat_q).max(initial=0)
        noise = TIE * max(abs(exact.table.reward).max(initial=0), abs(v).max())
        allowed = threshold * min(1, abs(exact.v).max()) + noise
    return float(error / allowed) if allowed else np.inf if error else 0.0


@compiled
def _sweep(
    table: Table, q: Floats, v: Floats, discount: float, most: int, enough: float, watches_q: bool
) -> tuple[int, float, bool]:
    """Each sweep reads only the last.

    Returns the sweeps made, the last one's largest change, and whether it brought some state its
    first news of a reward.
    """
    made, change, spreads = 0, np.inf, False
    while made < most and (change >= enough or spreads):
        q_change, v_change, spreads = 0.0, 0.0, False
        for pair in range(len(q)):
            new = backup(table, pair, v, discount)
            q[pair], q_change = new, max(q_change, abs(new - q[pair]))
        for state in range(len(v)):
            new = best_value(q, table.first_pair[state], table.first_pair[state + 1])
            spreads |= (v[state] == 0) & (new > 0)
            v[state], v_change = new, max(v_change, abs(new - v[state]))
        made, change = made + 1, q_change if watches_q else v_change
    return made, change, spreads
