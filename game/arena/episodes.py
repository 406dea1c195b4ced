"""Dinos that are told what to do in each frame, and start a new course when theirs is over.

This is the game as reinforcement learning sees it. A block holds some lanes side by side.
"""

from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from brain.compiling import compiled
from game.world.course import COURSE, FRAME, Tape, unfold
from game.world.courses import Courses, deal, personalise
from game.world.dino import DINO, new_dinos, step
from game.world.draws import scramble
from game.world.lanes import Record, Records, copy_lane, one_lane, rule, side_by_side
from game.world.perception import blur, look_further
from game.world.reaction import draw_lag, react
from game.world.rules import Rules


class Beginnings(NamedTuple):
    """All that compiled code needs to start a course from a seed."""

    dino: Records
    blanks: Records  # a course for each screen
    is_real: NDArray[np.bool_]
    tape: Tape
    draws: Tape

    @classmethod
    def of(cls, screens: tuple[int, ...], rules: Rules) -> Self:
        blanks, is_real = Courses.blanks(screens, rules), np.array(screens, bool)
        return cls(
            one_lane(new_dinos(1)), one_lane(blanks.state), is_real, blanks.tape, blanks.draws
        )


@cache
def block_layout(lanes: int) -> np.dtype[np.void]:
    return np.dtype(
        [
            ("dinos", side_by_side(DINO, lanes)),
            ("courses", side_by_side(COURSE, lanes)),
            ("frames", side_by_side(FRAME, lanes)),
            ("actions", "f8", (lanes,)),
            ("crashes", "i8", (lanes,)),
        ]
    )


@rule
def begin(block: Record, lane: int, seed: np.uint64, beginnings: Beginnings) -> None:
    screen, dino_x, tape_at = deal(seed, beginnings.is_real)
    copy_lane(beginnings.dino[0], 0, block.dinos, lane)
    copy_lane(beginnings.blanks[screen], 0, block.courses, lane)
    personalise(block.courses, lane, seed, dino_x, tape_at, beginnings.tape)
    block.crashes[lane] = 0


@compiled
def begin_all(blocks: Records, seeds: NDArray[np.uint64], beginnings: Beginnings) -> None:
    lanes = len(blocks[0].actions)
    for index in range(len(blocks) * lanes):  # spare lanes run along on any valid course
        begin(blocks[index // lanes], index % lanes, seeds[index % len(seeds)], beginnings)


@rule
def begin_next(block: Record, lane: int, beginnings: Beginnings) -> None:
    """Each course's seed follows from the last one's, whatever other lanes do."""
    begin(block, lane, scramble(block.courses.seed[lane] + np.uint64(1)), beginnings)


@rule
def survey(block: Record, sensors: int) -> None:
    """Make `block.frames` ready for `reading`."""
    look_further(block.courses, block.frames)
    if block.courses.noise[0] > 0:
        blur(block.courses, block.frames, sensors)


@rule
def turn(block: Record, beginnings: Beginnings) -> None:
    """Play one frame by `block.actions`, and set `block.crashes`."""
    frames = block.frames
    if block.courses.lag[0] > 0:
        draw_lag(block.courses, frames)
        for lane in range(len(block.actions)):
            block.actions[lane] = react(block.dinos, lane, block.actions[lane], frames.lag[lane])
    unfold(block.courses, frames, beginnings.tape, beginnings.draws)
    for lane in range(len(block.actions)):
        block.crashes[lane] = step(block.dinos, lane, block.actions[lane], frames, lane)
