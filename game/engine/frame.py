"""One frame of a block, in the order that every way of playing follows.

1. `look_ahead` notes what the dinos can sense, and `unfold` moves the courses on.
2. The policy, or whoever else is in charge, sets `block.actions` from what was sensed.
3. `move_dinos` turns those into keys, and moves each dino.

A course does not depend on its dino, so it may be unfolded before or after the decision.
"""

from typing import NamedTuple, Self

from brain.compiling import inlined
from game.engine.block import EMPTY
from game.world.collision import is_clear, is_in_reach, margin
from game.world.dino import observe, step
from game.world.lanes import Record, column_of
from game.world.lookahead import FURTHER_FIELDS, draw_noise, look_further
from game.world.reaction import RECENT_FIELDS, draw_lag, note_decision, react
from game.world.rules import Rules
from game.world.sensors import SENSORS, measured

# How closely dinos are observed: not at all, by `game.world.dino.observe`, or for margins too.
UNOBSERVED, COUNTED, MEASURED = range(3)


class Extras(NamedTuple):
    """The parts of a frame that are left out unless they are needed."""

    further: bool = True  # the second obstacle, the time to contact, and recent decisions
    noisy_inputs: int = 0
    late: bool = False  # a reaction time
    observed: int = MEASURED

    @classmethod
    def of(cls, sensors: tuple[str, ...], rules: Rules, observed: int) -> Self:
        read = measured(sensors)
        further = any(SENSORS[name].field in FURTHER_FIELDS | RECENT_FIELDS for name in read)
        return cls(further, len(read) if rules.noise else 0, rules.delay > 0, int(observed))


@inlined
def look_ahead(courses: Record, frames: Record, extras: Extras) -> None:
    """`unfold` looks at the nearest obstacle anyway, so by default there is nothing to do."""
    if extras.further:
        look_further(courses, frames)
    draw_noise(courses, frames, extras.noisy_inputs)
    if extras.late:
        draw_lag(courses, frames)


@inlined
def move_dinos(block: Record, frames: Record, extras: Extras) -> bool:
    """Leaves the keys in `block.actions`, sets `block.crashes`, and says if there are any."""
    lanes, one_course, anyone = len(block.actions), len(frames.dt) == 1, 0
    first_dt = frames.dt[0]
    if extras.further:
        for lane in range(lanes):
            dt = first_dt if one_course else frames.dt[lane]
            note_decision(block.dinos, lane, block.actions[lane], dt)
    if extras.late:
        first_lag = frames.lag[0]
        for lane in range(lanes):
            lag = first_lag if one_course else frames.lag[lane]
            block.actions[lane] = react(block.dinos, lane, block.actions[lane], lag)
    if one_course and lanes > 1 and is_clear(frames.hazard_top[0], frames.hits_ducking[0]):
        for lane in range(lanes):  # most frames: the compiler drops the unused collision test
            step(block.dinos, lane, block.actions[lane], frames, 0)
            block.crashes[lane] = 0
    else:
        for lane in range(lanes):
            crashed = step(block.dinos, lane, block.actions[lane], frames, column_of(frames, lane))
            block.crashes[lane] = crashed & (block.owners[lane] != EMPTY)
            anyone |= block.crashes[lane]
    if extras.observed:
        for lane in range(lanes):
            observe(block.dinos, lane, first_dt if one_course else frames.dt[lane])
        if extras.observed == MEASURED and (not one_course or is_in_reach(frames.contact[0])):
            dinos = block.dinos
            for lane in range(lanes):
                room = margin(
                    frames.contact[column_of(frames, lane)], dinos.y[lane], dinos.ducking[lane]
                )
                dinos.margin[lane] = min(dinos.margin[lane], room)
    return anyone != 0
