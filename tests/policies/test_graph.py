import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import game
from brain import Graph, GraphLayout
from brain.evolution import Neat
from brain.graph import Link, Node
from game.engine.inputs import ahead, readings
from game.policies.graph import GraphBrain, GraphSpec
from game.world.courses import Courses

SPECS = [GraphSpec(), GraphSpec(recurrent=True), GraphSpec(("speed",), True, "sigmoid", "tanh", 3)]


def grown(spec):
    neat, rng = Neat(spec.layout, 20, add_link=1, add_node=0.6, rng=0), np.random.default_rng(0)
    for _ in range(20):
        neat.tell(rng.random(len(neat.ask())))
    return neat.ask()


@pytest.mark.parametrize("spec", SPECS)
def test_the_kernel_runs_different_graphs_as_the_library_does(spec):
    rows = grown(spec)
    simulation = spec.start(rows, Courses.from_seeds([1]))
    for _ in range(60):
        inputs = readings(spec.sensors, ahead(simulation.courses).repeat(20), simulation.dinos)
        memory = simulation.memory.astype(float)
        outputs = spec.layout.predict_population(rows, inputs, memory)
        assert_allclose(
            np.take_along_axis(outputs, simulation.keys(1), 1)[:, 0], outputs.max(1), 1e-4
        )
        assert_allclose(simulation.memory, memory, atol=1e-3)
    assert len(set(rows[:, 0])) > 1 or spec.max_hidden == 3


def test_any_count_of_nodes_stays_inside_the_row():
    spec = GraphSpec(recurrent=True)
    rows, course = np.tile(grown(spec)[0], (6, 1)), Courses.from_seeds([1])
    rows[:, 0] = 0, -5, -1e30, 16, 17, 1e30
    keys = spec.start(rows, course).keys(200)
    assert_array_equal(keys, keys[[0, 0, 0, 3, 3, 3]])


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
@pytest.mark.parametrize("spec", SPECS)
def test_the_script_decides_as_the_library_does_and_each_dino_starts_afresh(spec):
    policies = [GraphBrain(spec, row) for row in grown(spec)[:8]]
    inputs = np.random.default_rng(0).normal(size=(12, len(spec.sensors)))
    kinds = ",".join(policy.javascript() for policy in policies)
    play = f"(newDino) => [0, 1].map(() => {inputs.tolist()}.map(newDino()))"
    Path("play.js").write_text(f"console.log(JSON.stringify([{kinds}].map({play})))")
    played = json.loads(subprocess.check_output(["node", "play.js"]))
    for policy, (first, second) in zip(policies, played, strict=True):
        memory = policy.graph.new_memory()
        assert first == second == [policy.graph.predict(x, memory).argmax() for x in inputs]


def test_the_wiring_has_what_is_in_use_under_lasting_ids():
    spec = GraphSpec(("distance", "speed"), recurrent=True)
    nodes = [Node(40, 0), Node(30, 0), Node(20, 0), Node(10, 0), Node(3, 0.5)]
    ends = [(0, 40), (20, 40), (1, 30), (40, 20), (3, 10), (20, 3), (10, 4), (4, 2)]
    row = Graph.from_parts(spec.layout, nodes, [Link(*pair, 2.0) for pair in ends]).row
    policy = GraphBrain(spec, row)
    wiring = policy.wiring
    assert (wiring.columns, wiring.ids.tolist()) == ((2, 2, 1, 3), [0, 1, 10, 40, 20, 2, 3, 4])
    links = np.column_stack([wiring.ids[wiring.sources], wiring.ids[wiring.targets]])
    assert set(map(tuple, links)) == set(ends) - {(1, 30)}
    assert links[wiring.loops].tolist() == [[3, 10], [20, 40], [4, 2]]
    assert (np.diff(wiring.targets) >= 0).all()
    values = policy.activations(np.array([1.0, 7]), np.zeros(spec.memory_size, np.float32))
    assert values.tolist() == [1, 7, 0, 2, 4, 0, 8.5, 0]


def test_a_graph_with_no_links_has_a_wiring():
    spec = GraphSpec()
    assert GraphBrain(spec, Graph.from_parts(spec.layout, [], []).row).wiring.columns == (6, 3)


def test_a_graph_for_another_task_is_described_but_not_played(dino):
    layout = GraphLayout(2, 1)
    Graph(layout, layout.minimal(1, 0)[0]).save("xor.json")
    facts = dino("info", "xor.json", "--json").json()
    assert (facts["nodes"], facts["links"]) == (3, 2)
    assert "2 inputs and 1 outputs, not 6 sensors" in dino("eval", "xor.json").err


def test_the_stored_graph_keeps_its_results(dino, data):
    file = data / "formats-2/graph.json"
    facts = dino("info", file, "--json").json()
    assert [facts[name] for name in ("nodes", "hidden_nodes", "links", "loops")] == [14, 5, 25, 3]
    outcomes = game.outcomes(game.load(file), range(4), 6000, 1)[0]
    assert outcomes[["frames", "jumps"]].tolist() == [(6000, n) for n in (92, 93, 90, 90)]


def test_the_smallest_master_has_four_links_and_survives():
    policy = game.load(Path(__file__).parents[2] / "examples/smallest.json")
    assert len(policy.wiring.weights) == 4
    assert game.report(policy, courses=64, hz="any", threads=1)["survived"] == 64
