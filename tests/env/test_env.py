import gymnasium
import numpy as np
import pytest
from gymnasium.error import InvalidAction, ResetNeeded
from gymnasium.utils.env_checker import check_env
from numpy.testing import assert_array_equal

import game
from brain import InputError
from game.arena.brains import Brain

NAME = "game.env:Dino-v0"
HARD = {"challenge": "human", "noise": 0.1, "hz": "mixed", "sensors": "default,next_distance"}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, HARD])
def test_gymnasium_s_own_checks(options):
    check_env(gymnasium.make(NAME, **options).unwrapped)


def test_a_return_is_what_evaluate_counts(weak_file):
    brain, env = Brain.load(weak_file), gymnasium.make(NAME)
    network, returns = brain.network(), []
    for seed in range(4):
        (seen, _), total, done = env.reset(seed=seed), 0, False
        while not done:
            seen, reward, done, _, _ = env.step(network.predict(seen).argmax())
            total += reward
        returns.append(total)
    assert returns == game.evaluate(brain.weights, range(4), 20_000)[0].tolist()
    with pytest.raises(ResetNeeded):
        env.step(0)


@pytest.mark.parametrize(
    ("count", "options"), [(1, {}), (35, {"max_episode_steps": 330}), (3, HARD)]
)
def test_the_vector_environment_agrees_with_single_ones(count, options):
    native = gymnasium.make_vec(NAME, count, **options)
    singles = gymnasium.make_vec(NAME, count, vectorization_mode="sync", **options)
    assert type(native).__name__ == "DinoVectorEnv"
    rng, endings = np.random.default_rng(0), np.zeros(2)
    for seed in (7, None):
        assert_array_equal(native.reset(seed=seed)[0], singles.reset(seed=seed)[0])
        for _ in range(1000):
            actions = rng.integers(3, size=count)
            ours, theirs = native.step(actions), singles.step(actions)
            for one, other in zip(ours[:4], theirs[:4], strict=True):
                assert_array_equal(one, other, strict=True)
            endings += np.sum(ours[2:4], axis=1)
    assert endings[0] > 0
    assert (endings[1] > 0) == ("max_episode_steps" in options)


def test_the_picture_follows_the_game():
    env = gymnasium.make(NAME, render_mode="rgb_array")
    env.reset(seed=1)

    def dino_top():
        return np.nonzero((env.render() == (230, 159, 0)).all(axis=2))[0].min()

    before = dino_top()
    for _ in range(10):
        env.step(1)
    assert dino_top() < before - 50


def test_bad_use():
    with pytest.raises(InputError, match="did you mean 'top_speed'"):
        gymnasium.make(NAME, topspeed=20)
    single, vector = gymnasium.make(NAME).unwrapped, gymnasium.make_vec(NAME, 2)
    single.reset()
    vector.reset()
    for env, action in [(single, 3), (single, 0.5), (vector, [0, -1]), (vector, [0])]:
        with pytest.raises(InvalidAction):
            env.step(action)
