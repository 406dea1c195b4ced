"""What a policy's `decide` works with: inputs, weights and memory, for a register of lanes.

Nothing here computes. Each call writes vector instructions, because plain loops reach half of
this speed: LLVM unrolls the short ones before it tries to vectorise them.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from game.engine.vector import INT32, INT64, SINGLE, Index, Vector, index_value
from game.world.dino import DUCK, IDLE, JUMP


@dataclass(frozen=True)
class Rows:
    """Vectors in memory, by number. With one lane, each is a value that all lanes share."""

    builder: Any
    start: Any  # a pointer to the first lane of row 0
    lanes: int
    stride: Index | int  # numbers from one row to the next

    def __getitem__(self, row: Index | int) -> Vector:
        return Vector(self.builder, self.builder.load(self._pointer(row), align=4))

    def __setitem__(self, row: Index | int, vector: Vector) -> None:
        self.builder.store(vector.spread(self.lanes).value, self._pointer(row), align=4)

    def pick(self, rows: Vector) -> Vector:
        """Each lane's value in a row of its own. Nothing checks that the row exists."""
        builder, count = self.builder, max(self.lanes, rows.value.type.count)
        numbers = builder.fptosi(rows.spread(count).value, ir.VectorType(INT32, count))
        picked = ir.VectorType(self.start.type.pointee, count)(None)
        for lane in range(count):
            row = Index(builder, builder.zext(builder.extract_element(numbers, INT32(lane)), INT64))
            place = builder.gep(self.start, [index_value(row * self.stride + lane % self.lanes)])
            picked = builder.insert_element(picked, builder.load(place), INT32(lane))
        return Vector(builder, picked)

    def _pointer(self, row: Index | int) -> Any:
        first = self.builder.gep(self.start, [index_value(row * self.stride)])
        kind = ir.VectorType(self.start.type.pointee, self.lanes)
        return self.builder.bitcast(first, kind.as_pointer())


@dataclass(frozen=True)
class LanesCode:
    """Vectors have NumPy's arithmetic (see `brain.tracing`), and are float32 unless stated."""

    builder: Any
    width: int
    readings: list[Vector]  # the inputs, in float64
    weights: Rows
    memory: Rows  # what is stored here is still there in the dino's next frame

    @cached_property
    def inputs(self) -> list[Vector]:
        return [reading.single().spread(self.width) for reading in self.readings]

    def number(self, whole: Index | int) -> Vector:
        """A whole number as a value that all lanes share."""
        value = self.builder.sitofp(index_value(whole), SINGLE)
        alone = self.builder.insert_element(ir.VectorType(SINGLE, 1)(None), value, INT32(0))
        return Vector(self.builder, alone)

    def scratch(self, rows: int) -> Rows:
        """Room that lasts for one decision."""
        with self.builder.goto_entry_block():
            start = self.builder.alloca(SINGLE, rows * self.width)
            start.align = 4 * self.width
        return Rows(self.builder, start, self.width, self.width)

    @contextmanager
    def loop(self, stop: Index | int, step: int = 1) -> Iterator[Index]:
        """A loop that is written once, where Python's would be written out."""
        bounds = INT64(0), index_value(stop), INT64(step)
        with cgutils.for_range_slice(self.builder, *bounds) as (counter, _):
            yield Index(self.builder, counter)

    def accumulate(
        self,
        count: Index | int,
        totals: Sequence[Vector],
        add: Callable[[Index, list[Vector]], list[Vector]],
    ) -> list[Vector]:
        """A loop of `totals = add(index, totals)` for `count` indices, which must be 1 or more."""
        builder = self.builder
        firsts = [INT64(0), *(total.spread(self.width).value for total in totals)]
        before, body, after = builder.block, *(builder.append_basic_block() for _ in range(2))
        builder.branch(body)
        builder.position_at_end(body)
        counter, *carried = phis = [builder.phi(first.type) for first in firsts]
        totals = add(Index(builder, counter), [Vector(builder, phi) for phi in carried])
        nexts = [builder.add(counter, INT64(1)), *(total.value for total in totals)]
        for phi, first, following in zip(phis, firsts, nexts, strict=True):
            phi.add_incoming(first, before)
            phi.add_incoming(following, builder.block)
        builder.cbranch(builder.icmp_signed("<", nexts[0], index_value(count)), body, after)
        builder.position_at_end(after)
        return totals


def first_largest(outputs: Sequence[Vector]) -> Vector:
    """The action of the first largest of three outputs."""
    idle, jump, duck = outputs
    best, action = jump.if_above(idle, jump, idle), jump.if_above(idle, JUMP, IDLE)
    return duck.if_above(best, DUCK, action)
