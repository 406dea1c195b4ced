"""The code that is generated for a policy: its sensors, joined to its decision."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numba.core import cgutils

from game.engine.block import LANES, block_layout
from game.engine.jit import WIDTH, MachineCode
from game.engine.lanes_code import LanesCode, Rows
from game.engine.vector import DOUBLE, INT64, SINGLE, Index, Vector, index_value
from game.world.lanes import side_by_side
from game.world.sensors import SENSORS, Sensor, sense
from game.world.unfolding import FRAME

if TYPE_CHECKING:
    from game.engine.spec import Spec


def block_decider(spec: "Spec", one_course: bool, one_policy: bool, noisy: bool) -> MachineCode:
    """`(block, frames, weights, memory, count)` sets the actions of the first `count` lanes.

    Memory is (memory_size, LANES). Weights are one row, or (registers, parameter_count, WIDTH).
    """
    return _generated(_write_block_decider, spec, one_course, one_policy, noisy)


def rows_decider(spec: "Spec") -> MachineCode:
    """`(inputs, actions, weights, memory, count)` decides on inputs of shape (sensors, count).

    `count` is a multiple of WIDTH.
    """
    return _generated(_write_rows_decider, spec)


def block_sensor(sensors: tuple[str, ...], lanes: int) -> MachineCode:
    """`(block, ...)` fills in the inputs of a block of so many lanes."""
    return _generated(_write_block_sensor, sensors, lanes)


def _generated(write: Callable[..., None], *constants: Hashable) -> MachineCode:
    """Code is used again only if the sensors' definitions are still the same."""
    return _compiled(write, constants, tuple(SENSORS.items()))


@lru_cache(maxsize=64)
def _compiled(
    write: Callable[..., None], constants: tuple[Hashable, ...], _: Hashable
) -> MachineCode:
    return MachineCode(partial(write, *constants))


def _write_block_decider(
    spec: "Spec", one_course: bool, one_policy: bool, noisy: bool, builder: Any, *arguments: Any
) -> None:
    block, frames, weights, memory, count = arguments
    frames_layout = side_by_side(FRAME, 1 if one_course else LANES)
    with _each_register(builder, count) as lane:
        own = _fields(builder, block, block_layout(LANES), lane, WIDTH)
        seen = _fields(builder, frames, frames_layout, lane, WIDTH)
        first, copies = (0, 1) if one_policy else (lane * spec.parameter_count, WIDTH)
        code = LanesCode(
            builder,
            WIDTH,
            _readings(spec.sensors, partial(own, "dinos"), seen, noisy),
            _rows(builder, weights, SINGLE, first, copies, copies),
            _rows(builder, memory, SINGLE, lane, WIDTH, LANES),
        )
        own("actions")[0] = spec.decide(code).double()


def _write_rows_decider(spec: "Spec", builder: Any, *arguments: Any) -> None:
    inputs, actions, weights, memory, count = arguments
    with _each_register(builder, count) as lane:
        lanes = lane, WIDTH, Index(builder, count)
        given = _rows(builder, inputs, DOUBLE, *lanes)
        code = LanesCode(
            builder,
            WIDTH,
            [given[number] for number in range(len(spec.sensors))],
            _rows(builder, weights, SINGLE, 0, 1, 1),
            _rows(builder, memory, SINGLE, *lanes),
        )
        _rows(builder, actions, SINGLE, *lanes)[0] = spec.decide(code)


def _write_block_sensor(
    sensors: tuple[str, ...], lanes: int, builder: Any, block: Any, *_: Any
) -> None:
    own = _fields(builder, block, block_layout(lanes), 0, lanes)
    readings = _readings(sensors, partial(own, "dinos"), partial(own, "frames"), noisy=True)
    for number, reading in enumerate(readings):
        own("inputs")[number] = reading


@contextmanager
def _each_register(builder: Any, lanes: Any) -> Iterator[Index]:
    with cgutils.for_range_slice(builder, INT64(0), lanes, INT64(WIDTH)) as (first, _):
        yield Index(builder, first)


def _readings(
    sensors: tuple[str, ...],
    dinos: Callable[[str], Rows],
    frames: Callable[[str], Rows],
    noisy: bool,
) -> list[Vector]:
    def measure(sensor: Sensor) -> Vector:
        return (dinos if sensor.source == "dino" else frames)(sensor.field)[0]

    return sense(sensors, measure, frames("noise").__getitem__ if noisy else None)


def _fields(
    builder: Any, record: Any, layout: np.dtype[np.void], lane: Index | int, width: int
) -> Callable[..., Rows]:
    """Gives a float64 field of the record by its names, from `lane` on."""

    def field(*names: str) -> Rows:
        kind: Any = layout
        offset = 0
        for name in names:
            kind, start = kind.fields[name]
            offset += start // 8
        if kind.shape[-1] == 1:
            return _rows(builder, record, DOUBLE, offset, 1, 1)
        return _rows(builder, record, DOUBLE, lane + offset, width, kind.shape[-1])

    return field


def _rows(
    builder: Any, array: Any, element: Any, first: Index | int, lanes: int, stride: Index | int
) -> Rows:
    start = builder.gep(builder.bitcast(array, element.as_pointer()), [index_value(first)])
    return Rows(builder, start, lanes, stride)
