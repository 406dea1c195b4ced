"""Dinos that are told what to do in each frame, and start a new course when theirs is over.

This is the game as reinforcement learning sees it.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from brain.compiling import compiled, inlined
from game.engine.frame import Extras, look_ahead, move_dinos
from game.engine.jit import call
from game.world.courses import blank_courses, pick_screen, seed_course
from game.world.dino import new_dinos
from game.world.draws import scramble
from game.world.lanes import Record, Records, copy_lane, one_lane
from game.world.lookahead import note_paces
from game.world.rules import Rules
from game.world.unfolding import Tape, unfold


class Beginnings(NamedTuple):
    """All that compiled code needs to start a course from a seed."""

    dino: Records
    blanks: Records  # a course for each screen
    is_real: NDArray[np.bool_]
    tape: Tape
    draws: Tape

    @classmethod
    def of(cls, screens: tuple[int, ...], rules: Rules) -> Self:
        blanks, is_real, tape = blank_courses(screens, rules)
        return cls(one_lane(new_dinos(1)), one_lane(blanks), is_real, tape, np.empty(0))


@inlined
def begin(block: Record, lane: int, seed: np.uint64, beginnings: Beginnings) -> None:
    screen, dino_x, tape_at = pick_screen(seed, beginnings.is_real)
    copy_lane(beginnings.dino[0], 0, block.dinos, lane)
    copy_lane(beginnings.blanks[screen], 0, block.courses, lane)
    seed_course(block.courses, lane, seed, dino_x, tape_at, beginnings.tape)
    block.crashes[lane] = 0


@compiled
def begin_all(blocks: Records, seeds: NDArray[np.uint64], beginnings: Beginnings) -> None:
    lanes = len(blocks[0].actions)
    for index in range(len(blocks) * lanes):  # spare lanes run along on any valid course
        begin(blocks[index // lanes], index % lanes, seeds[index % len(seeds)], beginnings)


@inlined
def begin_next(block: Record, lane: int, beginnings: Beginnings) -> None:
    """Each course's seed follows from the last one's, whatever other lanes do."""
    begin(block, lane, scramble(block.courses.seed[lane] + np.uint64(1)), beginnings)


@inlined
def read_sensors(block: Record, sensor: int, extras: Extras) -> None:
    """Fill in `block.inputs`. `sensor` is the address of a `block_sensor`."""
    everything = Extras(True, extras.noisy_inputs, extras.late, extras.observed)
    look_ahead(block.courses, block.frames, everything)
    call(sensor, block, block, block, block, 0)


@inlined
def play_frame(block: Record, tape: Tape, draws: Tape, extras: Extras) -> bool:
    """After `read_sensors`, play by `block.actions`. Returns whether anyone crashed."""
    if extras.further:
        note_paces(block.courses)
    unfold(block.courses, block.frames, tape, draws)
    anyone_crashed: bool = move_dinos(block, block.frames, extras, True)
    return anyone_crashed
