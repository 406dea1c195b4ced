"""How graphs of different shapes fit in rows of one width, and how such rows are run."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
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

    @lru_cache(maxsize=64)  # noqa: B019 - a layout is small
    def open_places(self, count: int) -> NDArray[np.bool_]:
        """Where a graph with so many hidden nodes can have genes."""
        places = np.ones_like(self.loops) if self.recurrent else ~self.loops
        places[count : self.max_hidden] = False
        places[:, self.first_hidden + count : self.first_hidden + self.max_hidden] = False
        return places

    def ids(self, hidden: NDArray[np.int64]) -> NDArray[np.int64]:
        """The id of each input, the bias, each hidden place and each output."""
        ids = np.empty((*hidden.shape[:-1], self.first_hidden + self.targets), np.int64)
        ids[..., : self.first_hidden] = [*range(self.inputs), BIAS]
        ids[..., self.first_hidden : -self.outputs] = hidden
        ids[..., -self.outputs :] = self.inputs + np.arange(self.outputs)
        return ids

    def unpack(self, rows: Rows) -> Genomes:
        enabled, disabled = np.moveaxis(self._matrices(rows), -3, 0)
        hidden = rows[..., self.width - self.max_hidden :].astype(np.int64)
        return Genomes(hidden, enabled + disabled, enabled != 0)

    def pack(self, genomes: Genomes) -> Rows:
        hidden, weights, enabled = genomes
        rows = np.empty((*hidden.shape[:-1], self.width), np.float32)
        rows[..., 0] = np.count_nonzero(hidden, axis=-1)
        rows[..., self.width - self.max_hidden :] = hidden
        matrices = self._matrices(rows)
        matrices[..., 0, :, :] = weights * enabled
        matrices[..., 1, :, :] = weights - matrices[..., 0, :, :]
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
        for count in np.unique(checked[:, 0]).astype(int).tolist():
            alike = checked[checked[:, 0] == count]
            genes, ids = self._matrices(alike) != 0, alike[:, self.width - self.max_hidden :]
            own = np.sort(ids[:, :count])
            if (
                (genes.any(axis=(0, 1)) & ~self.open_places(count)).any()
                or (genes[:, 0] & genes[:, 1]).any()
                or ids[:, count:].any()
                or (own != own.clip(self.inputs + self.outputs, MAX_NODE_ID).round()).any()
                or not np.diff(own).all()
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
        weights, sources = self._matrices(rows)[:, 0], values[..., : self.sources]
        activate, counts = ELEMENTWISE[self.activation].value, rows[:, :1]
        for node in range(int(counts.max(initial=0))):
            sums = (sources @ weights[:, node, :, None])[..., 0]
            values[..., self.first_hidden + node] = activate(sums) * (node < counts)
        sums = sources @ weights[:, self.max_hidden :].mT
        values[..., -self.outputs :] = ELEMENTWISE[self.output_activation].value(sums)

    def _matrices(self, rows: Rows) -> Rows:
        both = rows[..., 1 : self.width - self.max_hidden]
        return both.reshape(*rows.shape[:-1], 2, self.targets, self.sources, copy=False)
