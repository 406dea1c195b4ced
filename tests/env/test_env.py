import copy
import pickle
from collections import defaultdict
from operator import attrgetter
from unittest.mock import Mock

import gymnasium
import numpy as np
import pygame
import pytest
from gymnasium.error import InvalidAction, ResetNeeded
from gymnasium.utils.env_checker import check_env
from numpy.testing import assert_array_equal

import game
from brain import InputError
from game.policies.mlp import Brain
from game.ui import lettering

NAME = "game.env:Dino-v0"
HARD = {"challenge": "human", "noise": 0.1, "hz": "mixed", "sensors": "default,next_distance"}
RICH = HARD | {"frame_skip": 7, "outcomes": True, "derive": "gap = next_distance - distance"}
PIXELS = {"sensors": "pixels", "frame_skip": 4}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, RICH, PIXELS])
def test_gymnasium_s_own_checks(options):
    check_env(gymnasium.make(NAME, **options).unwrapped)


def test_a_return_is_what_evaluate_counts(weak_file):
    brain, env = Brain.load(weak_file), gymnasium.make(NAME)
    network, returns = brain.network, []
    for seed in range(4):
        (seen, _), total, done = env.reset(seed=seed), 0, False
        while not done:
            seen, reward, done, _, _ = env.step(network.predict(seen).argmax())
            total += reward
        returns.append(total)
    assert returns == game.evaluate(brain.weights, range(4), 20_000)[0].tolist()
    with pytest.raises(ResetNeeded):
        env.step(0)


def record(env, actions):
    """All that its steps return, as an array for each part and each key of `info`."""
    parts = defaultdict(list)
    for *values, info in map(env.step, actions):
        names = "observation", "reward", "terminated", "truncated"
        for name, value in (*zip(names, values, strict=True), *info.items()):
            parts[name].append(value.copy())
    return {name: np.array(values) for name, values in parts.items()}


@pytest.mark.parametrize(
    ("count", "options"),
    [(1, {}), (35, {"max_episode_steps": 330}), (3, RICH), (2, PIXELS | {"max_episode_steps": 83})],
)
def test_the_vector_environment_agrees_with_single_ones(count, options):
    native = gymnasium.make_vec(NAME, count, **options)
    singles = gymnasium.make_vec(NAME, count, vectorization_mode="sync", **options)
    assert type(native).__name__ == "DinoVectorEnv"
    rng, endings = np.random.default_rng(0), np.zeros(2)
    for seed in (7, None):
        assert_array_equal(native.reset(seed=seed)[0], singles.reset(seed=seed)[0])
        actions = rng.integers(3, size=(1000, count))
        ours, theirs = (record(env, actions) for env in (native, singles))
        assert ours.keys() == theirs.keys()
        for name in ours:
            assert_array_equal(ours[name], theirs[name], strict=True)
        endings += ours["terminated"].sum(), ours["truncated"].sum()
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


def play(env, steps=200):
    return np.array([env.step(step // 40 % 3)[0] for step in range(steps)])


@pytest.mark.parametrize(
    "seeds",
    [np.arange(3), np.int64(4), range(3), [None] * 3, (5, None, 2**64 - 1), [None, np.uint8(1), 0]],
)
def test_the_vector_environment_takes_seeds_as_single_ones_do(seeds):
    native = gymnasium.make_vec(NAME, 3, **HARD)
    singles = gymnasium.make_vec(NAME, 3, vectorization_mode="sync", **HARD)
    results = []
    for env, given in (native, seeds), (singles, seeds if np.ndim(seeds) else int(seeds)):
        env.reset(seed=9)
        first = env.reset(seed=given)[0]
        results.append([first, *(env.step([0, 1, 2])[0] for _ in range(400))])
    assert_array_equal(*results)


def test_a_first_seed_of_none_is_random_and_spares_the_others():
    a, b = (gymnasium.make_vec(NAME, 3, **HARD).reset(seed=[None, 5, None])[0] for _ in "ab")
    assert_array_equal(a[1], gymnasium.make(NAME, **HARD).reset(seed=5)[0])
    assert_array_equal(a[1], b[1])
    assert len(np.unique([a[0], a[2], b[0], b[2]], axis=0)) == 4


@pytest.mark.parametrize(
    ("count", "arguments", "cause"),
    [
        (0, {"options": {"hz": 144}}, "no options, but was given .*hz"),
        (3, {"options": {"hz": 144}}, "no options, but was given .*hz"),
        (0, {"seed": -1}, "a seed must"),
        (0, {"seed": [1, 2]}, "a seed must"),
        (3, {"seed": [1, None, 0.5]}, "a seed must"),
        (3, {"seed": [None] * 2}, "3 seeds, not 2"),
        (3, {"seed": 2**64 - 2}, "a seed must"),
    ],
)
def test_a_bad_reset_is_refused_and_changes_nothing(count, arguments, cause):
    env = gymnasium.make_vec(NAME, count, **HARD) if count else gymnasium.make(NAME, **HARD)
    env.reset(seed=0, options={})
    untouched = copy.deepcopy(env)
    with pytest.raises(InputError, match=cause):
        env.reset(**arguments)
    assert_array_equal(env.reset()[0], untouched.reset()[0])


@pytest.mark.parametrize("mode", ["rgb_array", "human"])
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_made_after_a_render_plays_on_alike(mode, clone):
    env = gymnasium.make(NAME, render_mode=mode, **HARD)
    env.metadata["render_fps"] = 1000
    env.reset(seed=0)
    env.render()
    twin = clone(env)
    assert_array_equal(play(twin, 50), play(env, 50))
    env.close()
    assert_array_equal(twin.render(), env.render())
    env.close()
    twin.close()


@pytest.mark.parametrize("mode", ["rgb_array", "human"])
@pytest.mark.parametrize("ending", ["CartPole", "quit", "display.quit", "font.quit"])
def test_rendering_outlives_another_program_s_use_of_pygame(mode, ending):
    env = gymnasium.make(NAME, render_mode=mode)
    env.reset(seed=0)
    before = env.render()
    if ending == "CartPole":
        with gymnasium.make("CartPole-v1", render_mode="human") as other:
            other.reset()
    else:
        attrgetter(ending)(pygame)()
    for value in vars(lettering).values():  # as for a digit not yet drawn
        if hasattr(value, "cache_clear") and value.__module__ == lettering.__name__:
            value.cache_clear()
    assert_array_equal(env.render(), before)
    if mode == "human":
        shown = env.unwrapped._renderer._window.get_surface()
        assert pygame.mask.from_threshold(shown, (230, 159, 0), (1, 1, 1)).count() > 100
    env.close()


def test_render_fps_is_the_rate_of_the_screen():
    envs = [gymnasium.make(NAME, hz=hz) for hz in (144, 30, None, "mixed")]
    assert [env.metadata["render_fps"] for env in envs] == [144, 30, 60, 60]


def test_the_window_keeps_to_render_fps(monkeypatch):
    monkeypatch.setattr(pygame, "Clock", clock := Mock())
    with gymnasium.make(NAME, render_mode="human", hz=144) as env:
        env.reset()
    clock().tick.assert_called_with(144)
