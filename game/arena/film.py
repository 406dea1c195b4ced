"""Playing given actions, frame by frame, and keeping every state."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from brain.compiling import compiled
from game.world.course import COURSE, FRAME, Tape, night_timer, unfold
from game.world.courses import Courses
from game.world.dino import DINO, observe, settle, step
from game.world.lanes import Records, copy_lane, one_lane
from game.world.perception import look_further


@dataclass(frozen=True)
class Film:
    """For each frame: the `course` after it, the `frames` record, and the `dinos` after it."""

    course: Records
    frames: Records
    dinos: Records  # (frames, dinos)

    def __len__(self) -> int:
        return len(self.frames)


def film(dinos: Records, course: Courses, actions: NDArray[np.uint8]) -> Film:
    """Play `actions`, (dinos, frames), advancing `dinos` and `course`. The last crash ends it."""
    count = actions.shape[1]
    reels = np.empty(count, COURSE), np.zeros(count, FRAME), np.empty((count, len(dinos)), DINO)
    state = one_lane(dinos), one_lane(course.state), course.tape, course.draws
    played = _film(*state, np.ascontiguousarray(actions), *map(one_lane, reels))
    return Film(*(reel[:played] for reel in reels))


@compiled
def _film(
    dinos: Records,
    courses: Records,
    tape: Tape,
    draws: Tape,
    actions: NDArray[np.uint8],
    course_reel: Records,
    frame_reel: Records,
    dino_reel: Records,
) -> int:
    course = courses[0]
    for at in range(actions.shape[1]):
        frame, night, anyone_runs = frame_reel[at], course.night[0], False
        look_further(course, frame)
        unfold(course, frame, tape, draws)
        for index in range(len(dinos)):
            dino = dinos[index]
            if not dino.crashed[0]:
                settle(dino, 1, step(dino, 0, float(actions[index, at]), frame, 0), frame, 0)
                observe(dino, 0, frame.dt[0])
                anyone_runs |= not dino.crashed[0]
            copy_lane(dino, 0, dino_reel[at, index], 0)
        if not anyone_runs:  # the frame that ends a run makes no progress
            course.speed[0], course.distance[0] = frame.speed[0], frame.ran_before[0]
            course.night[0] = night_timer(night, course.distance[0], frame.dt[0])
        copy_lane(course, 0, course_reel[at], 0)
        if not anyone_runs:
            return at + 1
    return int(actions.shape[1])
