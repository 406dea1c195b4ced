"""Frame skip, outcomes, traces, pixels and bounds."""

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from numpy.testing import assert_array_equal

import game
from brain import InputError
from game.world.sensors import SENSORS

NAME = "game.env:Dino-v0"
LATE = {"delay": 30, "jitter": 20, "noise": 0.01, "hz": "any"}
GAP = "gap = next_distance - distance"


def episode(env, policy, seed):
    (seen, _), steps = env.reset(seed=seed), []
    while not (steps and steps[-1][2]):
        steps.append(env.step(policy(seen)))
        seen = steps[-1][0]
    return steps


@pytest.mark.parametrize("seed", range(4))
def test_a_skipping_step_is_so_many_plain_ones(seed):
    skipping, plain = (gymnasium.make(NAME, frame_skip=n, outcomes=True, **LATE) for n in (5, 1))
    skipping.reset(seed=seed)
    plain.reset(seed=seed)
    rng, crashed = np.random.default_rng(seed), False
    while not crashed:
        action, steps = rng.integers(3), []
        seen, reward, crashed, _, info = skipping.step(action)
        while len(steps) < 5 and not (steps and steps[-1][2]):
            steps.append(plain.step(action))
        assert_array_equal(seen, steps[-1][0])
        assert (reward, info) == (sum(step[1] for step in steps), steps[-1][4])
    assert skipping.unwrapped.trace() == plain.unwrapped.trace()


def test_info_and_the_trace_tell_what_outcomes_does(weak_file, dino):
    weak, env = game.load(weak_file), gymnasium.make(NAME, outcomes=True, **LATE)
    for seed in (0, 1):
        info = episode(env, weak, seed)[-1][4]
        assert tuple(info.values()) == game.outcomes(weak, [seed], 20_000, **LATE).item()
        trace = env.unwrapped.trace("a.json.gz")
        told = trace["frames"] - 1, trace["score"][-1], trace["crashed"], sum(trace["airborne"])
        assert told == (info["frames"], info["score"], True, info["airborne"])
    assert dino("replay", "a.json.gz", "--record", "a.gif", "--seconds", 0.1).status == 0
    with pytest.raises(InputError, match=r"end in \.gz"):
        env.unwrapped.trace("a.json")
    env.reset()
    with pytest.raises(ResetNeeded):
        env.unwrapped.trace()


def test_a_derived_sensor_is_observed_as_a_policy_senses_it():
    options, given = {"derive": [GAP, "near = recent_ducks / gap"], **LATE}, []
    game.evaluate(lambda x: given.append(x[0]) or [2], [3], 5000, **options)
    steps = episode(gymnasium.make(NAME, **options), lambda _: 2, 3)
    assert_array_equal([step[0] for step in steps[:-1]], given[1:])


def test_pixels_show_the_dino_and_the_obstacle_where_they_are():
    env, sensed = gymnasium.make(NAME, sensors="pixels"), gymnasium.make(NAME)
    standing = env.reset(seed=0)[0][..., 0]
    assert (standing.max(), np.flatnonzero(standing.any(axis=0))[0]) == (128, 27 // 4)
    tops = [np.flatnonzero(env.step(a)[0].any(axis=1))[0] for a in [0, 2, 0] + [1] * 12]
    assert tops[1] > tops[0] > tops[-1] + 12
    pictures, inputs = (episode(each, lambda _: 0, 0) for each in (env, sensed))
    for back in (-40, -25, -10):
        left = np.flatnonzero(pictures[back][0][:, 20:].any(axis=0))[0] + 20
        assert left == (round(inputs[back][0][0] * 600) + 26) // 4
        assert pictures[back][0].max() == 255


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"hz": "any", "challenge": "crowded", "noise": 0.02},
        {"hz": 20, "start_speed": 49.5, "top_speed": 50, "acceleration": 1},
        {"hz": 135, "challenge": "crowded", "top_speed": 6, "acceleration": 0},
        {"hz": 360, "challenge": "crowded"},
    ],
)
def test_observations_keep_within_their_bounds(options, champion):
    derive = [GAP, "a = -abs(gap)**3 / speed", "b = max(a, 0.5 < width != 1) - 1 / altitude"]
    env = gymnasium.make_vec(NAME, 64, sensors=list(SENSORS), derive=derive, **options)
    rng, seen, actions = np.random.default_rng(0), [env.reset(seed=0)[0]], np.zeros(64, int)
    for _ in range(1500):
        actions = np.where(rng.random(64) < np.geomspace(0.01, 1, 64), rng.choice(3, 64), actions)
        actions[::2] = champion(seen[-1][::2, :6])
        seen.append(env.step(actions)[0])
    space, rows = env.single_observation_space, np.concatenate(seen)
    assert (space.low <= rows.min(axis=0)).all()
    assert (rows.max(axis=0) <= space.high).all()


@pytest.mark.slow
def test_the_default_bounds_are_tight(champion):
    env = gymnasium.make_vec(NAME, 8)
    seen = [env.reset(seed=0)[0]]
    for _ in range(7100):
        seen.append(env.step(champion(seen[-1]))[0])
    space = env.single_observation_space
    assert (np.ptp(np.concatenate(seen), axis=0) > 0.8 * (space.high - space.low)).all()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"frame_skip": 0}, "frame_skip must"),
        ({"sensors": "pixels", "challenge": "fog"}, "not on pixels"),
        ({"derive": "gap = next_distance - dist"}, "at character 17"),
    ],
)
def test_a_bad_option_is_named(options, cause):
    with pytest.raises(InputError, match=cause):
        gymnasium.make(NAME, **options)
