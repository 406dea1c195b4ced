"""One step of an environment, compiled."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from brain.compiling import compiled, inlined
from game.engine.episodes import Beginnings, begin_next, play_frame, read_sensors
from game.engine.frame import Extras, look_ahead
from game.world.lanes import Record, Records, copy_lane

OUT_OF_TIME, CRASHED, BEGUN = 1, 2, 4  # the bits of an event: what a step brought a dino
NO_LIMIT = 2**62


@compiled
def step_all(
    blocks: Records,  # the last is a spare one
    plain_beginnings: Any,  # as plain tuples, which numba takes faster than named ones
    plain_extras: Any,
    sensor: int,
    actions: NDArray[np.int64],
    frames: int,
    limit: int,
    events: NDArray[np.int8],
    seen: NDArray[np.float32],
) -> None:
    """Hold `actions` for `frames` frames, and then sense. A dino that was done begins anew."""
    beginnings, extras = Beginnings(*plain_beginnings), Extras(*plain_extras)
    for number in range(len(blocks) - 1):
        block = blocks[number]
        first = number * len(block.actions)
        used = min(len(block.actions), len(events) - first)
        if frames:
            _play(block, blocks[-1], beginnings, extras, actions[first:], frames, used)
            _note_events(block, beginnings, limit - frames, events[first:], used)
        read_sensors(block, sensor, extras)
        rows = seen[first:]
        for column in range(seen.shape[1]):
            for lane in range(used):
                rows[lane, column] = block.inputs[column, lane]


@inlined
def _play(
    block: Record,
    spare: Record,
    beginnings: Beginnings,
    extras: Extras,
    actions: NDArray[np.int64],
    frames: int,
    used: int,
) -> None:
    """All lanes move together, so one that crashes early is put aside, and back at the end."""
    aside = 0  # a bit for each lane
    for frame in range(frames):
        if frame:
            for lane in range(used):
                if block.crashes[lane] and not aside >> lane & 1:
                    _copy(block, spare, lane)
                    aside |= 1 << lane
            look_ahead(block.courses, block.frames, Extras(False, 0, extras.late, False))
        for lane in range(used):
            block.actions[lane] = actions[lane]
        play_frame(block, beginnings.tape, beginnings.draws, extras)
    for lane in range(used if aside else 0):
        if aside >> lane & 1:
            _copy(spare, block, lane)


@inlined
def _copy(source: Record, target: Record, lane: int) -> None:
    copy_lane(source.dinos, lane, target.dinos, lane)
    copy_lane(source.courses, lane, target.courses, lane)
    target.frames.ran_before[lane] = source.frames.ran_before[lane]
    target.crashes[lane] = source.crashes[lane]


@inlined
def _note_events(
    block: Record, beginnings: Beginnings, last_step_after: int, events: NDArray[np.int8], used: int
) -> None:
    for lane in range(used):
        if events[lane] & (CRASHED | OUT_OF_TIME):
            begin_next(block, lane, beginnings)
            events[lane] = BEGUN
        else:
            is_last = block.courses.frame[lane] > last_step_after
            events[lane] = CRASHED * (block.crashes[lane] != 0) + OUT_OF_TIME * is_last


@compiled
def unpack_events(
    events: NDArray[np.int8], survived: NDArray[np.float64], ends: NDArray[np.bool_]
) -> None:
    """Who `survived` the whole step, and in `ends` who crashed and who ran out of time."""
    for index in range(len(events)):
        event = events[index]
        survived[index] = event < CRASHED
        ends[0, index], ends[1, index] = event & CRASHED != 0, event & OUT_OF_TIME != 0
