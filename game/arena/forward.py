"""From sensors to actions for a bench of brains, one to a lane, emitted as vector instructions.

Plain loops reach half this speed: LLVM unrolls the short ones before it tries to vectorise them.
"""

from dataclasses import dataclass
from typing import Any

import msgspec
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from brain.tracing import trace_layer
from game.arena.anatomy import Anatomy
from game.arena.bench import LANES
from game.arena.vector import Vector
from game.world.dino import DUCK, IDLE, JUMP
from game.world.sensors import SENSORS, Sensor

MOST_UNROLLED = 128  # weights
_index = ir.IntType(64)


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def decide(_typing: Any, bench: Any, frames: Any, plan_json: Any) -> Any:
    """`decide(bench, frames, plan_json)` sets `bench.actions`.

    The JSON is a constant: an anatomy, and whether its sensors are noisy.
    """
    if not isinstance(plan_json, types.StringLiteral):
        return None
    anatomy, noisy = msgspec.json.decode(plan_json.literal_value, type=tuple[Anatomy, bool])

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        width = 16 if "+avx512f" in context.codegen().magic_tuple()[2] else 8
        pointers = [builder.bitcast(record, cgutils.voidptr_t) for record in arguments[:2]]
        _Emitter(builder, width, bench, frames, *pointers).emit(anatomy, noisy)

    return types.none(bench, frames, plan_json), emit


@dataclass
class _Emitter:
    builder: Any
    width: int  # lanes in one register
    bench_type: Any
    frames_type: Any
    bench: Any
    frames: Any

    def emit(self, anatomy: Anatomy, noisy: bool) -> None:
        registers = _index(0), _index(LANES), _index(self.width)
        with cgutils.for_range_slice(self.builder, *registers) as (lane, _):
            values = [
                self._reading(SENSORS[name], number, noisy, lane)
                for number, name in enumerate(anatomy.sensors)
            ]
            activations = [anatomy.activation] * len(anatomy.hidden) + [anatomy.output_activation]
            row = 0
            for units, activation in zip(anatomy.sizes[1:], activations, strict=True):
                sums = self._dense(values, units, row, lane)
                row += units * (len(values) + 1)
                values = trace_layer(activation, sums)
            self._choose(values, lane)

    def _reading(self, sensor: Sensor, number: int, noisy: bool, lane: Any) -> Vector:
        """As `perception.reading` has it."""
        builder, doubles = self.builder, ir.VectorType(ir.DoubleType(), self.width)
        if sensor.source == "dino":
            offset = self.bench_type.offset("dinos")
            offset += self.bench_type.typeof("dinos").offset(sensor.field)
            raw = builder.load(self._pointer(self.bench, offset, doubles, lane), align=8)
        else:
            raw = self._from_frames(sensor.field, 0, lane)
        shifted = builder.fsub(raw, doubles([float(sensor.zero)] * self.width))
        value = builder.fmul(shifted, doubles([1 / sensor.scale] * self.width))
        if noisy:
            value = builder.fadd(value, self._from_frames("noise", number, lane))
        return Vector(builder, builder.fptrunc(value, ir.VectorType(ir.FloatType(), self.width)))

    def _from_frames(self, field: str, row: int, lane: Any) -> Any:
        builder, columns = self.builder, self.frames_type.typeof(field).shape[-1]
        offset = self.frames_type.offset(field) + 8 * columns * row
        if columns == LANES:
            doubles = ir.VectorType(ir.DoubleType(), self.width)
            return builder.load(self._pointer(self.frames, offset, doubles, lane), align=8)
        single = ir.VectorType(ir.DoubleType(), 1)  # one course for all
        value = builder.load(self._pointer(self.frames, offset, single, _index(0)), align=8)
        return builder.shuffle_vector(value, value, ir.VectorType(ir.IntType(32), self.width)(None))

    def _dense(self, inputs: list[Vector], units: int, row: int, lane: Any) -> list[Vector]:
        """A small layer is written out and stays in registers; a large one is a loop."""
        builder, stride = self.builder, len(inputs) + 1
        if units * stride <= MOST_UNROLLED:
            return [self._sum(inputs, row + unit * stride, lane) for unit in range(units)]
        with cgutils.for_range(builder, _index(units)) as unit:
            first = builder.add(lane, builder.mul(unit.index, _index(stride * LANES)))
            target = builder.add(lane, builder.mul(unit.index, _index(LANES)))
            builder.store(
                self._sum(inputs, row, first).value, self._row("sums", 0, target), align=4
            )
        return [self._load("sums", unit, lane) for unit in range(units)]

    def _sum(self, inputs: list[Vector], row: int, lane: Any) -> Vector:
        """A unit starts from its bias and adds its inputs in order."""
        total = self._load("weights", row + len(inputs), lane)
        for offset, value in enumerate(inputs):
            total = self._load("weights", row + offset, lane).fma(value, total)
        return total

    def _choose(self, outputs: list[Vector], lane: Any) -> None:
        """The first largest output wins."""
        builder, doubles = self.builder, ir.VectorType(ir.DoubleType(), self.width)
        best, action = outputs[IDLE].value, doubles([float(IDLE)] * self.width)
        for code in (JUMP, DUCK):
            wins = builder.fcmp_ordered(">", outputs[code].value, best)
            best = builder.select(wins, outputs[code].value, best)
            action = builder.select(wins, doubles([float(code)] * self.width), action)
        target = self._pointer(self.bench, self.bench_type.offset("actions"), doubles, lane)
        builder.store(action, target, align=8)

    def _load(self, field: str, row: int, lane: Any) -> Vector:
        return Vector(self.builder, self.builder.load(self._row(field, row, lane), align=4))

    def _row(self, field: str, row: int, lane: Any) -> Any:
        offset = self.bench_type.offset(field) + 4 * LANES * row
        return self._pointer(self.bench, offset, ir.VectorType(ir.FloatType(), self.width), lane)

    def _pointer(self, record: Any, offset: int, vector: Any, lane: Any) -> Any:
        builder = self.builder
        first = builder.bitcast(builder.gep(record, [_index(offset)]), vector.element.as_pointer())
        return builder.bitcast(builder.gep(first, [lane]), vector.as_pointer())
