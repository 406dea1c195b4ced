"""Sensors, rules and handicaps."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import game
from brain import Network
from game.cli.contestants import named_policies
from game.engine.batches import run_batch
from game.engine.frame import Extras
from game.engine.inputs import ahead, readings
from game.engine.rollout import roll_out
from game.engine.track import lay
from game.evaluation.traces import read_trace, trace_of
from game.policies.mlp import Brain, MlpSpec
from game.world.challenges import CHALLENGES, screens
from game.world.clocks import SCREEN_MIX, STANDARD, steady
from game.world.courses import Courses
from game.world.dino import new_dinos
from game.world.rules import Rules
from game.world.sensors import DEFAULT_SENSORS, MAX_SENSORS, SENSORS
from game.world.shapes import SHAPES
from game.world.unfolding import FRAME

EVERYTHING = MlpSpec(tuple(SENSORS)[:14], (6,))
HANDICAPPED = Rules(gap_coefficient=0.1, delay=100.0, jitter=40.0, noise=0.02)


def test_the_further_sensors_measure_what_the_trace_shows(champion):
    course = Courses.from_seeds([3])
    (actions,) = champion.start(course).keys(4000)
    trace, rollout = trace_of(course, actions), roll_out(new_dinos(1), course.copy(), actions[None])
    sizes = {(shape.kind, shape.size): (shape.width, shape.height) for shape in SHAPES}
    expected = []
    for obstacles, speed, v in zip(trace["obstacles"], trace["speed"], trace["v"], strict=True):
        boxes = [(x - 25, *sizes[kind, size], y) for kind, size, x, y in obstacles]
        first, (x, w, h, y), *_ = [b for b in boxes if b[0] + b[1] > 0] + [(600, 0, 0, 140)] * 2
        expected.append(
            [-v / 10, (first[0] - 44) / speed / 60, x / 600, w / 75, h / 50, (140 - y - h) / 50]
        )
    found = readings(tuple(SENSORS)[6:12], rollout.frames[1:], rollout.dinos[:-1, 0])
    assert found == pytest.approx(np.array(expected[:-1]))
    assert (found.std(axis=0) > 0.01).all()


@pytest.mark.parametrize("screens", [(0,), (144,)])
def test_keys_are_the_network_s_decisions_on_noisy_inputs_some_frames_ago(screens):
    weights = np.random.default_rng(5).normal(size=EVERYTHING.parameter_count).astype(np.float32)
    network = Brain.of(EVERYTHING, weights).network
    weights[-15::7] -= network.predict(
        [1, 0, 0, 0, 0.46, 0, 0, 1.5, 1, 0, 0, 0, 0.3, 0.3]
    )  # so noise decides
    brain, hz = Brain.of(EVERYTHING, weights), screens[0] or 60
    simulation = brain.start(Courses.from_seeds([1], screens, HANDICAPPED))
    course, dino = simulation.courses, simulation.dinos
    decided, pressed, stretches = [], [], []
    for _ in range(4 * hz):
        inputs = readings(EVERYTHING.sensors, ahead(course), dino)
        decided.append(brain.network.predict(inputs).argmax())
        stretches.append(course.state["clock"][0] // 500)
        pressed.append(simulation.keys(1).item())
    lags = []
    for stretch in range(8):
        frames = np.flatnonzero(np.equal(stretches, stretch))
        late = (np.concatenate([np.zeros(lag, int), decided])[frames] for lag in range(64))
        lags.append([(keys == np.take(pressed, frames)).all() for keys in late].index(True))
    assert len(set(pressed)) > 1 < len(set(lags))
    assert all(round(0.06 * hz) <= lag <= round(0.14 * hz) for lag in lags[:3])


def test_noise_has_the_stated_deviation_and_is_new_for_each_sensor():
    courses = Courses.from_seeds(range(2000), rules=Rules(noise=0.3))
    noise = np.concatenate([ahead(courses[n : n + 1])["noise"] for n in range(2000)])
    assert noise.mean() == pytest.approx(0, abs=0.01)
    assert np.cov(noise.T) == pytest.approx(0.09 * np.eye(MAX_SENSORS), abs=0.01)


def test_company_changes_nothing_for_a_handicapped_dino():
    rng = np.random.default_rng(0)
    weights = rng.normal(size=(70, EVERYTHING.parameter_count)).astype(np.float32)
    courses = Courses.from_seeds(range(37), SCREEN_MIX, HANDICAPPED)
    together = run_batch(EVERYTHING, weights, courses, 2000, 1, None)
    for row in range(0, 70, 5):
        assert_array_equal(
            run_batch(EVERYTHING, weights[row : row + 1], courses, 2000, 2, None)[0], together[row]
        )


@given(st.integers(0, 2**63), st.sampled_from([6.0, 6.5, 20.0]), st.sampled_from([0, 20, 144]))
def test_the_smallest_gaps_never_push_out_an_obstacle_that_is_still_on_the_field(seed, speed, hz):
    rules = Rules(speed, speed, gap_coefficient=0.1, bird_speed=6.0)
    course = Courses.from_seeds([seed], (hz,), rules)
    course.state["dino_x"] = -1000  # out of harm's way
    rollout = roll_out(new_dinos(1), course, np.zeros((1, 20_000), np.uint8)).course
    spawns = np.flatnonzero(np.diff(rollout["drawn"]))
    assert len(spawns) > 20
    # That one had left before the frame, or during it.
    step = rollout["x"][spawns, 1] - rollout["x"][spawns + 1, 0]
    assert (rollout["x"][spawns, 0] + rollout["width"][spawns, 0] - step <= 0).all()


@pytest.mark.parametrize(
    "challenge",
    [
        pytest.param(name, marks=[pytest.mark.slow] * (name != "gauntlet"))
        for name in CHALLENGES
        if name != "none"
    ],
)
def test_a_brain_remembers_its_game(dino, challenge, unzip):
    small = "--seed", 1, "--population", 30, "--generations", 3, "--drills", 8
    run = dino("train", "--challenge", challenge, *small, "--out", "a", "--json").json()
    assert Brain.load(Path("a")).rules == CHALLENGES[challenge]
    claimed = run["validation"]
    again = dino(
        "eval",
        "a",
        "--hz",
        claimed["hz"],
        "--seed",
        claimed["seed"],
        "--courses",
        claimed["courses"],
        "--json",
    )
    assert again.json()["score"]["mean"] == claimed["mean_score"]
    assert str(CHALLENGES[challenge]) in again.err

    dino("eval", "a", "--courses", 1, "--traces", "t")
    (file,) = Path("t").iterdir()
    assert trace_of(*read_trace(file), "course-0001") == unzip(file)

    dino("train", "--from", "a", *small, "--out", "same")
    dino("train", "--from", "a", *small, "--out", "plain", "--challenge", "none")
    assert [Brain.load(Path(out)).rules for out in ("same", "plain")] == [
        CHALLENGES[challenge],
        Rules(),
    ]


def test_the_champion_can_be_tried_on_another_game(dino):
    assert dino("eval", "--courses", 50, "--challenge", "Human", "--json").json()["survived"] == 0


def test_sensors_are_chosen_by_name(dino):
    dino("train", "--sensors", "Default, time-to-contact", "--generations", 1, "--out", "a")
    assert Brain.load(Path("a")).spec.sensors == (*DEFAULT_SENSORS, "time_to_contact")


def test_any_screen_is_every_rate_both_steady_and_busy():
    courses = Courses.from_seeds(range(20_000), screens("any"))
    times = courses.tape[courses.state["tape_start"][:, None] + np.arange(1000, dtype=np.uint64)]
    rates, is_steady = (1000 / times.mean(axis=1)).round(), np.ptp(times, axis=1) < 0.11
    assert set(rates[is_steady]) == set(range(30, 148))
    assert set(screens(list(range(30, 148)))) < set(screens("any"))


def test_mastery_names_its_screens(dino, data):
    shutil.copytree(data / "formats-1/run", "a")
    claim = "Mastered on standard frames and at 60, 120 and 144 Hz, in generation 2."
    assert claim in dino("train", "--resume", "a").out
    assert "frames at 30, 60 and 144 Hz" in dino("eval", "--hz", "144,30,60", "--courses", 3).out


def test_recent_decisions_are_leaky_averages_that_do_not_wait_for_the_keys():
    network = Network([2, 3]).set_weights([0, 0, 0, 0, 0, 1, 0, 0, 0])  # it always jumps
    brain = Brain(network, "recent_jumps,recent_ducks", delay=200)
    simulation = brain.start(Courses.from_seeds([0], rules=brain.rules))
    assert not simulation.keys(9).any()
    (inputs,) = readings(brain.sensors, ahead(simulation.courses), simulation.dinos)
    assert inputs == pytest.approx([1 - (1 - 1 / 9) ** 9, 0])


@pytest.mark.parametrize("screen", [STANDARD, 30, 120, steady(144)])
def test_an_obstacle_arrives_when_the_sensor_says(screen):
    course = Courses.from_seeds(
        [3], (screen,), Rules(acceleration=0, start_speed=6.5, bird_speed=6)
    )
    frames = np.zeros(20_000, FRAME)
    lay(course, Extras(), frames, course.state[:0])
    seconds = (np.cumsum(frames["dt"]) - frames["dt"]) / 1000
    for name, most_error in (("arrival", 0.02), ("next_arrival", 0.04)):
        level = seconds[np.flatnonzero((frames["arrival"][:-1] > 0) & (frames["arrival"][1:] <= 0))]
        asked = np.flatnonzero(abs(frames[name] - 0.8) < 0.02)
        errors = abs((seconds + frames[name])[asked, None] - level).min(axis=1)
        assert len(errors) > 20
        assert np.median(errors) < most_error + frames["dt"].mean() / 1000


@pytest.mark.parametrize("name", CHALLENGES)
def test_each_challenge_has_a_champion_to_race(name):
    (rival,) = named_policies([], None, {"challenge": name}).values()
    assert rival.rules == CHALLENGES[name]
    assert game.report(rival, 50, 5000)["survival"] > 0.85
