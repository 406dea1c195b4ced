from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import game
from brain import InputError
from brain.activations import ACTIVATIONS
from game.engine import kernel
from game.engine.batches import run_batch
from game.engine.frame import Extras
from game.engine.jit import MachineCode
from game.engine.records import TracedRecord
from game.engine.track import lay, wind
from game.engine.vector import INT64, Index
from game.evaluation.survival import traces, wilson_interval
from game.policies.function import FunctionPolicy
from game.policies.mlp import Brain, MlpSpec
from game.world.clocks import SCREEN_MIX
from game.world.courses import Courses
from game.world.dino import DINO
from game.world.lanes import side_by_side
from game.world.rules import Rules
from game.world.sensors import SENSORS
from game.world.shapes import SHAPES
from game.world.unfolding import COURSE, FRAME


def sensed(trace):
    """The six sensors before each frame but the first, worked out from the trace alone."""
    sizes = {(shape.kind, shape.size): (shape.width, shape.height) for shape in SHAPES}
    rows = []
    for obstacles, speed, y in zip(trace["obstacles"], trace["speed"], trace["y"], strict=True):
        row = [1, 0, 0, 0]
        for kind, size, x, top in reversed(obstacles):
            width, height = sizes[kind, size]
            if x + width > trace["dino_x"]:
                row = [
                    (x - trace["dino_x"]) / 600,
                    width / 75,
                    height / 50,
                    (140 - top - height) / 50,
                ]
        rows.append([*row, speed / 13, (93 - y) / 100])
    return np.array(rows[:-1])


def check_actions(brain, courses, frames):
    """Returns the actions that were seen."""
    seen = set()
    for trace in traces(brain, courses, frames):
        outputs = brain.network.predict(sensed(trace))
        taken = np.array(list(trace["actions"][1:]), int)
        shortfall = outputs.max(axis=1) - outputs[np.arange(len(taken)), taken]
        assert shortfall.max() < 1e-5
        seen |= set(taken)
    return seen


def test_the_kernel_acts_as_the_network_does(champion):
    assert len(check_actions(champion, Courses.from_seeds(range(8), SCREEN_MIX), 8000)) > 1


@pytest.mark.parametrize(
    "spec",
    [
        MlpSpec(hidden=(16, 16), activation="tanh"),
        MlpSpec(hidden=()),
        *(
            pytest.param(MlpSpec(hidden=(5, 33, 4), activation=name), marks=pytest.mark.slow)
            for name in ACTIVATIONS
        ),
    ],
    ids=lambda spec: f"{spec.activation}{spec.hidden}",
)
def test_any_anatomy_acts_as_its_network_does(spec):
    population = np.random.default_rng(0).normal(size=(25, spec.parameter_count))
    brains = [Brain.of(spec, weights.astype(np.float32)) for weights in population]
    assert set().union(
        *(check_actions(brain, Courses.from_seeds([1]), 600) for brain in brains)
    ) == {0, 1, 2}


@pytest.mark.parametrize("activation", [pytest.param("tanh", marks=pytest.mark.slow), "softmax"])
def test_a_brain_shows_its_networks_values(activation):
    spec, rng = MlpSpec(hidden=(5, 14), activation=activation), np.random.default_rng(0)
    brain = Brain.of(spec, rng.normal(size=spec.parameter_count).astype(np.float32))
    inputs = rng.random(6)
    expected = np.concatenate(brain.network.inspect(inputs).activations)
    assert brain.activations(inputs, np.empty(0)) == pytest.approx(expected)


def test_winding_stops_at_the_first_frame_with_room():
    courses, starts = Courses.from_seeds(range(6), SCREEN_MIX), np.arange(6) * 400 - 100
    wound = courses.copy()
    wind(wound, starts, 30.0)
    for index, start in enumerate(starts.clip(min=0)):
        track, states = np.zeros(4000, FRAME), np.empty(4000, COURSE)
        lay(courses[index : index + 1].copy(), Extras(), track, states)
        frame = start + np.argmax((track["distance"] >= 30 * track["speed"])[start:])
        assert wound.state[index] == (states[frame - 1] if frame else courses.state[index])
    assert (wound.state["frame"][1:] > starts[1:]).any()


def test_the_first_largest_output_wins():
    for biases, action in [((0, 0, 0), 0), ((0, 1, 1), 1), ((1, 0, 1), 0), ((0, 0, 1), 2)]:
        weights = np.zeros(155, np.float32)
        weights[-19::9] = biases
        assert Brain.of(MlpSpec(), weights).start(Courses.from_seeds([0])).keys(1) == action


def test_evaluate_agrees_with_simulate(mutants):
    frames = game.evaluate(mutants, [5], 3000)[:, 0]
    assert frames.min() < 400 < 3000 == frames.max()
    for weights, survived in zip(mutants[::3], frames[::3], strict=True):
        (actions,) = Brain.of(MlpSpec(), weights).start(Courses.from_seeds([5])).keys(3000)
        trace = game.simulate(actions, seed=5)
        assert trace["frames"] - trace["crashed"] == survived


def test_company_layout_and_threads_change_nothing(mutants):
    courses = Courses.from_seeds(range(37), SCREEN_MIX)
    together = run_batch(MlpSpec(), mutants, courses, 4000, 1, None)
    assert_array_equal(together, run_batch(MlpSpec(), mutants, courses, 4000, 3, None))
    for row in range(0, len(mutants), 5):
        alone = run_batch(MlpSpec(), mutants[row : row + 1], courses, 4000, 2, None)
        assert_array_equal(alone[0], together[row])


def test_wide_brains_in_fewer_lanes_play_as_they_do_alone(champion, mutants):
    wide, rng = MlpSpec(hidden=(64, 64)), np.random.default_rng(0)
    weights = np.array([wide.adopt(champion.with_weights(row), rng) for row in mutants[::3]])
    course = Courses.from_seeds([5])
    together = run_batch(wide, weights, course, 1000, 1, None)
    assert 0 < together["crashed"].sum() < len(weights)
    alone = [run_batch(wide, row[None], course, 1000, 1, None)[0] for row in weights]
    assert_array_equal(together, alone)


def test_a_traced_rule_cannot_branch():
    def write(builder, pointer, *_):
        dino = TracedRecord(pointer, side_by_side(DINO, 1), Index(builder, INT64(0)), 1)
        dino.y[0] = max(dino.y[0], 0.0)

    with pytest.raises(TypeError, match="select"):
        MachineCode(write)


@pytest.mark.parametrize("threads", [1, 3])
def test_each_course_may_have_a_length_of_its_own(mutants, champion, threads):
    courses, lengths = Courses.from_seeds(range(9), SCREEN_MIX), np.arange(9) * 700
    together = run_batch(MlpSpec(), mutants, courses, lengths, threads, None)
    for index, length in enumerate(lengths.tolist()):
        alone = run_batch(MlpSpec(), mutants, courses[index : index + 1], length, 1, None)
        assert_array_equal(alone[:, 0], together[:, index])
    for policy in (champion, FunctionPolicy.of(champion, champion.sensors)):
        dinos = run_batch(policy.spec, policy.weights[None], courses, lengths // 20, threads)
        assert_array_equal(dinos["frames"][0], lengths // 20)


@given(
    st.lists(st.integers(0, 900), min_size=1, max_size=6), st.integers(0, 2**64 - 1), st.booleans()
)
def test_any_slicing_of_time_gives_the_same_state(mutants, slices, seed, shared):
    weights = mutants if shared else mutants[45:46]
    seeds = [seed] if shared else [seed ^ n for n in range(len(mutants))]
    results = []
    for plan in (slices, [sum(slices)]):
        simulation = MlpSpec().start(weights, Courses.from_seeds(seeds, SCREEN_MIX))
        for frames in plan:
            simulation.advance(frames)
        results.append(simulation.dinos)
    assert_array_equal(*results)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((np.zeros((2, 154)), [0], 10), "shape"),
        ((np.full((2, 155), 1e300), [0], 10), "finite"),
        ((np.zeros((2, 155)), [0.5], 10), "seed"),
        ((np.zeros((2, 155)), [0], -1), "frames"),
        ((np.zeros((2, 155)), [0], 10, 0), "threads"),
    ],
)
def test_evaluate_names_bad_arguments(arguments, cause):
    with pytest.raises(InputError, match=cause):
        game.evaluate(*arguments)


def test_nothing_to_evaluate():
    assert game.evaluate(np.zeros((0, 155)), [1, 2], 10).shape == (0, 2)
    assert game.evaluate(np.zeros((3, 155)), [], 10).shape == (3, 0)


def test_wilson_interval():
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson_interval(20, 20) == pytest.approx((0.8389, 1), abs=1e-4)


def test_no_shape_sensor_or_handicap_compiles_the_rules_again():
    for spec, rules in [
        (MlpSpec(("next_width", "speed"), (3,), "elu"), Rules(noise=0.1)),
        (MlpSpec(hidden=(14,)), Rules(delay=100.0)),
    ]:
        weights = np.ones((40, spec.parameter_count), np.float32)
        for rows, seeds in [(weights, [0]), (weights[:1], [0]), (weights[:1], range(40))]:
            run_batch(spec, rows, Courses.from_seeds(seeds, rules=rules), 10)
    assert len(kernel.play.signatures) == 1


def test_a_changed_sensor_never_runs_stale_code(champion, monkeypatch):
    def survived():
        return champion.run(Courses.from_seeds([0]), 2000)["frames"].item()

    assert survived() == 2000
    with monkeypatch.context() as patch:
        patch.setitem(SENSORS, "distance", SENSORS["distance"]._replace(scale=6))
        assert survived() < 2000
    assert survived() == 2000


def test_a_new_sensor_changes_no_noise(champion, monkeypatch):
    courses = Courses.from_seeds(range(20), rules=Rules(noise=0.05))
    before = champion.run(courses, 3000)
    monkeypatch.setitem(SENSORS, "thirteenth", SENSORS["speed"])
    assert_array_equal(champion.run(courses, 3000), before)
    assert before["crashed"].any()


@pytest.mark.parametrize(
    "metadata",
    [{"challenge": "Fog"}, {"rules": {"challenge": "fog"}}, {"noise": 0.05, "rules": {"noise": 0}}],
)
def test_a_game_written_into_the_metadata_counts(champion, metadata):
    network = champion.network.clone()
    network.metadata = metadata
    network.save("b.json")
    assert Brain.load(Path("b.json")).rules == Rules(noise=0.05)
