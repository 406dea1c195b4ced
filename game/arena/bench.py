"""The kernel's working memory: LANES seats, each with a dino, a brain and a course."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from game.arena.anatomy import Anatomy
from game.arena.bins import Bins
from game.world.collision import is_clear
from game.world.course import COURSE
from game.world.dino import DINO, observe, settle, step
from game.world.lanes import Record, Records, column_of, copy_lane, rule, side_by_side
from game.world.reaction import react

LANES = 32  # so many default brains fill 20 kB, and stay in the L1 cache
MOST_COPIED = 200  # weights: a lone brain is copied to every lane only if that fits the cache
EMPTY = -1


@cache
def bench_layout(anatomy: Anatomy | Bins, many_brains: bool) -> np.dtype[np.void]:
    parameters, widest_layer = 1, 1
    if isinstance(anatomy, Anatomy):
        parameters, widest_layer = anatomy.parameter_count, max(anatomy.sizes)
    brains = LANES if many_brains or parameters <= MOST_COPIED else 1
    # One record, so the compiler sees that no two parts overlap and vectorises without checks.
    return np.dtype(
        [
            ("sums", "f4", (widest_layer, LANES)),
            ("actions", "f8", (LANES,)),
            ("seats", "i8", (LANES,)),  # whose dino each lane holds
            ("crashes", "i8", (LANES,)),
            ("dinos", side_by_side(DINO, LANES)),
            ("courses", side_by_side(COURSE, LANES)),
            ("weights", "f4", (parameters, brains)),  # last, as it may end off a cache line
        ]
    )


def aligned(record: np.dtype[np.void], count: int = 1) -> Records:
    """An array of zeroed records that starts on a cache line."""
    memory = np.zeros(count * record.itemsize + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + count * record.itemsize].view(record)


@rule
def seat_living(bench: Record, dinos: Records, first: int) -> tuple[int, int]:
    """Seat the living dinos from `first` on. Returns how many, and where to go on from."""
    seated = 0
    while seated < LANES and first < len(dinos):
        if not dinos[first].crashed[0]:
            copy_lane(dinos[first], 0, bench.dinos, seated)
            bench.seats[seated] = first
            seated += 1
        first += 1
    for lane in range(seated, LANES):
        bench.seats[lane] = EMPTY
    return seated, first


@rule
def seat_brain(bench: Record, weights: NDArray[np.float32], brain: int, lane: int) -> None:
    for parameter in range(weights.shape[1]):
        bench.weights[parameter, lane] = weights[brain, parameter]


@rule
def delay_actions(bench: Record, frames: Record) -> None:
    first_lag = frames.lag[0]
    for lane in range(LANES):
        lag = frames.lag[lane] if len(frames.dt) > 1 else first_lag
        bench.actions[lane] = react(bench.dinos, lane, bench.actions[lane], lag)


@rule
def log_actions(bench: Record, log: NDArray[np.uint8], frame: int) -> None:
    for lane in range(LANES):
        if bench.seats[lane] != EMPTY:
            log[bench.seats[lane], frame] = bench.actions[lane]


@rule
def act(bench: Record, frames: Record, observed: bool) -> bool:
    """Play one frame by `bench.actions`. Returns whether anyone crashed."""
    anyone = 0
    if len(frames.dt) == 1 and is_clear(frames.hazard_top[0], frames.hits_ducking[0]):
        for lane in range(LANES):  # most frames: the compiler drops the unused collision test
            step(bench.dinos, lane, bench.actions[lane], frames, 0)
            bench.crashes[lane] = 0
    else:
        for lane in range(LANES):
            crashed = step(bench.dinos, lane, bench.actions[lane], frames, column_of(frames, lane))
            bench.crashes[lane] = crashed & (bench.seats[lane] != EMPTY)
            anyone |= bench.crashes[lane]
    if observed:
        first_dt = frames.dt[0]
        for lane in range(LANES):
            observe(bench.dinos, lane, frames.dt[lane] if len(frames.dt) > 1 else first_dt)
    return anyone != 0


@rule
def unseat(
    bench: Record, frames: Record, dinos: Records, courses: Records, steps: int, everyone: bool
) -> int:
    """Hand back the state of those who crashed, or of everyone. Returns how many left."""
    left = 0
    for lane in range(LANES):
        seat, crashed = bench.seats[lane], bench.crashes[lane] != 0
        if crashed or (everyone and seat != EMPTY):
            copy_lane(bench.dinos, lane, dinos[seat], 0)
            settle(dinos[seat], steps, crashed, frames, column_of(frames, lane))
            if len(frames.dt) > 1:
                copy_lane(bench.courses, lane, courses[seat], 0)
            bench.seats[lane] = EMPTY
            left += 1
    return left
