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
TOGETHER = 8  # units of a large layer, so that no sum waits for its last addition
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
        """As `perception.reading` has it. What all lanes share is worked out once."""
        builder, record, kind = self.builder, self.frames, self.frames_type
        if sensor.source == "dino":
            record = builder.gep(self.bench, [_index(self.bench_type.offset("dinos"))])
            kind = self.bench_type.typeof("dinos")
        value = self._fetch(record, kind, sensor.field, _index(0), lane)
        value = builder.fsub(value, value.type([float(sensor.zero)] * value.type.count))
        value = builder.fmul(value, value.type([1 / sensor.scale] * value.type.count))
        if noisy:
            noise = self._fetch(self.frames, self.frames_type, "noise", _index(number), lane)
            value = builder.fadd(self._spread(value), self._spread(noise))
        single = builder.fptrunc(value, ir.VectorType(ir.FloatType(), value.type.count))
        return Vector(builder, self._spread(single))

    def _dense(self, inputs: list[Vector], units: int, row: int, lane: Any) -> list[Vector]:
        """A small layer is written out and stays in registers; a large one is a loop."""
        builder, stride = self.builder, len(inputs) + 1
        looped = 0 if units * stride <= MOST_UNROLLED else units - units % TOGETHER
        if looped:
            groups = _index(0), _index(looped), _index(TOGETHER)
            with cgutils.for_range_slice(builder, *groups) as (unit, _):
                first = builder.add(_index(row), builder.mul(unit, _index(stride)))
                for member, total in enumerate(self._sums(inputs, TOGETHER, first, lane)):
                    at = builder.add(
                        builder.mul(builder.add(unit, _index(member)), _index(LANES)), lane
                    )
                    offset = self.bench_type.offset("sums")
                    builder.store(
                        total.value,
                        self._pointer(self.bench, offset, total.value.type, at),
                        align=4,
                    )
        stored = [self._load("sums", _index(unit), lane) for unit in range(looped)]
        return stored + self._sums(inputs, units - looped, _index(row + looped * stride), lane)

    def _sums(self, inputs: list[Vector], units: int, first: Any, lane: Any) -> list[Vector]:
        """Each unit starts from its bias and adds its inputs in order."""

        def weight(unit: int, source: int) -> Vector:
            row = self.builder.add(first, _index(unit * (len(inputs) + 1) + source))
            return self._load("weights", row, lane)

        totals = [weight(unit, len(inputs)) for unit in range(units)]
        for source, value in enumerate(inputs):
            totals = [weight(unit, source).fma(value, total) for unit, total in enumerate(totals)]
        return totals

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

    def _load(self, field: str, row: Any, lane: Any) -> Vector:
        value = self._fetch(self.bench, self.bench_type, field, row, lane)
        return Vector(self.builder, self._spread(value))

    def _fetch(self, record: Any, kind: Any, field: str, row: Any, lane: Any) -> Any:
        """A register's worth of one row of a field, or its one value if all lanes share it."""
        builder, array = self.builder, kind.typeof(field)
        element = ir.FloatType() if array.dtype == types.float32 else ir.DoubleType()
        count, at = 1, row
        if array.shape[-1] == LANES:
            count, at = self.width, builder.add(builder.mul(row, _index(LANES)), lane)
        pointer = self._pointer(record, kind.offset(field), ir.VectorType(element, count), at)
        return builder.load(pointer, align=4)

    def _spread(self, value: Any) -> Any:
        if value.type.count == self.width:
            return value
        zeros = ir.VectorType(ir.IntType(32), self.width)(None)
        return self.builder.shuffle_vector(value, value, zeros)

    def _pointer(self, record: Any, offset: int, vector: Any, lane: Any) -> Any:
        builder = self.builder
        first = builder.bitcast(builder.gep(record, [_index(offset)]), vector.element.as_pointer())
        return builder.bitcast(builder.gep(first, [lane]), vector.as_pointer())
