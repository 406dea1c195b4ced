"""The graph: a network of any shape, as NEAT grows it. With loops, a dino has a memory."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from brain.errors import InputError
from brain.evolution.growth import vary_weights
from brain.evolution.mutation import Mutation
from brain.files import document_bytes, naming
from brain.graph import Graph, Link, Node
from brain.graph_layout import GraphLayout
from brain.javascript import graph_to_javascript
from game.engine.block import Memory
from game.engine.inputs import Inputs
from game.engine.kernel import Weights
from game.engine.lanes_code import LanesCode, first_largest
from game.engine.vector import Vector
from game.policies.graph_code import graph_outputs
from game.policies.interface import EvolvableSpec, Policy, Wiring, choosing_javascript
from game.policies.metadata import Metadata
from game.world.rules import Rules
from game.world.sensors import DEFAULT_SENSORS, check_sensors


@dataclass(frozen=True)
class GraphSpec(EvolvableSpec):
    """Its parameters are a row of its `layout`, so one piece of code plays any graph."""

    sensors: tuple[str, ...] = DEFAULT_SENSORS
    recurrent: bool = False
    activation: str = "leaky_relu"
    output_activation: str = "linear"
    max_hidden: int = GraphLayout.max_hidden

    def __post_init__(self) -> None:
        check_sensors(self.sensors)
        _ = self.layout

    @cached_property
    def layout(self) -> GraphLayout:
        activations = self.activation, self.output_activation
        return GraphLayout(len(self.sensors), 3, self.recurrent, *activations, self.max_hidden)

    @property
    def parameter_count(self) -> int:
        return self.layout.width

    @property
    def memory_size(self) -> int:
        return self.layout.memory_size

    def decide(self, lanes: LanesCode) -> Vector:
        return first_largest(graph_outputs(self.layout, lanes))

    def checked(self, weights: Weights) -> Weights:
        return self.layout.check_graphs(weights)

    def policy(self, weights: Weights, origin: dict[str, Any], rules: Rules) -> "GraphBrain":
        return GraphBrain(self, weights, origin, rules)

    def settings(self) -> dict[str, Any]:
        return {"strategy": "neat", "recurrent": self.recurrent, "activation": self.activation}

    def random_weights(self, count: int, init: str, rng: np.random.Generator) -> Weights:
        return self.layout.minimal(count, rng)

    def mutated(self, rows: Weights, mutation: Mutation, rng: np.random.Generator) -> Weights:
        genomes = self.layout.unpack(rows)
        vary_weights(genomes.weights, mutation, rng)
        return self.layout.pack(genomes)

    def input_weights(self, rows: Weights) -> Weights:
        return self.layout.enabled_weights(rows)[..., : self.layout.first_hidden]

    def adopt(self, start: Policy, rng: np.random.Generator) -> Weights:
        """New sensors have no links yet."""
        if not isinstance(start, GraphBrain):
            raise InputError(f"a neat run can start only from a graph, not from a {start.kind}")
        old, graph = start.spec, start.graph
        for name, is_kept in {
            "sensors": set(old.sensors) <= set(self.sensors),
            "activation": old.activation == self.activation or len(graph.nodes) == 3,
            "output_activation": old.output_activation == self.output_activation,
        }.items():
            if not is_kept:
                raise InputError(
                    f"the graph to start from has {name} {getattr(old, name)}, but the run "
                    f"{getattr(self, name)}; a run can only add sensors and allow loops"
                )
        added = max(len(self.sensors) - len(old.sensors), 0)
        ids = {node.id: node.id + added for node in graph.nodes}
        ids |= {len(old.sensors) + action: len(self.sensors) + action for action in range(3)}
        for at, name in enumerate(old.sensors):
            ids[at] = at if old.sensors == self.sensors else self.sensors.index(name)
        nodes = [Node(ids[node.id], node.bias) for node in graph.nodes]
        links = [Link(ids[k.source], ids[k.target], k.weight, k.enabled) for k in graph.links]
        with naming("the graph to start from does not fit the run"):
            return Graph.from_parts(self.layout, nodes, links).row


@dataclass(frozen=True, eq=False, repr=False)
class GraphBrain(Policy):
    kind = "graph"

    spec: GraphSpec

    @cached_property
    def graph(self) -> Graph:
        """For explaining and storing it. Every action comes from the kernel."""
        graph = Graph(self.spec.layout, self.weights)
        graph.metadata = Metadata.of(self)
        return graph

    @cached_property
    def wiring(self) -> Wiring:
        """What is in use. A hidden node stands one column after the last one that it waits for."""
        graph, inputs = self.graph.in_use(), len(self.sensors)
        hidden, outputs = [node.id for node in graph.nodes[:-3]], range(inputs, inputs + 3)
        depths, loops = dict.fromkeys(range(inputs), 0), set()
        for node in graph.nodes:
            own = [link for link in graph.links if link.target == node.id]
            loops |= {link for link in own if link.source not in depths}
            if node.id in hidden:
                depths[node.id] = 1 + max((depths.get(link.source, 0) for link in own), default=0)
        depths |= dict.fromkeys(outputs, max(depths.values()) + 1)
        ids = sorted(depths, key=lambda node: (depths[node], node))
        links = sorted(graph.links, key=lambda link: ids.index(link.target))
        return Wiring(
            tuple(np.bincount(list(depths.values())).tolist()),
            np.array([ids.index(link.source) for link in links], np.intp),
            np.array([ids.index(link.target) for link in links], np.intp),
            np.array([link.weight for link in links]),
            np.array(ids),
            np.array([link in loops for link in links], bool),
        )

    def activations(self, inputs: Inputs, memory: Memory) -> NDArray[np.float64]:
        ids, values = self.graph.ids.tolist(), self.graph.node_values(inputs, memory.astype(float))
        return values[[ids.index(node) for node in self.wiring.ids]]

    def with_links(self, weights: NDArray[np.float64]) -> Policy:
        """Every node keeps its place, and so its memory. What was not in use loses its links."""
        wiring = self.wiring
        ends = wiring.ids[wiring.sources].tolist(), wiring.ids[wiring.targets].tolist()
        links = [*map(Link, *ends, weights.tolist())]
        return self.with_weights(Graph.from_parts(self.spec.layout, self.graph.nodes, links).row)

    def encode(self) -> bytes:
        return document_bytes(self.graph.to_document())

    @classmethod
    def read(cls, path: Path) -> Self:
        graph = Graph.load(path)
        with naming(f"{path} is not a dino's graph"):
            metadata, layout = Metadata.read(graph.metadata), graph.layout
            metadata.check_fits(layout.inputs, layout.outputs)
            activations = layout.activation, layout.output_activation
            spec = GraphSpec(metadata.sensors, layout.recurrent, *activations, layout.max_hidden)
        return cls(spec, graph.row, metadata.origin, metadata.rules)

    @classmethod
    def describe(cls, path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
        graph = Graph.load(path).in_use()  # which need not be a dino's
        layout = graph.layout
        read = {link.source for link in graph.links if link.source < layout.inputs}
        facts = {
            "nodes": len(read) + len(graph.nodes),
            "hidden_nodes": len(graph.nodes) - layout.outputs,
            "links": len(graph.links),
            "loops": int((graph.genome.enabled & layout.loops).sum()),
            "activation": layout.activation,
            "output_activation": layout.output_activation,
        }
        return facts, graph.metadata

    def javascript(self) -> str:
        return choosing_javascript(graph_to_javascript(self.graph))

    def onnx(self) -> bytes:
        from brain.onnx import to_onnx

        return bytes(to_onnx(self.graph).SerializeToString())
