"""A network of any shape: nodes, and links between them."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Annotated, Any, Self

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from brain.errors import InputError, as_numbers, check_count, check_finite
from brain.files import PathLike, naming, parse_document, read_text, write_document
from brain.graph_layout import MAX_NODE_ID, Floats, Genomes, GraphLayout, Rows

FORMAT, VERSION = "graph", 1


class Node(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: int
    bias: float


class Link(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    source: int
    target: int
    weight: float
    enabled: bool = True


class GraphFile(msgspec.Struct):
    format: str
    version: Annotated[int, msgspec.Meta(ge=1)]
    inputs: int
    outputs: int
    recurrent: bool
    activation: str
    output_activation: str
    max_hidden: int
    metadata: dict[str, Any]
    nodes: list[Node]
    links: list[Link]


class Graph:
    """One row of a population. `metadata` is a dictionary of yours that is saved with it."""

    def __init__(self, layout: GraphLayout, row: ArrayLike) -> None:
        self.layout = layout
        self.row: Rows = layout.check_graphs(check_finite("a graph", row, np.float32)[None])[
            0
        ].copy()
        self.row.flags.writeable = False
        self.metadata: dict[str, Any] = {}
        self.genome = layout.unpack(self.row)
        self.ids = layout.ids(self.genome.hidden)

    def __repr__(self) -> str:
        return f"<Graph of {len(self.nodes)} nodes besides its inputs, and {len(self.links)} links>"

    @classmethod
    def from_parts(cls, layout: GraphLayout, nodes: Sequence[Node], links: Sequence[Link]) -> Self:
        """`nodes` are the outputs, and the hidden nodes in the order in which they run."""
        first_id = layout.inputs + layout.outputs
        hidden = [node.id for node in nodes if not layout.inputs <= node.id < first_id]
        check_count("the number of hidden nodes", len(hidden), 0, layout.max_hidden)
        check_count("the number of links", len(links), 0, layout.targets * layout.sources)
        for node_id in hidden:
            check_count("a hidden node's id", node_id, first_id, MAX_NODE_ID)
        if len({node.id for node in nodes}) < len(nodes):
            raise InputError("two nodes have the same id")
        padded = np.array(hidden + [0] * (layout.max_hidden - len(hidden)), np.int64)
        places = {node_id: node_id for node_id in range(layout.inputs)}
        places |= {n: at for at, n in enumerate(layout.ids(padded).tolist()) if n >= layout.inputs}
        weights = np.zeros((layout.targets, layout.sources))
        enabled = np.ones(weights.shape, bool)
        for node in nodes:
            weights[places[node.id] - layout.first_hidden, layout.inputs] = node.bias
        for link in links:
            with naming(f"the link from {link.source} to {link.target}"):
                place = _place(layout, places, link)
                if weights[place]:
                    raise InputError("it is there twice")
            weights[place], enabled[place] = link.weight, link.enabled
        genome = Genomes(padded, check_finite("weights", weights, np.float32), enabled)
        return cls(layout, layout.pack(genome))

    @cached_property
    def nodes(self) -> list[Node]:
        """The hidden nodes in the order in which they run, and then the outputs."""
        ids, biases = (
            self.ids[self.layout.first_hidden :],
            self.genome.weights[:, self.layout.inputs],
        )
        return [Node(int(n), _shortest(bias)) for n, bias in zip(ids, biases, strict=True) if n]

    @cached_property
    def links(self) -> list[Link]:
        """By target in the order of `nodes`, disabled links included."""
        _, weights, enabled = self.genome
        sources, targets = self.ids.tolist(), self.ids[self.layout.first_hidden :].tolist()
        return [
            Link(sources[s], targets[t], _shortest(weights[t, s]), bool(enabled[t, s]))
            for t, s in np.argwhere(weights)
            if s != self.layout.inputs
        ]

    @cached_property
    def has_loops(self) -> bool:
        """Whether what it has seen can reach an output."""
        return bool((self.in_use().genome.enabled & self.layout.loops).any())

    def in_use(self) -> Self:
        """The same function, without disabled links and whatever leads to no output."""
        links = [link for link in self.links if link.enabled]
        used = set(self.ids[-self.layout.outputs :].tolist())
        while more := {link.source for link in links if link.target in used} - used:
            used |= more
        nodes = [node for node in self.nodes if node.id in used]
        graph = self.from_parts(self.layout, nodes, [link for link in links if link.target in used])
        graph.metadata = self.metadata
        return graph

    def new_memory(self, *batch: int) -> Floats:
        """Memory that has seen nothing: for one input, or for a batch of so many."""
        return self.layout.new_memory(*batch)

    def predict(self, x: ArrayLike, memory: Floats | None = None) -> Floats:
        """The output for one input, or a row of output for each row of a batch.

        `memory` is from `new_memory`, and is updated in place. Without it every call is a first.
        """
        return self.node_values(x, memory)[..., -self.layout.outputs :]

    def node_values(self, x: ArrayLike, memory: Floats | None = None) -> Floats:
        """As `predict`, but with a value for each of `ids`."""
        inputs = as_numbers("the input", x)
        if inputs.ndim not in (1, 2) or inputs.shape[-1] != self.layout.inputs:
            raise InputError(
                f"the input must be {self.layout.inputs} numbers or rows of them, "
                f"not shape {inputs.shape}"
            )
        kept = memory[None] if isinstance(memory, np.ndarray) else memory
        values: Floats = self.layout.node_values(self.row[None], inputs[None], kept)[0]
        return values

    def save(self, path: PathLike) -> None:
        """Write readable JSON. A failure leaves any earlier file as it was."""
        write_document(path, self.to_document())

    def to_document(self) -> GraphFile:
        parts: dict[str, Any] = {**asdict(self.layout), "nodes": self.nodes, "links": self.links}
        return GraphFile(FORMAT, VERSION, metadata=self.metadata, **parts)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        file = parse_document(path, read_text(path), GraphFile, FORMAT, VERSION)
        with naming(f"{path} is damaged"):
            activations = file.activation, file.output_activation
            layout = GraphLayout(
                file.inputs, file.outputs, file.recurrent, *activations, file.max_hidden
            )
            graph = cls.from_parts(layout, file.nodes, file.links)
        graph.metadata = file.metadata
        return graph


def _place(layout: GraphLayout, places: dict[int, int], link: Link) -> tuple[int, int]:
    if missing := {link.source, link.target} - places.keys():
        raise InputError(f"there is no node {missing.pop()}")
    target, source = places[link.target] - layout.first_hidden, places[link.source]
    if target < 0:
        raise InputError("it ends at an input")
    if not layout.recurrent and (source >= layout.sources or layout.loops[target, source]):
        raise InputError("it is a loop, and the graph is not recurrent")
    return target, source


def _shortest(weight: NDArray[np.float32]) -> float:
    """The fewest digits that give this float32 again."""
    return float(str(weight))
