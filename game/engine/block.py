"""A block: the working memory in which some lanes, each with a dino, are played side by side."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from brain.compiling import inlined
from game.world.dino import DINO, settle
from game.world.lanes import Record, Records, at_least, copy_lane, side_by_side
from game.world.sensors import MAX_SENSORS
from game.world.unfolding import COURSE, FRAME

Memory = NDArray[np.float32]  # what policies keep for their dinos

LANES = 32  # so many default brains fill 20 kB, and stay in the L1 cache
EMPTY = -1


@cache
def block_layout(lanes: int) -> np.dtype[np.void]:
    # One record, so the compiler sees that no two parts overlap and vectorises without checks.
    return np.dtype(
        [
            ("actions", "f8", (lanes,)),
            ("crashes", "i8", (lanes,)),
            ("owners", "i8", (lanes,)),  # which of the caller's dinos each lane holds, or EMPTY
            ("dinos", side_by_side(DINO, lanes)),
            ("courses", side_by_side(COURSE, lanes)),
            ("frames", side_by_side(FRAME, lanes)),
            ("inputs", "f8", (MAX_SENSORS, lanes)),  # only for a policy that is not compiled
        ]
    )


def aligned(dtype: DTypeLike, *shape: int) -> NDArray[Any]:
    """An array of zeros that starts on a cache line."""
    size = np.dtype(dtype).itemsize
    for length in shape:
        size *= length
    memory = np.zeros(size + 64, np.uint8)
    return np.ndarray(shape, dtype, memory, -memory.ctypes.data % 64)


def new_block() -> Records:
    return aligned(block_layout(LANES), 1)


@inlined
def load_living(
    block: Record, lanes: int, lane_memory: Memory, dinos: Records, memory: Memory, first: int
) -> tuple[int, int]:
    """Fill `lanes` with the living dinos from `first` on. Returns how many, and where to go on."""
    used = 0
    while used < lanes and first < len(dinos):
        if not dinos[first].crashed[0]:
            copy_lane(dinos[first], 0, block.dinos, used)
            for slot in range(len(lane_memory)):
                lane_memory[slot, used] = memory[first, slot]
            block.owners[used] = first
            used += 1
        first += 1
    for lane in range(used, LANES):
        block.owners[lane] = EMPTY
    return used, first


@inlined
def load_courses(block: Record, courses: Records) -> None:
    for lane in range(LANES):  # an empty lane runs along on any valid course
        copy_lane(courses[at_least(block.owners[lane], 0)], 0, block.courses, lane)


@inlined
def log_keys(block: Record, log: NDArray[np.uint8], frame: int) -> None:
    for lane in range(LANES):
        if block.owners[lane] != EMPTY:
            log[block.owners[lane], frame] = block.actions[lane]


@inlined
def unload(
    block: Record,
    lane_memory: Memory,
    dinos: Records,
    memory: Memory,
    courses: Records,
    steps: int,
    everyone: bool,
    own_courses: bool,
) -> None:
    """Hand back the state of those who crashed, or of everyone.

    The last frame of a course that they share must be in the first lane of `block.frames`.
    """
    for lane in range(LANES):
        owner, crashed = block.owners[lane], block.crashes[lane] != 0
        if owner != EMPTY and (crashed or everyone):
            copy_lane(block.dinos, lane, dinos[owner], 0)
            settle(dinos[owner], steps, crashed, block.frames, lane * own_courses)
            for slot in range(len(lane_memory)):
                memory[owner, slot] = lane_memory[slot, lane]
            if own_courses:
                copy_lane(block.courses, lane, courses[owner], 0)
            block.owners[lane] = EMPTY
