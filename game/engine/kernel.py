"""The kernel: the compiled loop in which policies play courses, LANES dinos at a time.

It knows a policy only by the address of its code, so it is compiled once for an install, in two
forms: all dinos on one course, and each on a course of its own.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from brain.compiling import compiled, inlined
from game.engine.block import Memory, load_courses, load_living, log_keys, unload
from game.engine.frame import Extras, look_ahead, move_dinos
from game.engine.jit import call
from game.world.lanes import Record, Records
from game.world.unfolding import Tape, unfold

Weights = NDArray[np.float32]

# The living are regrouped after each stretch: often while they are young and die fast.
SHORTEST_STRETCH, LONGEST_STRETCH = 320, 2048


def _kernel(one_course: bool) -> Callable[..., None]:
    def play(
        decider: int,
        extras: Extras,
        weights: Weights,  # (policies, parameters)
        lane_weights: Weights,  # as the decider takes them
        dinos: Records,
        memory: Memory,  # (dinos, memory size)
        lane_memory: Memory,
        courses: Records,
        tape: Tape,
        draws: Tape,
        blocks: Records,
        track: Records,  # the frames of a stretch of the one course, or one frame of every lane
        frames: int,
        log: NDArray[np.uint8],
    ) -> None:
        block, played, anyone_played = blocks[0], 0, True
        while anyone_played and played < frames:
            stretch = min(max(played // 2, SHORTEST_STRETCH), LONGEST_STRETCH, frames - played)
            if one_course:
                for at in range(stretch):
                    look_ahead(courses[0], track[at], extras)
                    unfold(courses[0], track[at], tape, draws)
            waiting, anyone_played = 0, False
            while waiting < len(dinos):
                used, waiting = load_living(block, lane_memory, dinos, memory, waiting)
                anyone_played |= used > 0
                if not one_course:
                    load_courses(block, courses)
                elif len(weights) > 1:
                    _load_weights(block, lane_weights, weights, used)
                at, living = 0, used
                while living > 0:
                    frame = track[at if one_course else 0]
                    if not one_course:
                        look_ahead(block.courses, frame, extras)
                        unfold(block.courses, frame, tape, draws)
                    call(decider, block, frame, lane_weights, lane_memory, used)
                    anyone_crashed = move_dinos(block, frame, extras)
                    if len(log):
                        log_keys(block, log, played + at)
                    at += 1
                    if anyone_crashed | (at == stretch):
                        living -= unload(
                            block, lane_memory, frame, dinos, memory, courses, at, at == stretch
                        )
            played += stretch

    return compiled(play, one_course)


@inlined
def _load_weights(block: Record, lane_weights: Weights, weights: Weights, used: int) -> None:
    width = lane_weights.shape[2]
    for lane in range(used):
        owner, register, place = np.uint64(block.owners[lane]), lane // width, lane % width
        for parameter in range(weights.shape[1]):
            lane_weights[register, parameter, place] = weights[owner, parameter]


play_one_course, play_own_courses = _kernel(True), _kernel(False)
