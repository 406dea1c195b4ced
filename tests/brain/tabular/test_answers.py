"""A policy earns its value, and `converged` is true only of right values."""

import itertools
from functools import partial

import gymnasium
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from brain import InputError
from brain.tabular import GRIDS, MDP, Grid, q_learning, q_value_iteration, solve, value_iteration
from brain.tabular.exact import earned

PLANNERS = [solve, value_iteration, q_value_iteration]
every_planner = pytest.mark.parametrize("solver", PLANNERS)


def follow(transitions, policy):
    """The values as the discount nears 1, and whether the expected rewards come to an end."""
    count = len(transitions)
    steps, rewards = np.zeros((count, count)), np.zeros(count)
    for state, action in enumerate(policy):
        for target, chance, reward in transitions[state][action] if action >= 0 else []:
            steps[state, target] += chance
            rewards[state] += chance * reward
    values = np.linalg.solve(np.eye(count) - (1 - 1e-9) * steps, rewards)
    return values, (np.linalg.matrix_power(steps, 2**20) @ abs(rewards)).max() < 1e-9


def looping_model(seed):
    """Most rewards are differences of height, so most loops have a mean reward of 0."""
    rng = np.random.default_rng(seed)
    count, unit = rng.integers(1, 5), rng.choice([1, 0.1, 7.3])
    heights = [*rng.integers(-2, 3, count) * rng.integers(2), 0]

    def action(state):
        chances = [[1], [1], [0.5, 0.5], [0.3, 0.7]][rng.integers(4)]
        extra = rng.choice([0, -1, 1], p=[0.75, 0.2, 0.05])
        targets = rng.integers(count + 1, size=len(chances))
        return [
            (to, chance, unit * (heights[to] - heights[state] + extra * (1 + 3 * (to == count))))
            for to, chance in zip(targets, chances, strict=True)
        ]

    return [[action(state) for _ in range(rng.integers(1, 4))] for state in range(count)] + [[]]


@settings(max_examples=60)
@example(439)  # a value of 0 that rounds to more
@example(748)
@given(st.integers(0, 10**6))
def test_at_a_discount_of_one_every_solver_agrees_with_brute_force(seed):
    transitions = looping_model(seed)
    mdp, choices = MDP.from_transitions(transitions), (range(len(a)) or [-1] for a in transitions)
    plays = [follow(transitions, policy) for policy in itertools.product(*choices)]
    best = np.max([values for values, _ in plays], axis=0)
    has_answer = any(ends and abs(values - best).max() < 1e-4 for values, ends in plays)
    learn = partial(q_learning, steps=20_000, rng=seed)
    for solver, error in [*zip(PLANNERS, [0, 0.001, 0.001], strict=True), (learn, 0.02)]:
        if not has_answer:
            with pytest.raises(InputError, match="never ends"):
                solver(mdp, 1)
            continue
        found = solver(mdp, 1)
        assert found.converged or solver is learn
        if found.converged:
            error = 1e-4 + error * (abs(solve(mdp, 1).flat_q).max() if solver is learn else 1)
            assert found.v == pytest.approx(best, abs=error)
            assert follow(transitions, found.policy)[0] == pytest.approx(found.v, abs=error)
    if has_answer:
        exact = solve(mdp, 1)
        for policy in itertools.product(*(exact.best_actions(s) or [-1] for s in range(len(mdp)))):
            assert follow(transitions, policy)[0] == pytest.approx(best, abs=1e-4)


def gambler(p):
    bets = [
        [
            [(s + stake, p, int(s + stake == 100)), (s - stake, 1 - p, 0)]
            for stake in range(min(s, 100 - s) + 1)
        ]
        for s in range(1, 100)
    ]
    return [[], *bets, []]


@every_planner
@pytest.mark.parametrize(("p", "state", "value"), [(0.4, 50, 0.4), (0.55, 25, 0.9934)])
def test_the_gambler_wins_what_he_is_promised(solver, p, state, value):
    found = solver(MDP.from_transitions(gambler(p)), 1)
    assert found.converged
    assert found.v[state] == pytest.approx(value, abs=0.0011)
    assert follow(gambler(p), found.policy)[0][state] == pytest.approx(value, abs=0.0011)


def test_ties_that_cannot_loop_are_all_listed():
    assert solve(MDP.from_transitions(gambler(0.4)), 1).best_actions(51) == [1, 49]


@every_planner
@pytest.mark.parametrize(("name", "value"), [("4x4", 14 / 17), ("8x8", 1)])
def test_the_frozen_lake_is_crossed(solver, name, value):
    mdp = MDP.from_gymnasium(gymnasium.make("FrozenLake-v1", map_name=name))
    assert follow(mdp.transitions(), solver(mdp, 1).policy)[0][0] == pytest.approx(value, abs=0.001)


@pytest.mark.parametrize("solver", [*PLANNERS, partial(q_learning, rng=0, steps=50_000)])
@pytest.mark.parametrize("discount", [1, 1 - 1e-13])
def test_arrows_lead_to_the_goal_though_waiting_is_free(solver, discount):
    grid = Grid(GRIDS["5x3"].rewards, terminal_goal=True)
    values = follow(grid.mdp.transitions(), solver(grid.mdp, discount).policy)[0]
    assert values == pytest.approx([100] * 10 + [0, 100, 90, 100, 100])


def test_near_ties_do_not_add_up_on_a_long_walk():
    rewards = np.random.default_rng(2).choice([0, -1], (40, 40), p=[0.9, 0.1])
    rewards[-1, 0] = 1
    mdp = Grid(rewards, 0.1, exits=rewards != 0).mdp
    found = solve(mdp, 1)
    pairs = np.where(found.policy < 0, -1, mdp.table.first_pair[:-1] + found.policy)
    assert earned(mdp.table, pairs, 1) == pytest.approx(found.v, abs=1e-6)


@every_planner
def test_waiting_keeps_no_overestimate(solver):
    start = {"wait": [["a", 0]], "safe": [["end", 5]], "grab": [["b", 10]]}
    mdp = MDP.from_transitions({"a": start, "b": {"pay": [["end", -50]]}, "end": {}})
    found = solver(mdp, 1)
    assert (found.v[0], found.best_actions(0), found.converged) == (5, [1], True)
    assert not value_iteration(mdp, 1, sweeps=50).converged
    assert not q_learning(mdp, 1, rng=0, steps=0).converged


def test_a_fair_bet_beats_a_loss_and_a_swing_is_refused():
    bet = [(0, 0.1, 900), (0, 0.9, -100)]
    assert solve(MDP.from_transitions([[[(1, -5)], bet], []]), 1).v[0] == 0
    assert solve(MDP.from_transitions([[[(1, 0.001)], bet], []]), 1).policy[0] == 0
    with pytest.raises(InputError, match="rises and falls"):
        solve(MDP.from_transitions([[[(2, 0)], [(1, 1)]], [[(0, -1)]], []]), 1)


@every_planner
@pytest.mark.parametrize(("length", "reward"), [(600, 1), (3000, 1), (5, 1e-30)])
def test_the_faintest_value_gives_the_right_arrow(solver, length, reward):
    grid = Grid([[0] * (length - 1) + [reward]])
    found = solver(grid.mdp)
    assert grid.arrows(found) == ["→" * (length - 1) + "↻"]
    assert found.v[-1] == pytest.approx(20 * reward, rel=0.0011, abs=0)


def test_a_huge_reward_elsewhere_makes_no_tie():
    mdp = MDP.from_transitions([[[(2, 1)], [(2, -1e30)], [(2, 2)]], [[(2, 1e30)]], []])
    assert solve(mdp).best_actions(0) == [2]


@pytest.mark.parametrize("solver", [value_iteration, q_value_iteration])
def test_small_changes_are_not_convergence_near_a_discount_of_one(solver):
    mdp = MDP.from_transitions(gambler(0.55))
    assert solver(mdp, 0.9999).v == pytest.approx(solve(mdp, 0.9999).v, abs=0.001)


@pytest.mark.parametrize("solver", [*PLANNERS, partial(q_learning, rng=0)])
def test_the_textbook_world(solver):
    found = solver(GRIDS["4x3"].mdp)
    values = [0.812, 0.868, 0.918, 0, 0.762, 0, 0.660, 0, 0.705, 0.655, 0.611, 0.388]
    assert found.v == pytest.approx(values, abs=0.0015 if solver in PLANNERS else 0.03)
    assert GRIDS["4x3"].arrows(found) == ["→→→↻", "↑#↑\N{MULTIPLICATION SIGN}", "↑←←←"]
