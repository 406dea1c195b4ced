"""The exact solution: policy iteration, with value sweeps between its linear solves."""

import math
from typing import Any

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import bicgstab, spsolve

from brain.compiling import compiled
from brain.errors import InputError
from brain.tabular.endings import REST, ending_policy, ends_under, looping
from brain.tabular.model import MDP
from brain.tabular.solution import Solution
from brain.tabular.table import Floats, Indices, Mask, Table, backup, q_from

MAX_SOLVES = 1000
ALWAYS_FACTORED = 2000  # states
KRYLOV_STEPS = 150
FAINT = 1e-8  # of the largest value, whose rounding errors blur the smaller ones


class _Endless(Exception):
    def __init__(self, ends: Mask, cause: str) -> None:
        self.state, self.cause = int(ends.argmin()), cause


def solve(mdp: MDP, discount: float | None = None) -> Solution:
    """The fixed point of the Bellman equation, to rounding error."""
    table, discount = mdp.table, mdp.discount_or_own(discount)
    try:
        v, policy, sweeps, converged = _values(table, discount)
        solution = Solution(table, q_from(table, v, discount), sweeps, converged, discount, policy)
        if discount == 1:
            _check_swings(solution)
    except _Endless as endless:
        raise InputError(
            f"a discount of 1 needs a model that ends, but from {mdp.place(endless.state)} "
            f"{endless.cause}; use a discount below 1"
        ) from None
    return solution


def earned(table: Table, policy: Indices, discount: float) -> Floats:
    """The values of a policy. At a discount of 1 it must come to rest."""
    matrix, rewards = _equations(table, policy, discount)
    v = np.zeros(table.state_count)
    is_found = table.state_count > ALWAYS_FACTORED and _iterate(matrix, rewards, v)
    return v if is_found else spsolve(matrix, rewards)


def _values(table: Table, discount: float) -> tuple[Floats, Indices, int, bool]:
    """With their policy, the sweeps made, and whether those sufficed.

    Faint values are solved again, alone, and the policy leaves their states open.
    """
    policy = np.where(np.diff(table.first_pair), table.first_pair[:-1], REST)
    if discount == 1:
        table = table.paying(table.mean_rewards())
        policy, ends = ending_policy(table)
        if not ends.all():
            raise _Endless(ends, "it never ends")
    v, sweeps, converged = _policy_iteration(table, policy, discount)
    faint = (abs(v) < FAINT * abs(v).max()) & (np.diff(table.first_pair) > 0)
    if faint.any():
        part = table.part(faint[table.state_of_pair], v, discount)
        try:
            finer, _, more, also = _values(part.paying(part.mean_rewards()), discount)
        except _Endless as endless:
            endless.state = int(np.flatnonzero(faint)[endless.state])
            raise
        v[faint], sweeps, converged = finer[:-1], sweeps + more, converged and also
    return v, np.where(faint, REST, policy), sweeps, converged


def _policy_iteration(table: Table, policy: Indices, discount: float) -> tuple[Floats, int, bool]:
    # A sweep is far cheaper than a solve, and in place this many carry a reward across a grid.
    most = 20 + math.isqrt(table.state_count) // 2
    v, iterates = np.zeros(table.state_count), table.state_count > ALWAYS_FACTORED
    sweeps = _improve(table, policy, v, discount, 2 * most) if discount < 1 else 0
    for _ in range(MAX_SOLVES):
        matrix, rewards = _equations(table, policy, discount)
        iterates = iterates and _iterate(matrix, rewards, v)
        v = v if iterates else spsolve(matrix, rewards)
        made = _improve(table, policy, v, discount, most)
        sweeps += made
        if made == 1:
            break
        # A policy that improved on one that ends, and does not end, has found an endless gain.
        if discount == 1 and not (ends := ends_under(table, policy)).all():
            raise _Endless(ends, "the best play never ends and gains without limit")
    return v, sweeps, made == 1


def _check_swings(solution: Solution) -> None:
    """Refuse a loop whose gains and losses cancel, if staying in it beats every way to end.

    Such a loop is made of tied pairs, and staying earns `v` less the loop's mean of `v`. So it
    wins just if a walk that is paid `-v` for each step could gain without limit.
    """
    table, v = solution.table, solution.v
    if v.min() >= 0:
        return
    loops = looping(table, solution.tied())
    if not (table.mean_rewards()[loops] > 0).any():
        return
    owners = table.state_of_pair[loops]
    part = table.part(loops, v, 1).paying(-v[owners] - 1e-9 * abs(v[owners]).max())
    try:
        _policy_iteration(part, np.full(part.state_count, REST), 1)
    except _Endless as endless:
        endless.state = int(np.unique(owners)[endless.state])
        endless.cause = "the best play never ends, and its total rises and falls for ever"
        raise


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
            size, rounding = abs(rest).max(), 2e-16 * abs(v).max()
            if size > 4 * rounding:
                share = max(1e-10, rounding / size / 10)
                v += size * bicgstab(matrix, rest / size, rtol=share, maxiter=KRYLOV_STEPS)[0]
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
