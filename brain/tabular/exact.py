"""The exact solution: policy iteration, with value sweeps between its linear solves."""

import math

import numpy as np

from brain.compiling import compiled
from brain.errors import check_number
from brain.tabular.endings import REST, check_ends, ending_policy
from brain.tabular.iteration import q_from
from brain.tabular.model import MDP
from brain.tabular.solution import Solution
from brain.tabular.table import Floats, Indices, Table, backup

MAX_SOLVES = 1000
ALWAYS_FACTORED = 2000  # states
KRYLOV_STEPS = 150


def solve(mdp: MDP, discount: float = 0.95) -> Solution:
    """The fixed point of the Bellman equation, to rounding error."""
    table, discount = mdp.table, check_number("discount", discount, 0, 1)
    # A sweep is far cheaper than a solve, and this many carry a reward across a grid.
    most = 20 + 2 * math.isqrt(table.state_count)
    v, sweeps, switched = np.zeros(table.state_count), 0, True
    if discount == 1:
        policy = ending_policy(mdp)
    else:
        policy = np.where(np.diff(table.first_pair), table.first_pair[:-1], REST)
        sweeps, _ = _improve(table, policy, v, discount, most)
    for _ in range(MAX_SOLVES):
        v = _values_under(table, policy, discount, v)
        made, switched = _improve(table, policy, v, discount, most)
        sweeps += made
        if not switched:
            break
        if discount == 1:
            check_ends(mdp, policy)
    return Solution(table, q_from(table, v, discount), sweeps, not switched)


def _values_under(table: Table, policy: Indices, discount: float, guess: Floats) -> Floats:
    """Solve `(I - discount P) v = r`."""
    from scipy.sparse import csr_array, eye_array
    from scipy.sparse.linalg import bicgstab, spsolve

    count, moves = table.state_count, policy != REST
    lengths = np.where(moves, table.first_outcome[policy + 1] - table.first_outcome[policy], 0)
    bounds, rows = (
        np.cumulative_sum(lengths, include_initial=True),
        np.arange(count).repeat(lengths),
    )
    outcomes = np.arange(len(rows)) + (table.first_outcome[policy] - bounds[:-1])[rows]
    chances = table.probability[outcomes]
    rewards = np.bincount(rows, chances * table.reward[outcomes], count).astype(np.float64)
    steps = csr_array((discount * chances, table.target[outcomes], bounds), (count, count))
    matrix = eye_array(count, format="csr") - steps
    if count > ALWAYS_FACTORED:
        # Factoring suits a model like a grid. One in which all is near all fills the factors in,
        # but then Krylov steps converge in no time.
        with np.errstate(all="ignore"):
            v = guess
            for _ in range(2):  # the second pass removes the rounding errors of the first
                rest = rewards - matrix @ v
                size = abs(rest).max() or 1.0
                v = v + size * bicgstab(matrix, rest / size, rtol=1e-10, maxiter=KRYLOV_STEPS)[0]
            if abs(rewards - matrix @ v).max() <= 2e-15 * abs(v).max() < np.inf:
                return np.asarray(v)
    return np.asarray(spsolve(matrix, rewards))


@compiled
def _improve(
    table: Table, policy: Indices, v: Floats, discount: float, most: int
) -> tuple[int, bool]:
    """Sweep in place until no state switches action. Returns the sweeps, and whether any did."""
    noise = 0.0
    for value in v:
        noise = max(noise, 1e-15 * abs(value))
    for sweep in range(most):
        switched = False
        for turn in range(len(v)):
            state = len(v) - 1 - turn if sweep % 2 else turn
            best = 0.0 if policy[state] == REST else backup(table, policy[state], v, discount)
            for pair in range(table.first_pair[state], table.first_pair[state + 1]):
                value = backup(table, pair, v, discount)
                if value > best + noise + 1e-14 * abs(best):  # or ties would switch for ever
                    best, policy[state], switched = value, pair, True
            v[state] = best
        if not switched:
            return sweep + 1, sweep > 0
    return most, True
