"""The kernel: the compiled loop in which policies play courses, LANES dinos at a time.

It knows the rules of a frame and the policy only by the addresses of their generated code, so it is
compiled once for an install.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from brain.compiling import compiled, inlined
from game.engine.block import EMPTY, Memory, load_courses, load_living, log_keys, unload
from game.engine.jit import WIDTH, call
from game.engine.track import lay_track
from game.world.lanes import Record, Records, at_least, at_most, copy_lane
from game.world.unfolding import Tape, spawn

Weights = NDArray[np.float32]

# The living are regrouped after each stretch: often while they are young and die fast.
SHORTEST_STRETCH, LONGEST_STRETCH = 320, 2048


@compiled
def play(
    scroller: int,
    player: int,
    own_courses: bool,
    weights: Weights,  # (policies, parameters)
    lane_weights: Weights,  # as the player takes them
    lanes: int,  # how many are filled at a time
    all_dinos: Records,  # (courses, policies), or with own courses (1, courses)
    all_memory: Memory,  # the same, with a last axis
    lane_memory: Memory,
    courses: Records,
    tape: Tape,
    draws: Tape,
    blocks: Records,
    track: Records,  # room for the frames of a stretch of one course
    frames: NDArray[np.int64],  # for each row of dinos
    logs: NDArray[np.uint8],  # the dinos' shape, with a last axis of frames, which may be empty
) -> None:
    block = blocks[0]
    for row in range(len(all_dinos)):
        dinos, memory, log = all_dinos[row], all_memory[row], logs[row]
        played, anyone_played = 0, True
        while anyone_played and played < frames[row]:
            stretch = at_most(at_least(played // 2, SHORTEST_STRETCH), LONGEST_STRETCH)
            stretch = at_most(stretch, frames[row] - played)
            if not own_courses:
                lay_track(scroller, courses[row:], tape, draws, track[:stretch], courses[:0])
            waiting, anyone_played = 0, False
            while waiting < len(dinos):
                used, waiting = load_living(block, lanes, lane_memory, dinos, memory, waiting)
                anyone_played |= used > 0
                if own_courses:
                    load_courses(block, courses)
                if len(weights) > 1:
                    for lane in range(used):
                        _load_weights(lane_weights, lane, weights, block.owners[lane])
                at = 0
                while used:
                    if own_courses:
                        due = call(scroller, block.courses, block.frames, tape, tape, used)
                        while due:
                            lane, due = trailing_zeros(due), due & (due - 1)
                            spawn(block.courses, lane, block.frames.speed[lane], draws)
                        crashes = call(player, block, block, lane_weights, lane_memory, used)
                    else:
                        crashes = call(player, block, track[at], lane_weights, lane_memory, used)
                    if log.shape[1]:
                        log_keys(block, log, played + at)
                    at += 1
                    if crashes or at == stretch:
                        if not own_courses:
                            copy_lane(track[at - 1], 0, block.frames, 0)
                        ends = at == stretch
                        unload(block, lane_memory, dinos, memory, courses, at, ends, own_courses)
                        used = _close_gaps(block, used, lane_memory, lane_weights, weights)
            played += stretch


@inlined
def _close_gaps(
    block: Record, used: int, lane_memory: Memory, lane_weights: Weights, weights: Weights
) -> int:
    """Move the last dinos into the lanes of those who left. Returns how many remain."""
    for lane in range(used - 1, -1, -1):
        if block.owners[lane] == EMPTY:
            used -= 1
            if lane < used:
                block.owners[lane], block.owners[used] = block.owners[used], EMPTY
                copy_lane(block.dinos, used, block.dinos, lane)
                for slot in range(len(lane_memory)):
                    lane_memory[slot, lane] = lane_memory[slot, used]
                if len(weights) > 1:
                    _load_weights(lane_weights, lane, weights, block.owners[lane])
                else:
                    copy_lane(block.courses, used, block.courses, lane)
    return used


@inlined
def _load_weights(lane_weights: Weights, lane: int, weights: Weights, row: int) -> None:
    register, place = np.uint64(lane // WIDTH), np.uint64(lane % WIDTH)
    for parameter in range(np.uint64(weights.shape[1])):
        lane_weights[register, parameter, place] = weights[np.uint64(row), parameter]
