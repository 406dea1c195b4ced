"""Q-learning: the model serves only as a simulator."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from brain.compiling import compiled, inlined
from brain.errors import InputError, check_choice, check_count, check_number
from brain.tabular.endings import REST, ends_under, pairs_of, resting
from brain.tabular.exact import earned, solve
from brain.tabular.model import MDP, State
from brain.tabular.solution import Solution
from brain.tabular.table import Floats, Indices, Table, best_value, q_from

EXPLORATIONS = ("uniform", "least-tried", "epsilon-greedy")
_UNIFORM, _LEAST_TRIED, _GREEDY = range(3)
CONVERGED_WITHIN = 0.02  # of the largest value
LEAST_STEPS, MOST_STEPS = 1_000_000, 200_000_000  # when the caller names no number
_STEPS_A_CALL = 1 << 14


@inlined
def update(q: Floats, pair: int, target: float, rate_start: float, decay: float, age: int) -> None:
    """Move a pair's Q towards `target`, by a rate that falls with `age`."""
    rate = rate_start / (1 + age * decay)
    q[pair] = (1 - rate) * q[pair] + rate * target


class _Plan(NamedTuple):
    discount: float
    exploration: int
    epsilon: float
    rate_start: float
    rate_decay: float
    per_pair: bool
    episode_steps: int


class QLearner:
    """A walk through `mdp` that can be continued. Q starts at 0.

    Args:
        exploration: uniform, least-tried or epsilon-greedy.
        rate_start, rate_decay: The rate is `rate_start / (1 + n * rate_decay)`. The decay defaults
            to `1 - discount`, at which the error falls fastest.
        per_pair: Whether n counts the earlier tries of the pair, or all earlier steps.
        start: Where the walk begins and restarts. Left out, it begins in the first state that has
            actions and restarts in a random one.
        episode_steps: Restart after so many steps, so that no part of the model traps the walk.
            With None it restarts only from a terminal or absorbing state.
        rng: A seed or a generator.
    """

    def __init__(
        self,
        mdp: MDP,
        discount: float | None = None,
        *,
        exploration: str = "least-tried",
        epsilon: float = 0.2,
        rate_start: float = 1.0,
        rate_decay: float | None = None,
        per_pair: bool = True,
        start: State | int | None = None,
        episode_steps: int | None = 50,
        rng: int | np.random.Generator | None = None,
    ) -> None:
        self._table = table = mdp.table
        discount = mdp.discount_or_own(discount)
        self._exact = solve(mdp, 1) if discount == 1 else None  # it judges, and never teaches
        decay = (1 - discount or 0.01) if rate_decay is None else rate_decay
        self._plan = _Plan(
            discount,
            EXPLORATIONS.index(check_choice("exploration", exploration, EXPLORATIONS)),
            check_number("epsilon", epsilon, 0, 1),
            check_number("rate_start", rate_start, 0, 1),
            check_number("rate_decay", decay),
            bool(per_pair),
            0 if episode_steps is None else check_count("episode_steps", episode_steps, 1, 2**62),
        )
        self._starts = np.flatnonzero(np.diff(table.first_pair))
        if start is not None:
            self._starts = self._starts[self._starts == mdp.number_of(start)]
            if not len(self._starts):
                raise InputError(
                    f"the walk cannot start in {mdp.place(int(start))}: it is terminal"
                )
        sources = table.state_of_pair[table.pair_of_outcome]
        exits = sources[(table.target != sources) & (table.probability > 0)]
        self._absorbs = np.bincount(exits, minlength=table.state_count) == 0
        self._rng = np.random.default_rng(rng)
        self._q, self._tries = np.zeros(table.pair_count), np.zeros(table.pair_count, np.int64)
        self._episode_age = self.steps = 0
        self.state = int(self._starts[0]) if table.pair_count else 0

    def learn(self, steps: int | None = None) -> None:
        """Walk on. By default, for long enough that the rate falls to about 1/1,000."""
        if steps is None:
            needed = 1000 * len(self._q) / max(self._plan.rate_decay, 1e-9)
            steps = int(min(max(needed, LEAST_STEPS), MOST_STEPS))
        end = self.steps + check_count("steps", steps, 0, 2**62)
        model = self._table, self._absorbs, self._starts, self._plan
        while self.steps < end and len(self._q):
            draws = self._rng.random((min(end - self.steps, _STEPS_A_CALL), 3))
            walker = self.state, self.steps, self._episode_age
            self.state, self._episode_age = _walk(*model, self._q, self._tries, draws, *walker)
            self.steps += len(draws)

    def solution(self) -> Solution:
        """Q as it stands. It has `converged` if it and its policy are proven within 2% of exact."""
        discount = self._plan.discount
        found = Solution(self._table, self._q.copy(), self.steps, False, discount)
        if self._exact is not None:
            return replace(found, converged=_is_near(found, self._exact))
        residual = abs(q_from(self._table, found.v, discount) - self._q).max(initial=0)
        allowed = CONVERGED_WITHIN * (1 - discount) * abs(self._q).max(initial=0)
        return replace(found, converged=bool(residual <= allowed))


def _is_near(found: Solution, exact: Solution) -> bool:
    """At a discount of 1 a Bellman step proves nothing, so compare."""
    table, allowed = found.table, CONVERGED_WITHIN * abs(exact.flat_q).max(initial=0)
    if abs(found.flat_q - exact.flat_q).max(initial=0) > allowed:
        return False
    policy = np.where(found.policy < 0, REST, table.first_pair[:-1] + found.policy)
    policy[resting(table, pairs_of(table, policy))[0]] = REST
    if not ends_under(table, policy).all():
        return False
    return bool(abs(earned(table, policy, 1) - found.v).max() <= allowed)


def q_learning(
    mdp: MDP, discount: float | None = None, *, steps: int | None = None, **options: Any
) -> Solution:
    """One walk of a `QLearner`, which takes the `options`."""
    learner = QLearner(mdp, discount, **options)
    learner.learn(steps)
    return learner.solution()


@inlined
def _any_best(scores: Any, sign: int, first: int, end: int, draw: float) -> int:
    """One of the pairs with the greatest `sign * score`, each as likely."""
    best, equals = sign * scores[first], 0
    for pair in range(first, end):
        best = max(best, sign * scores[pair])
    for pair in range(first, end):
        equals += sign * scores[pair] == best
    skipped, chosen = int(draw * equals), first
    for pair in range(first, end - 1):
        skipped -= sign * scores[pair] == best
        chosen += skipped >= 0
    return chosen


@compiled
def _walk(
    table: Table,
    absorbs: NDArray[np.bool_],
    starts: Indices,
    plan: _Plan,
    q: Floats,
    tries: Indices,
    draws: Floats,
    state: int,
    steps: int,
    episode_age: int,
) -> tuple[int, int]:
    first_pair, first_outcome, targets, probability, reward = table
    for step in range(len(draws)):
        first, end, draw = first_pair[state], first_pair[state + 1], draws[step, 0]
        if plan.exploration == _LEAST_TRIED:
            pair = _any_best(tries, -1, first, end, draw)
        elif plan.exploration == _GREEDY and draw >= plan.epsilon:
            pair = _any_best(q, 1, first, end, (draw - plan.epsilon) / (1 - plan.epsilon))
        else:
            share = draw / plan.epsilon if plan.exploration == _GREEDY else draw
            pair = min(first + int(share * (end - first)), end - 1)

        outcome, total = first_outcome[pair], probability[first_outcome[pair]]
        while total < draws[step, 1] and outcome + 1 < first_outcome[pair + 1]:
            outcome += 1
            total += probability[outcome]
        after = targets[outcome]
        first, end = first_pair[after], first_pair[after + 1]
        target = reward[outcome] + plan.discount * best_value(q, first, end)
        age = tries[pair] if plan.per_pair else steps + step
        update(q, pair, target, plan.rate_start, plan.rate_decay, age)
        tries[pair] += 1

        episode_age += 1
        if first == end or absorbs[state] or episode_age == plan.episode_steps:
            after, episode_age = starts[int(draws[step, 2] * len(starts))], 0
        state = after
    return state, episode_age
