"""Playing given keys on one course, frame by frame, and keeping every state."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from brain.compiling import compiled
from game.engine.block import block_layout
from game.engine.frame import Extras, look_ahead, move_dinos
from game.world.courses import Courses
from game.world.dino import DINO, settle
from game.world.lanes import Records, copy_lane, one_lane
from game.world.unfolding import COURSE, FRAME, Tape, night_timer, unfold


@dataclass(frozen=True)
class Rollout:
    """For each frame: the `course` after it, the `frames` record, and the `dinos` after it."""

    course: Records
    frames: Records
    dinos: Records  # (frames, dinos)

    def __len__(self) -> int:
        return len(self.frames)


def roll_out(dinos: Records, course: Courses, keys: NDArray[np.uint8]) -> Rollout:
    """Play `keys`, (dinos, frames), advancing `dinos` and `course`. The last crash ends it."""
    count = keys.shape[1]
    logs = np.empty(count, COURSE), np.zeros(count, FRAME), np.empty((count, len(dinos)), DINO)
    state = one_lane(dinos), one_lane(course.state), course.tape, course.draws
    block = np.zeros(1, block_layout(1))
    played = _roll_out(*state, np.ascontiguousarray(keys), block, Extras(), *map(one_lane, logs))
    return Rollout(*(log[:played] for log in logs))


@compiled
def _roll_out(
    dinos: Records,
    courses: Records,
    tape: Tape,
    draws: Tape,
    keys: NDArray[np.uint8],
    blocks: Records,
    extras: Extras,
    course_log: Records,
    frame_log: Records,
    dino_log: Records,
) -> int:
    course, block = courses[0], blocks[0]
    for at in range(keys.shape[1]):
        frame, night, anyone_runs = frame_log[at], course.night[0], False
        look_ahead(course, frame, extras)
        unfold(course, frame, tape, draws)
        for index in range(len(dinos)):
            dino = dinos[index]
            if not dino.crashed[0]:
                copy_lane(dino, 0, block.dinos, 0)
                block.actions[0] = keys[index, at]
                crashed = move_dinos(block, frame, extras, True)
                copy_lane(block.dinos, 0, dino, 0)
                settle(dino, 1, crashed, frame, 0)
                anyone_runs |= not crashed
            copy_lane(dino, 0, dino_log[at, index], 0)
        if not anyone_runs:  # the frame that ends a run makes no progress
            course.speed[0], course.distance[0] = frame.speed[0], frame.ran_before[0]
            course.night[0] = night_timer(night, course.distance[0], frame.dt[0])
        copy_lane(course, 0, course_log[at], 0)
        if not anyone_runs:
            return at + 1
    return int(keys.shape[1])
