"""The graph: a network of any shape, as NEAT grows it. With loops, a dino has a memory."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from brain.files import document_bytes, naming
from brain.graph import Graph
from brain.javascript import graph_to_javascript
from game.engine.block import Memory
from game.engine.inputs import Inputs
from game.policies.graph_spec import GraphSpec
from game.policies.interface import Policy, Wiring, choosing_javascript
from game.policies.metadata import Metadata


@dataclass(frozen=True, eq=False)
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
