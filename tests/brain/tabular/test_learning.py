import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brain import InputError
from brain.tabular import GRIDS, MDP, MODELS, QLearner, q_learning, solve
from brain.tabular.learning import EXPLORATIONS

ORIGINAL = {"rate_start": 0.05, "rate_decay": 0.1, "per_pair": False, "episode_steps": None}


def error(found, exact):
    return abs(found.flat_q - exact.flat_q).max() / abs(exact.flat_q).max()


@pytest.mark.parametrize("exploration", EXPLORATIONS)
@pytest.mark.parametrize(
    "name", ["5x3", pytest.param("10x5", marks=pytest.mark.slow), "10x5-slippery", *MODELS]
)
def test_the_defaults_converge(name, exploration):
    mdp = GRIDS[name].mdp if name in GRIDS else MDP.from_transitions(MODELS[name])
    assert error(q_learning(mdp, exploration=exploration, rng=1), solve(mdp)) < 0.02


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.sampled_from([0, 0.5, 0.95, 0.99]))
def test_no_terminal_state_or_trap_stops_the_learning(random_model, seed, discount):
    mdp = MDP.from_transitions([[[(1, 1)]], [[(1, 2)]], *random_model(seed, 8)[2:]])
    found, exact = q_learning(mdp, discount, rng=seed), solve(mdp, discount)
    assert error(found, exact) < (0.02 if found.converged else 0.06)


def test_the_original_schedule_is_followed_step_for_step():
    transitions = MDP.from_transitions(MODELS["three-states"]).transitions()
    q, state = [[0.0] * len(actions) for actions in transitions], 0
    for step, (first, second, _) in enumerate(np.random.default_rng(3).random((500, 3))):
        action = int(first * len(q[state]))
        totals = np.cumsum([chance for _, chance, _ in transitions[state][action]])
        after, _, reward = transitions[state][action][totals[:-1].searchsorted(second)]
        rate = 0.05 / (1 + step * 0.1)
        q[state][action] = (1 - rate) * q[state][action] + rate * (reward + 0.95 * max(q[after]))
        state = after
    mdp = MDP.from_transitions(transitions)
    found = q_learning(mdp, steps=500, exploration="uniform", rng=3, **ORIGINAL)
    assert [row.tolist() for row in found.q] == q
    assert not found.converged


def test_one_seed_gives_one_walk_however_it_is_divided():
    mdp = GRIDS["10x5-slippery"].mdp
    learner = QLearner(mdp, rng=4)
    for steps in (1, 20_000, 0, 29_999):
        learner.learn(steps)
    assert (learner.solution().flat_q == q_learning(mdp, steps=50_000, rng=4).flat_q).all()
    assert (learner.solution().flat_q != q_learning(mdp, steps=50_000, rng=5).flat_q).any()


@pytest.mark.parametrize(
    ("exploration", "shares"),
    [("uniform", [1 / 3] * 3), ("least-tried", [1 / 3] * 3), ("epsilon-greedy", [0.1, 0.8, 0.1])],
)
def test_actions_are_tried_as_often_as_they_should_be(exploration, shares):
    mdp = MDP.from_transitions([[[(0, -1)], [(0, 1)], [(0, -1)]]])
    learner = QLearner(mdp, 0, exploration=exploration, epsilon=0.3, rng=0)
    learner.learn(30_000)
    assert learner._tries / 30_000 == pytest.approx(shares, abs=0.01)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"exploration": "least_tried"}, "did you mean 'least-tried'"),
        ({"discount": 1.5}, "discount"),
        ({"start": 1}, "state 1: it is terminal"),
        ({"start": 7}, "unknown state 7"),
        ({"steps": -1}, "steps"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        q_learning(MDP.from_transitions([[[(1, 1)]], []]), **options)
