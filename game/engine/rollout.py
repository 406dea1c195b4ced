"""Playing given keys on one course, frame by frame, and keeping every state."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from brain.compiling import compiled
from game.engine.block import new_block
from game.engine.codegen import mover
from game.engine.frame import Extras
from game.engine.jit import call
from game.engine.track import lay
from game.world.courses import Courses
from game.world.dino import DINO
from game.world.lanes import Records, copy_lane, one_lane
from game.world.unfolding import COURSE, FRAME, night_timer

_PIECE = 1024  # frames that are laid at a time, so that an early crash saves the rest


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
    length, code, unfolding, count = keys.shape[1], mover(), course.copy(), 0
    states, track = np.empty(length, COURSE), np.zeros(length, FRAME)
    log = np.empty((length, len(dinos)), DINO)
    for first in range(0, length, _PIECE):
        piece = slice(first, first + _PIECE)
        lay(unfolding, Extras(), track[piece], states[piece])
        records = one_lane(dinos), one_lane(track[piece]), one_lane(log[piece])
        count += _roll_out(code.address, new_block(), keys[:, piece].copy(), *records)
        if dinos["crashed"].all():
            break
    if count and dinos["crashed"].all():  # the frame that ends a run makes no progress
        frame, state = track[count - 1], states[count - 1]
        night = (states[count - 2] if count > 1 else course.state[0])["night"]
        state["speed"], state["distance"] = frame["speed"], frame["ran_before"]
        state["night"] = night_timer(night, frame["ran_before"], frame["dt"])
    if count:
        course.state[0] = states[count - 1]
    return Rollout(states[:count], track[:count], log[:count])


@compiled
def _roll_out(
    mover: int,
    blocks: Records,
    keys: NDArray[np.uint8],
    dinos: Records,
    track: Records,
    log: Records,
) -> int:
    block = blocks[0]
    for at in range(len(track)):
        anyone_runs = False
        for index in range(len(dinos)):
            dino = dinos[index]
            if not dino.crashed[0]:
                copy_lane(dino, 0, block.dinos, 0)
                block.actions[0] = keys[index, at]
                anyone_runs |= call(mover, block, track[at], block, block, 1) == 0
                copy_lane(block.dinos, 0, dino, 0)
            copy_lane(dino, 0, log[at, index], 0)
        if not anyone_runs:
            return at + 1
    return len(track)
