"""The exact solution: policy iteration, with value sweeps between its linear solves."""

import math
from typing import Any

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import bicgstab, spsolve

from brain.compiling import compiled
from brain.errors import check_number
from brain.tabular.endings import REST, check_ends, ending_policy
from brain.tabular.model import MDP
from brain.tabular.solution import Solution
from brain.tabular.table import Floats, Indices, Table, backup, q_from

MAX_SOLVES = 1000
ALWAYS_FACTORED = 2000  # states
KRYLOV_STEPS = 150


def solve(mdp: MDP, discount: float = 0.95) -> Solution:
    """The fixed point of the Bellman equation, to rounding error."""
    table, discount = mdp.table, check_number("discount", discount, 0, 1)
    # A sweep is far cheaper than a solve, and in place this many carry a reward across a grid.
    most = 20 + math.isqrt(table.state_count) // 2
    v, sweeps, converged = np.zeros(table.state_count), 0, False
    if discount == 1:
        policy = ending_policy(mdp)
    else:
        policy = np.where(np.diff(table.first_pair), table.first_pair[:-1], REST)
        sweeps = _improve(table, policy, v, discount, 2 * most)
    iterates = table.state_count > ALWAYS_FACTORED
    for _ in range(MAX_SOLVES):
        matrix, rewards = _equations(table, policy, discount)
        iterates = iterates and _iterate(matrix, rewards, v)
        v = v if iterates else spsolve(matrix, rewards)
        made = _improve(table, policy, v, discount, most)
        sweeps += made
        if converged := made == 1:
            break
        if discount == 1:
            check_ends(mdp, policy)
    return Solution(table, q_from(table, v, discount), sweeps, converged)


def check_discount(mdp: MDP, discount: float) -> float:
    """With a discount of 1, only solving tells whether the values exist."""
    if check_number("discount", discount, 0, 1) == 1:
        solve(mdp, 1)
    return float(discount)


def _equations(table: Table, policy: Indices, discount: float) -> tuple[Any, Floats]:
    """Both sides of `(I - discount P) v = r`."""
    count, moves = table.state_count, policy != REST
    lengths = np.where(moves, table.first_outcome[policy + 1] - table.first_outcome[policy], 0)
    bounds = np.cumulative_sum(lengths, include_initial=True)
    rows = np.arange(count).repeat(lengths)
    outcomes = np.arange(len(rows)) + (table.first_outcome[policy] - bounds[:-1])[rows]
    chances = table.probability[outcomes]
    rewards = np.bincount(rows, chances * table.reward[outcomes], count).astype(np.float64)
    steps = csr_array((discount * chances, table.target[outcomes], bounds), (count, count))
    return eye_array(count, format="csr") - steps, rewards


def _iterate(matrix: Any, rewards: Floats, v: Floats) -> bool:
    """Try to solve for `v` in place, by Krylov steps.

    Factoring suits a model like a grid. One in which all is near all fills the factors in, but
    then these steps converge in no time.
    """
    with np.errstate(all="ignore"):
        for _ in range(2):  # the second pass removes the rounding errors of the first
            rest = rewards - matrix @ v
            size = abs(rest).max() or 1.0
            v += size * bicgstab(matrix, rest / size, rtol=1e-10, maxiter=KRYLOV_STEPS)[0]
        return bool(abs(rewards - matrix @ v).max() <= 2e-15 * abs(v).max() < np.inf)


def _improve(table: Table, policy: Indices, v: Floats, discount: float, most: int) -> int:
    """Sweep to and fro until no state switches action. Returns the number of sweeps."""
    for sweep in range(1, most + 1):
        if not _sweep(table, policy, v, discount, sweep % 2 == 0):
            break
    return sweep


@compiled
def _sweep(table: Table, policy: Indices, v: Floats, discount: float, backwards: bool) -> bool:
    noise, switched = 0.0, False
    for value in v:
        noise = max(noise, 1e-15 * abs(value))
    for turn in range(len(v)):
        state = len(v) - 1 - turn if backwards else turn
        best = 0.0 if policy[state] == REST else backup(table, policy[state], v, discount)
        for pair in range(table.first_pair[state], table.first_pair[state + 1]):
            if pair != policy[state]:
                value = backup(table, pair, v, discount)
                if value > best + noise + 1e-14 * abs(best):  # or ties would switch for ever
                    best, policy[state], switched = value, pair, True
        v[state] = best
    return switched
