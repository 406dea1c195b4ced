"""The code that is generated: the rules of a frame, and a policy's sensors and decision."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np
from numba.core import cgutils

from game.engine.block import LANES, block_layout
from game.engine.frame import UNOBSERVED, Extras, look_ahead, move_dinos
from game.engine.jit import WIDTH, MachineCode
from game.engine.lanes_code import LanesCode, Rows
from game.engine.numbers import Number
from game.engine.records import Table, TracedRecord
from game.engine.vector import DOUBLE, INT64, SINGLE, Index, Vector, index_value
from game.world.collision import is_in_reach
from game.world.dino import settle
from game.world.lanes import side_by_side
from game.world.lookahead import note_paces
from game.world.sensors import SENSORS, Sensor, sense
from game.world.unfolding import COURSE, FRAME, is_due, scroll

if TYPE_CHECKING:
    from game.engine.spec import Spec

_COMPILING = Lock()  # or each thread of a batch would compile the same code


def scroller(extras: Extras, one_course: bool) -> MachineCode:
    """`(courses, frames, tape, _, count)` moves on the courses in the first `count` lanes.

    It returns those in which an obstacle is due. The records of one course have one lane.
    """
    return _generated(_write_scroller, extras._replace(observed=UNOBSERVED), one_course)


def mover() -> MachineCode:
    """`(block, frames, ...)` plays the first lane's action in a frame of one course.

    It records that dino's outcome so far, and returns whether it crashed.
    """
    return _generated(_write_mover)


def player(spec: "Spec", extras: Extras, one_course: bool, one_policy: bool) -> MachineCode:
    """`(block, frames, weights, memory, count)` plays a frame in the first `count` lanes.

    It returns those that crashed. Memory is (memory_size, LANES). Weights are one row, or
    (registers, parameter_count, WIDTH).
    """
    is_alone = one_course and one_policy
    return _generated(_write_player, spec, extras, one_course, one_policy, is_scalar=is_alone)


def rows_decider(spec: "Spec") -> MachineCode:
    """`(inputs, actions, weights, memory, count)` decides on inputs of shape (sensors, count).

    `count` is a multiple of WIDTH.
    """
    return _generated(_write_rows_decider, spec)


def block_sensor(sensors: tuple[str, ...], lanes: int) -> MachineCode:
    """`(block, ...)` fills in the inputs of a block of so many lanes."""
    return _generated(_write_block_sensor, sensors, lanes)


def _generated(
    write: Callable[..., Any], *constants: Hashable, is_scalar: bool = False
) -> MachineCode:
    """Code is used again only if the sensors' definitions are still the same."""
    with _COMPILING:
        return _compiled(write, constants, is_scalar, tuple(SENSORS.items()))


@lru_cache(maxsize=64)
def _compiled(
    write: Callable[..., Any], constants: tuple[Hashable, ...], is_scalar: bool, _: Hashable
) -> MachineCode:
    return MachineCode(partial(write, *constants), is_scalar)


def _write_scroller(extras: Extras, one_course: bool, builder: Any, *arguments: Any) -> Any:
    *records, tape, _, count = arguments
    lanes, width = (1, 1) if one_course else (LANES, WIDTH)
    due = _Bits(builder)
    frame_times: Any = Table(tape, np.dtype(float))
    with _each_register(builder, count, width) as lane:
        courses, frames = (
            TracedRecord(pointer, side_by_side(record, lanes), lane, width)
            for pointer, record in zip(records, (COURSE, FRAME), strict=True)
        )
        look_ahead(courses, frames, extras)
        if extras.further:
            note_paces(courses)
        scroll(courses, frames, frame_times, for_the_eye=one_course)
        due.note(is_due(courses, 0), lane)
    return due.value()


def _write_mover(builder: Any, blocks: Any, track: Any, *_: Any) -> Any:
    block = TracedRecord(blocks, block_layout(LANES), Index(builder, INT64(0)), 1)
    frame = _shared_frame(builder, track)
    crashed = move_dinos(block, frame, Extras(), in_reach=True)
    settle(block.dinos, 1, crashed, frame, 0)
    return crashed.bits()


def _write_player(
    spec: "Spec", extras: Extras, one_course: bool, one_policy: bool, builder: Any, *arguments: Any
) -> Any:
    blocks, track, weights, memory, count = arguments
    width, crashes = 1 if one_course and one_policy else WIDTH, _Bits(builder)
    shared = _shared_frame(builder, track)
    shared.load()  # before the loops, so that what all lanes share is worked out once

    @contextmanager
    def each_register() -> Iterator[tuple[Index, TracedRecord, TracedRecord]]:
        with _each_register(builder, count, width) as lane:
            block = TracedRecord(blocks, block_layout(LANES), lane, width)
            yield lane, block, shared if one_course else block.frames

    def move(in_reach: bool) -> None:
        with each_register() as (lane, block, frames):
            crashes.note(move_dinos(block, frames, extras, in_reach), lane)

    with each_register() as (lane, block, frames):
        first, copies = (0, 1) if one_policy else (lane * spec.parameter_count, width)
        code = LanesCode(
            builder,
            width,
            _readings(spec.sensors, block.dinos, frames, extras.noisy_inputs > 0),
            _rows(builder, weights, SINGLE, first, copies, copies),
            _rows(builder, memory, SINGLE, lane, width, LANES),
        )
        block.actions[0] = Number(builder, spec.decide(code).double().value, np.dtype(float))
    if one_course:
        in_reach = builder.trunc(is_in_reach(shared.contact[0]).bits(), cgutils.bool_t)
        with builder.if_else(in_reach) as (near, far):
            with near:
                move(True)
            with far:
                move(False)
    else:
        move(True)
    return crashes.value()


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
    sensors: tuple[str, ...], lanes: int, builder: Any, blocks: Any, *_: Any
) -> None:
    block = TracedRecord(blocks, block_layout(lanes), Index(builder, INT64(0)), lanes)
    for number, reading in enumerate(_readings(sensors, block.dinos, block.frames, noisy=True)):
        block.inputs[number, 0] = Number(builder, reading.value, np.dtype(float))


def _shared_frame(builder: Any, pointer: Any) -> TracedRecord:
    return TracedRecord(pointer, side_by_side(FRAME, 1), Index(builder, INT64(0)), 1)


@contextmanager
def _each_register(builder: Any, lanes: Any, width: int = WIDTH) -> Iterator[Index]:
    """A width of 1 is for a lane that is alone."""
    if width == 1:
        yield Index(builder, INT64(0))
        return
    with cgutils.for_range_slice(builder, INT64(0), lanes, INT64(width)) as (first, _):
        yield Index(builder, first)


class _Bits:
    """Collects a truth value for each lane, a register at a time."""

    def __init__(self, builder: Any) -> None:
        self._builder, self._bits = builder, cgutils.alloca_once_value(builder, INT64(0))

    def note(self, truths: Number, first_lane: Index) -> None:
        bits = self._builder.shl(truths.bits(), first_lane.value)
        self._builder.store(self._builder.or_(self.value(), bits), self._bits)

    def value(self) -> Any:
        return self._builder.load(self._bits)


def _readings(
    sensors: tuple[str, ...], dinos: TracedRecord, frames: TracedRecord, noisy: bool
) -> list[Vector]:
    def vector(number: Number) -> Vector:
        return Vector(number.builder, number.value)

    def measure(sensor: Sensor) -> Vector:
        return vector(getattr(dinos if sensor.source == "dino" else frames, sensor.field)[0])

    return sense(sensors, measure, (lambda n: vector(frames.noise[n, 0])) if noisy else None)


def _rows(
    builder: Any, array: Any, element: Any, first: Index | int, lanes: int, stride: Index | int
) -> Rows:
    start = builder.gep(builder.bitcast(array, element.as_pointer()), [index_value(first)])
    return Rows(builder, start, lanes, stride)
