import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from brain import Graph, GraphLayout, InputError
from brain.activations import ELEMENTWISE
from brain.evolution import Neat
from brain.graph import Link, Node

RNG = np.random.default_rng


def grown(recurrent, activation="tanh"):
    layout = GraphLayout(3, 2, recurrent, activation, activation, 6)
    neat, rng = Neat(layout, 20, add_link=1, add_node=0.5, disable_link=0.4, rng=0), RNG(0)
    for _ in range(10):
        neat.tell(rng.random(len(neat.ask())))
    return [Graph(layout, row) for row in neat.ask()]


def link_by_link(graph, sequence):
    activate, values = ELEMENTWISE[graph.layout.activation].value, {}
    for x in sequence:
        values = {name: np.clip(value, -1, 1) for name, value in values.items()} | dict(
            enumerate(x)
        )
        outputs = {}
        for node in graph.nodes:
            own = [link for link in graph.links if link.enabled and link.target == node.id]
            total = node.bias + sum(link.weight * values.get(link.source, 0) for link in own)
            (outputs if node.id < 5 else values)[node.id] = activate(total)
        values |= outputs
        yield list(outputs.values())


@pytest.mark.parametrize("recurrent", [False, True])
@pytest.mark.parametrize("activation", ["leaky_relu", "sigmoid"])
def test_one_input_a_batch_and_a_population_agree_with_the_links(recurrent, activation):
    graphs, steps = grown(recurrent, activation), RNG(1).normal(size=(4, 20, 3))
    layout, rows = graphs[0].layout, [graph.row for graph in graphs]
    memory = layout.new_memory(20)
    together = np.array([layout.predict_population(rows, x, memory) for x in steps])
    for member, graph in enumerate(graphs):
        expected = list(link_by_link(graph, steps[:, member]))
        assert_allclose(together[:, member], expected, atol=1e-4)
        for version in (graph, graph.in_use()):
            one, many = version.new_memory(), version.new_memory(20)
            assert_allclose([version.predict(x[member], one) for x in steps], together[:, member])
            assert_allclose([version.predict(x, many)[member] for x in steps], together[:, member])
    assert any(graph.has_loops for graph in graphs) == recurrent


def test_only_what_leads_to_an_output_is_in_use():
    nodes = [Node(7, 0.5), Node(3, 1), Node(2, 0)]
    links = [Link(0, 7, 1), Link(7, 2, 2), Link(1, 3, 1), Link(3, 3, 1), Link(3, 2, 1, False)]
    graph = Graph.from_parts(GraphLayout(2, 1, recurrent=True), nodes, links)
    assert (graph.in_use().nodes, graph.in_use().links) == ([nodes[0], nodes[2]], links[:2])
    assert not graph.has_loops
    assert graph.predict([1, 9]).tolist() == [3]


@pytest.mark.parametrize("recurrent", [False, True])
def test_a_file_holds_every_gene_however_it_was_saved(recurrent):
    file = Path("graph.json")
    for graph in grown(recurrent)[:5]:
        graph.metadata = {"note": "größer"}
        graph.save(file)
        file.write_text(file.read_text("utf-8"), "utf-8-sig", newline="\r\n")
        again = Graph.load(file)
        assert (again.layout, again.metadata) == (graph.layout, graph.metadata)
        assert_array_equal(again.row, graph.row)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "upgrade dinoevo"),
        ({"links": [{"source": 9, "target": 2, "weight": 1}]}, "from 9 to 2: there is no node 9"),
        ({"links": [{"source": 0, "target": 1, "weight": 1}]}, "ends at an input"),
        ({"links": [{"source": 2, "target": 2, "weight": 1}]}, "not recurrent"),
        ({"links": [{"source": 0, "target": 2, "weight": 1}] * 2}, "twice"),
        ({"links": [{"source": 0, "target": 2, "weight": 1e99}]}, "finite"),
        ({"links": [{"source": 0, "target": 2, "weight": 1, "enable": False}]}, "enable"),
        ({"nodes": [{"id": 5, "bias": 0}] * 2}, "same id"),
        ({"nodes": [{"id": 0, "bias": 0}]}, "node's id"),
        ({"nodes": [{"id": n, "bias": 0} for n in range(3, 30)]}, "number of hidden nodes"),
        ({"links": [{"source": 0, "target": 2, "weight": 0}] * 1000}, "number of links"),
        ({"inputs": 10**12}, "width"),
        ({"activation": "softmax"}, "activation"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(change, cause):
    layout, file = GraphLayout(2, 1), Path("graph.json")
    Graph(layout, layout.minimal(1, 0)[0]).save(file)
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    with pytest.raises(InputError, match=cause):
        Graph.load(file)


def test_a_wrong_input_or_memory_is_named():
    graph = grown(True)[0]
    for arguments, cause in [
        (([1, 2],), "3 numbers"),
        (([1, 2, np.nan],), "finite"),
        (([1, 2, 3], graph.new_memory(4)), "new_memory"),
        (([1, 2, 3], graph.new_memory().astype(int)), "new_memory"),
    ]:
        with pytest.raises(InputError, match=cause):
            graph.predict(*arguments)


def test_onnx_gives_the_same_outputs_unless_there_are_loops():
    runtime = pytest.importorskip("onnxruntime")
    from brain.onnx import to_onnx

    inputs = RNG(0).normal(size=(9, 3)).astype(np.float32)
    graphs = [*grown(False)[:4], *grown(False, "linear")[:2]]
    for graph in [*graphs, Graph(grown(True)[0].layout, grown(True)[0].layout.minimal(1, 0)[0])]:
        session = runtime.InferenceSession(to_onnx(graph).SerializeToString())
        assert_allclose(session.run(None, {"input": inputs})[0], graph.predict(inputs), atol=1e-4)
    with pytest.raises(InputError, match="loops"):
        to_onnx(next(graph for graph in grown(True) if graph.has_loops))


@pytest.mark.parametrize("recurrent", [False, True])
def test_a_row_with_noise_on_it_is_refused_or_saved_whole(recurrent):
    graph, refused = grown(recurrent)[0], 0
    for place in range(graph.layout.width):
        row = graph.row.copy()
        row[place] += 1
        try:
            changed = Graph(graph.layout, row)
        except InputError:
            refused += 1
        else:
            assert_array_equal(
                Graph.from_parts(graph.layout, changed.nodes, changed.links).row, row
            )
    assert 0 < refused < graph.layout.width
