"""Drills: four seconds cut from a course, so that rare situations count in selection.

A drill is stored as its course's seed and the frame that it leads up to.
"""

import numpy as np
from numpy.typing import NDArray

from brain.compiling import compiled
from game.arena.anatomy import Anatomy
from game.arena.kernel import Weights
from game.arena.races import race
from game.world.clocks import EVERY_SCREEN
from game.world.course import FRAME, Tape, look, unfold
from game.world.courses import Courses
from game.world.lanes import Records, one_lane

DRILL = np.dtype([("seed", "u8"), ("frame", "i8")])
DRILL_MS, LEAD_MS = 4000, 3000
ROOM_FRAMES = 20  # the least time in which the first obstacle can arrive
LATEST_RANDOM_FRAME = 9000  # the speed tops out at frame 7000
KEPT_CRASHES = 600


def choose_drills(count: int, crashes: Records, rng: np.random.Generator) -> Records:
    """Up to 3 in 8 are the newest crashes, as many are older ones, and the rest are random."""
    share = count * 3 // 8
    newest, older = np.split(crashes[::-1], [share])
    revisited = rng.choice(older, min(share, len(older)), replace=False)
    fresh = np.empty(count - len(newest) - len(revisited), DRILL)
    fresh["seed"] = rng.integers(2**64, size=len(fresh), dtype=np.uint64)
    fresh["frame"] = rng.integers(400, LATEST_RANDOM_FRAME, len(fresh))
    return np.concatenate([newest, revisited, fresh])


def drills_passed(
    anatomy: Anatomy, weights: Weights, drills: Records, threads: int | None
) -> tuple[NDArray[np.int64], int]:
    """How many of the drills each brain gets through, and the steps that it took to find out."""
    courses = Courses.from_seeds(drills["seed"], EVERY_SCREEN)
    frame_ms = courses.typical_frame_ms()
    starts = drills["frame"] - (LEAD_MS / frame_ms).astype(np.int64)
    _cue(one_lane(courses.state), courses.tape, courses.draws, starts, one_lane(np.empty(1, FRAME)))
    lengths = (DRILL_MS / frame_ms).astype(np.int64)
    frames = race(anatomy, weights, courses, lengths, threads, ("frames",))["frames"]
    return (frames == lengths).sum(axis=1), int(np.minimum(frames + 1, lengths).sum())


@compiled
def _cue(
    courses: Records, tape: Tape, draws: Tape, starts: NDArray[np.int64], scratch: Records
) -> None:
    """Wind each course on to its start, and further until a dino there has room to react."""
    frame = scratch[0]
    for index in range(len(courses)):
        course = courses[index]
        while True:
            if course.frame[0] >= starts[index]:
                look(course, frame, 0)
                if frame.distance[0] >= ROOM_FRAMES * course.speed[0]:
                    break
            unfold(course, frame, tape, draws)
