"""One frame of a block, in the order that every way of playing follows.

1. `look_ahead` notes what the dinos can sense, and `unfold` moves the courses on.
2. The policy, or whoever else is in charge, sets `block.actions` from what was sensed.
3. `move_dinos` turns those into keys, and moves each dino.

A course does not depend on its dino, so it may be unfolded before or after the decision.
"""

from typing import Any, NamedTuple, Self

from brain.compiling import inlined
from game.engine.block import EMPTY
from game.world.collision import margin
from game.world.dino import observe, step
from game.world.lanes import Record, at_most
from game.world.lookahead import FURTHER_FIELDS, draw_noise, look_further
from game.world.reaction import RECENT_FIELDS, draw_lag, note_decision, react
from game.world.rules import Rules
from game.world.sensors import SENSORS, measured

# How closely dinos are observed: not at all, by `game.world.dino.observe`, or for margins too.
UNOBSERVED, COUNTED, MEASURED = range(3)


class Extras(NamedTuple):
    """The parts of a frame that are left out unless they are needed."""

    further: bool = True  # the second obstacle, times until obstacles come, and recent decisions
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
def move_dinos(block: Record, frames: Record, extras: Extras, in_reach: bool) -> Any:
    """Leaves the keys in `block.actions`, sets `block.crashes`, and says if there are any.

    Unless an obstacle may be `in_reach`, nothing is tested against it.
    """
    dinos, lanes, anyone = block.dinos, len(block.actions), 0
    if extras.further:
        for lane in range(lanes):
            note_decision(dinos, lane, block.actions[lane], frames.dt[lane])
    if extras.late:
        for lane in range(lanes):
            block.actions[lane] = react(dinos, lane, block.actions[lane], frames.lag[lane])
    for lane in range(lanes):
        crashed = step(dinos, lane, block.actions[lane], frames)
        block.crashes[lane] = crashed & (block.owners[lane] != EMPTY) & in_reach
        anyone |= block.crashes[lane]
    if extras.observed:
        for lane in range(lanes):
            observe(dinos, lane, frames.dt[lane])
    if in_reach and extras.observed == MEASURED:
        for lane in range(lanes):
            stays_down = dinos.ducking[lane] & ~dinos.airborne[lane]  # a stuck dino will stand up
            room = margin(frames.contact[lane], dinos.y[lane], stays_down)
            dinos.margin[lane] = at_most(dinos.margin[lane], room)
    return anyone > 0
