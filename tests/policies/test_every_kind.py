"""One suite for every kind of policy, and for one that the package has never heard of."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pygame
import pytest
from numpy.testing import assert_array_equal

from brain import Graph, InputError
from brain.evolution.growth import add_link, add_node
from brain.graph import Link, Node
from game.engine.batches import run_batch
from game.engine.inputs import ahead, readings
from game.engine.rollout import roll_out
from game.engine.spec import Spec
from game.policies.graph import GraphBrain, GraphSpec
from game.policies.interface import Policy, keys_on
from game.policies.loading import kind_of, load_policy
from game.policies.mlp import Brain, MlpSpec
from game.policies.q_table import Axis, QTable, TableSpec
from game.training.drills import DRILL, DrillRunner
from game.ui.canvas import Canvas
from game.ui.scenes.replay import Replay
from game.world.clocks import SCREEN_MIX
from game.world.courses import Courses
from game.world.dino import DUCK, IDLE, JUMP, new_dinos
from game.world.rules import CHROME, Rules

HANDICAPPED = Rules(delay=30.0, jitter=10.0, noise=0.004)


@dataclass(frozen=True)
class Counter(Spec):
    """Jumps some frames after an obstacle comes near, and ducks in every 64th frame of its life."""

    sensors: tuple[str, ...] = ("distance",)
    parameter_count = 2
    memory_size = 2

    def decide(self, lanes):
        near, wait = lanes.weights[0], lanes.weights[1]
        lanes.memory[0] = waited = lanes.inputs[0].if_above(near, 0, lanes.memory[0] + 1)
        lanes.memory[1] = age = lanes.memory[1].if_above(62, 0, lanes.memory[1] + 1)
        return waited.if_above(wait, JUMP, age.if_above(0, IDLE, DUCK))


def counters(rng, champion):
    weights = rng.uniform([0.24, 2], [0.34, 12], (70, 2)).astype(np.float32)
    return [Policy(Counter(), row) for row in weights]


def brains(rng, champion):
    noise = rng.normal(size=(70, len(champion.weights))) * np.geomspace(0.002, 0.2, 70)[:, None]
    return [Brain.of(champion.spec, row) for row in (champion.weights + noise).astype(np.float32)]


def wide_brains(rng, champion):
    spec = MlpSpec(("next_width", "distance", "vertical_velocity"), (21, 13), "tanh")
    rows = rng.normal(size=(70, spec.parameter_count)).astype(np.float32)
    return [Brain.of(spec, row) for row in rows]


def tables(rng, champion):
    spec = TableSpec((Axis("time_to_contact", -0.2, 0.6, 16), Axis("altitude", 0, 1, 3)))
    q = rng.normal(size=(70, 16, 3, 3)) + np.array([3, 0, 0])
    q[:, :8, :, JUMP] += 5
    return [QTable.of(spec, each.reshape(-1, 3), {"note": "made up"}, CHROME) for each in q]


def graphs(rng, champion, recurrent=False):
    """Descendants of one that plays well, with anything from no hidden node to many."""
    spec = GraphSpec(recurrent=recurrent)
    nodes, links = [Node(6, -1), Node(7, -0.6), Node(8, 0.01)], [Link(0, 7, -10), Link(4, 7, 4)]
    layout, counts = spec.layout, rng.integers(12, size=70)
    genomes = layout.unpack(np.tile(Graph.from_parts(layout, nodes, links).row, (70, 1)))
    for node in range(12):
        add_link(layout, genomes, np.flatnonzero(node < counts), rng)
        add_node(layout, genomes, np.flatnonzero(node < counts), rng, 9 + 70 * node)
    return [GraphBrain(spec, row, {"note": "made up"}) for row in layout.pack(genomes)]


def looped_graphs(rng, champion):
    return graphs(rng, champion, recurrent=True)


@pytest.fixture(
    scope="module",
    params=[
        counters,
        brains,
        tables,
        looped_graphs,
        *(pytest.param(make, marks=pytest.mark.slow) for make in (wide_brains, graphs)),
    ],
)
def crowd(request, champion):
    """Seventy policies with one spec, which differ in how far they get."""
    return request.param(np.random.default_rng(0), champion)


def rows_of(crowd):
    return np.array([policy.weights for policy in crowd])


@pytest.mark.parametrize("rules", [CHROME, HANDICAPPED], ids=str)
def test_it_plays_the_same_alone_in_a_crowd_and_on_any_threads(crowd, rules):
    courses = Courses.from_seeds(range(37), SCREEN_MIX, rules)
    together = run_batch(crowd[0].spec, rows_of(crowd), courses, 1500, 3, None)
    assert len(np.unique(together["frames"])) > 20
    for policy, outcomes in list(zip(crowd, together, strict=True))[::9]:
        alone = run_batch(policy.spec, policy.weights[None], courses, 1500, 1, None)
        assert_array_equal(alone[0], outcomes)


def test_regrouping_changes_nothing(crowd):
    course = Courses.from_seeds([4])
    whole, parts = (crowd[0].spec.start(rows_of(crowd), course) for _ in range(2))
    keys = whole.keys(1400)
    assert_array_equal(keys, np.hstack([parts.keys(frames) for frames in (1, 270, 0, 29, 1100)]))
    assert_array_equal(whole.dinos, parts.dinos)
    assert_array_equal(whole.memory, parts.memory)
    assert whole.living < len(crowd)


def test_the_kernel_does_what_the_policy_says_it_would(crowd):
    seen = set()
    for policy in crowd[::14]:
        simulation = policy.start(Courses.from_seeds([1], rules=Rules(noise=0.004)))
        while simulation.living and simulation.dinos["frames"][0] < 330:
            inputs = readings(policy.sensors, ahead(simulation.courses), simulation.dinos)
            (action,) = policy.actions(inputs, simulation.memory[0])
            if policy.wiring:
                outputs = policy.activations(inputs[0], simulation.memory[0])[-3:]
                assert outputs[action] > outputs.max() - 1e-4
            assert simulation.keys(1).item() == action
            seen.add(action)
    assert len(seen) > 1


def test_it_passes_the_same_drills_alone(crowd):
    drills = np.zeros(12, DRILL)
    drills["seed"], drills["frame"] = range(12), 700
    runner = DrillRunner(SCREEN_MIX)
    passes = runner.run(crowd[0].spec, rows_of(crowd), drills, 1).passed
    assert passes.min() < passes.max()
    for policy, passed in list(zip(crowd, passes, strict=True))[::9]:
        assert runner.run(policy.spec, policy.weights[None], drills, 1).passed == passed


def test_a_replay_shows_the_same_run(crowd):
    course, few = Courses.from_seeds([2], rules=HANDICAPPED), crowd[::24]
    keys, dinos = keys_on(course, few, 900), new_dinos(len(few))
    roll_out(dinos, course.copy(), keys)
    expected = [policy.run(course, 900)["frames"].item() for policy in few]
    assert dinos["frames"].tolist() == expected
    scene = Replay(course, list("abc"), keys, few)
    assert scene.rollout.dinos["frames"][-1].tolist() == expected
    keys = keys_on(Courses.from_seeds([2]), few[:1], 260)
    scene = Replay(Courses.from_seeds([2]), ["a"], keys, few[:1])
    for frame in (*range(230, 258), 126, 62):
        scene.seek(frame)
        assert scene.decision(few[0]).action == keys[0, frame + 1]
    canvas = Canvas(pygame.Surface((1280, 720)))
    scene.draw(canvas, canvas.area)
    assert "Decision map" in dict(canvas.texts)


def test_it_is_saved_whole_or_says_that_it_cannot_be(crowd):
    policy, file = crowd[3], Path("saved.json")
    if type(policy) is Policy:
        with pytest.raises(InputError, match="cannot be saved"):
            policy.save(file)
        return
    policy.save(file)
    again = load_policy(file)
    assert (again.spec, again.rules, again.origin) == (policy.spec, policy.rules, policy.origin)
    assert_array_equal(again.weights, policy.weights)
    assert tuple(kind_of(file).describe(file)[1]["sensors"]) == policy.sensors


def test_memory_lasts_across_regrouping():
    never_near = Policy(Counter(), np.array([-9, 0], np.float32))
    course = Courses.from_seeds([1])
    course.state["dino_x"] = -1000  # out of harm's way
    (keys,) = never_near.start(course).keys(3000)
    assert np.flatnonzero(keys).tolist() == list(range(63, 3000, 64))
