"""How graphs of different shapes fit in rows of one width, and how such rows are run."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from brain.activations import ELEMENTWISE
from brain.errors import InputError, check_choice, check_count, check_finite

Floats: TypeAlias = NDArray[np.float64]
Rows: TypeAlias = NDArray[np.float32]

MAX_HIDDEN, MAX_WIDTH = 256, 2_000_000
MAX_NODE_ID = 2**24  # float32 holds every whole number up to here
BIAS = -1  # the id of a source whose value is always 1
MEMORY_LIMIT = 1.0  # a loop carries at most this much either way, so that none can overflow
_NO_GRAPH = "a row is not a graph of this layout: it holds a shape too, which only NEAT can vary"


class Genomes(NamedTuple):
    """Rows taken apart. The first axis is the member, unless there is only one."""

    hidden: NDArray[np.int64]  # the ids of the hidden nodes, in the order they run; then zeros
    weights: Rows  # (targets, sources); 0 where there is no gene
    enabled: NDArray[np.bool_]  # of the same shape

    def select(self, members: Any) -> "Genomes":
        return Genomes(*(part[members] for part in self))


@dataclass(frozen=True)
class GraphLayout:
    """What all the graphs of a population have in common.

    A graph is a matrix of weights. Its targets are `max_hidden` places for hidden nodes, and then
    the outputs. Its sources are the inputs, the bias and the hidden places, and if it is
    `recurrent` the outputs too. The hidden nodes run in order, and then all outputs at once. A link
    from a node that has not run yet is a loop, and carries that node's value of the step before.

    A row holds the number of hidden nodes, the matrix of enabled links, the matrix of disabled
    links, and the hidden nodes' ids. Ids count the inputs from 0, then the outputs, then the rest.
    """

    inputs: int
    outputs: int
    recurrent: bool = False
    activation: str = "leaky_relu"
    output_activation: str = "linear"
    max_hidden: int = 16

    def __post_init__(self) -> None:
        check_count("inputs", self.inputs)
        check_count("outputs", self.outputs)
        check_count("max_hidden", self.max_hidden, 0, MAX_HIDDEN)
        check_count("the width of a graph's row", self.width, 1, MAX_WIDTH)
        for name in (self.activation, self.output_activation):
            check_choice("activation for a graph", name, ELEMENTWISE)

    @property
    def first_hidden(self) -> int:
        """The source that is target 0."""
        return self.inputs + 1

    @property
    def targets(self) -> int:
        return self.max_hidden + self.outputs

    @property
    def sources(self) -> int:
        return self.first_hidden + (self.targets if self.recurrent else self.max_hidden)

    @property
    def width(self) -> int:
        return 1 + 2 * self.targets * self.sources + self.max_hidden

    @property
    def memory_size(self) -> int:
        return self.targets if self.recurrent else 0

    @cached_property
    def loops(self) -> NDArray[np.bool_]:
        """Which places of the matrix read the step before."""
        ran_before = np.minimum(np.arange(self.targets), self.max_hidden) + self.first_hidden
        return np.arange(self.sources) >= ran_before[:, None]

    def open_places(self, counts: NDArray[np.intp]) -> NDArray[np.bool_]:
        """For each count of hidden nodes, the places at which such a graph can have genes."""
        return self._nodes_needed <= counts.astype(np.int16)[:, None, None]

    @cached_property
    def _nodes_needed(self) -> NDArray[np.int16]:
        needed = np.zeros(self.first_hidden + self.targets, np.int16)
        needed[self.first_hidden : -self.outputs] = 1 + np.arange(self.max_hidden)
        both = np.maximum.outer(needed[self.first_hidden :], needed[: self.sources])
        return both if self.recurrent else np.where(self.loops, MAX_HIDDEN + 1, both)

    def ids(self, hidden: NDArray[np.int64]) -> NDArray[np.int64]:
        """The id of each input, the bias, each hidden place and each output."""
        ids = np.empty((*hidden.shape[:-1], self.first_hidden + self.targets), np.int64)
        ids[..., : self.first_hidden] = [*range(self.inputs), BIAS]
        ids[..., self.first_hidden : -self.outputs] = hidden
        ids[..., -self.outputs :] = self.inputs + np.arange(self.outputs)
        return ids

    def hidden_ids(self, rows: Rows) -> Rows:
        return rows[..., self.width - self.max_hidden :]

    def enabled_weights(self, rows: Rows) -> Rows:
        """A view of each row's matrix of enabled links."""
        return self._matrices(rows)[..., 0, :, :]

    def unpack(self, rows: Rows) -> Genomes:
        enabled, disabled = np.moveaxis(self._matrices(rows), -3, 0)
        hidden = self.hidden_ids(rows).astype(np.int64)
        return Genomes(hidden, enabled + disabled, enabled != 0)

    def pack(self, genomes: Genomes) -> Rows:
        hidden, weights, enabled = genomes
        rows = np.empty((*hidden.shape[:-1], self.width), np.float32)
        rows[..., 0] = np.count_nonzero(hidden, axis=-1)
        self.hidden_ids(rows)[:] = hidden
        matrices = self._matrices(rows)
        np.multiply(weights, enabled, out=matrices[..., 0, :, :])
        np.multiply(weights, ~enabled, out=matrices[..., 1, :, :])
        return rows

    def minimal(self, count: int, rng: int | np.random.Generator | None = None) -> Rows:
        """Graphs with no hidden node, and a random link from every input to every output."""
        weights = np.zeros((check_count("count", count), self.targets, self.sources), np.float32)
        direct = weights[:, self.max_hidden :, : self.first_hidden]
        direct[:] = np.random.default_rng(rng).standard_normal(direct.shape)
        hidden = np.zeros((count, self.max_hidden), np.int64)
        return self.pack(Genomes(hidden, weights, weights != 0))

    def check_graphs(self, rows: ArrayLike) -> Rows:
        """Refuse rows that `pack` could not have made, such as those with noise added to them."""
        checked = self._check_shape(rows)
        counts, ids = checked[:, 0].astype(np.intp), self.hidden_ids(checked)
        enabled, disabled = np.moveaxis(self._matrices(checked != 0), 1, 0)
        is_node, ordered = np.arange(self.max_hidden) < counts[:, None], np.sort(ids)
        valid_ids = ids.clip(self.inputs + self.outputs, MAX_NODE_ID).round() * is_node
        if (
            ((enabled | disabled) & ~self.open_places(counts) | enabled & disabled).any()
            or (ids != valid_ids).any()
            or ordered[:, 1:][np.diff(ordered) == 0].any()
        ):
            raise InputError(_NO_GRAPH)
        return checked

    def _check_shape(self, rows: ArrayLike) -> Rows:
        checked = check_finite("graphs", rows, np.float32)
        if checked.ndim != 2 or checked.shape[1] != self.width:
            raise InputError(f"graphs must be rows of {self.width}, not shape {checked.shape}")
        if (checked[:, 0] != checked[:, 0].clip(0, self.max_hidden).round()).any():
            raise InputError(_NO_GRAPH)
        return checked

    def new_memory(self, *shape: int) -> Floats:
        """Memory for predictions of this shape, less their last axis, that have seen nothing."""
        return np.zeros((*shape, self.memory_size))

    def predict_population(
        self, rows: ArrayLike, x: ArrayLike, memory: Floats | None = None
    ) -> Floats:
        """The outputs of every graph: (members, outputs), or (members, batch, outputs).

        `x` is one input for all, a row for each member, or (members or 1, batch, inputs).
        `memory` is from `new_memory`, and is updated in place. Without it every call is a first.
        """
        return self.node_values(rows, x, memory)[..., -self.outputs :]

    def node_values(self, rows: ArrayLike, x: ArrayLike, memory: Floats | None = None) -> Floats:
        """As `predict_population`, but with a value for everything that `ids` lists."""
        graphs, inputs = self._check_shape(rows), np.atleast_2d(check_finite("the input", x))
        if inputs.ndim > 3 or inputs.shape[-1] != self.inputs:
            raise InputError(f"an input must be {self.inputs} numbers, not shape {np.shape(x)}")
        if len(inputs) not in (1, len(graphs)):
            raise InputError(f"{len(graphs)} graphs got {len(inputs)} inputs")
        shape = (len(graphs), *inputs.shape[1:-1])
        values = np.zeros((*shape, self.first_hidden + self.targets))
        values[..., : self.inputs], values[..., self.inputs] = inputs, 1.0
        remembered = values[..., self.first_hidden :][..., : self.memory_size]
        if memory is not None:
            is_floats = isinstance(memory, np.ndarray) and memory.dtype.kind == "f"
            if not is_floats or memory.shape != remembered.shape:
                raise InputError("the memory does not fit the input: make it with new_memory")
            remembered[:] = memory
        self._run(graphs, values if values.ndim == 3 else values[:, None])
        if memory is not None:
            np.clip(remembered, -MEMORY_LIMIT, MEMORY_LIMIT, out=memory)
        return values

    def _run(self, rows: Rows, values: Floats) -> None:
        weights, sources = self.enabled_weights(rows), values[..., : self.sources]
        activate, counts = ELEMENTWISE[self.activation].value, rows[:, :1]
        for node in range(int(counts.max(initial=0))):
            sums = (sources @ weights[:, node, :, None])[..., 0]
            values[..., self.first_hidden + node] = activate(sums) * (node < counts)
        sums = sources @ weights[:, self.max_hidden :].mT
        values[..., -self.outputs :] = ELEMENTWISE[self.output_activation].value(sums)

    def _matrices(self, rows: NDArray[Any]) -> NDArray[Any]:
        both = rows[..., 1 : self.width - self.max_hidden]
        return both.reshape(*rows.shape[:-1], 2, self.targets, self.sources, copy=False)
