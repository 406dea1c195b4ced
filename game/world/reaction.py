"""The handicap of a reaction time: a decision reaches the keys some frames after it is made."""

import numpy as np

from brain.compiling import inlined
from game.world.dino import DUCK, IDLE, JUMP
from game.world.draws import LAG_DRAWS, seeded_draw
from game.world.lanes import Record, at_most, cast, round_half_up, select, whole

STEADY_MS = 500  # a lag drawn afresh in every frame would make the keys flutter
RECENT_MS = 150
RECENT_FIELDS = {"recent_jumps", "recent_ducks"}
_ONE = np.uint64(1)


@inlined
def draw_lag(courses: Record, frames: Record) -> None:
    """Set the coming frame's lag. It belongs to the course, so every dino gets the same."""
    for lane in range(len(courses.speed)):
        spell = whole(courses.clock[lane] / STEADY_MS)
        draw = seeded_draw(courses.seed[lane], np.uint64(LAG_DRAWS) + spell)
        lag = courses.lag[lane] + courses.lag_jitter[lane] * (2 * draw - 1)
        frames.lag[lane] = whole(round_half_up(lag))


@inlined
def react(dinos: Record, lane: int, decision: float, lag: np.uint64) -> float:
    """Remember this frame's decision, and return the one made `lag` frames ago."""
    jumps = dinos.jumps_decided[lane] << _ONE | cast(decision == JUMP, np.uint64)
    ducks = dinos.ducks_decided[lane] << _ONE | cast(decision == DUCK, np.uint64)
    dinos.jumps_decided[lane], dinos.ducks_decided[lane] = jumps, ducks
    otherwise = select(ducks >> lag & _ONE == _ONE, float(DUCK), float(IDLE))
    return select(jumps >> lag & _ONE == _ONE, float(JUMP), otherwise)


@inlined
def note_decision(dinos: Record, lane: int, decision: float, dt: float) -> None:
    """With a reaction time, these averages tell a dino of the keys that are still on their way."""
    share = at_most(dt * (1 / RECENT_MS), 1.0)
    dinos.recent_jumps[lane] += share * (1.0 * (decision == JUMP) - dinos.recent_jumps[lane])
    dinos.recent_ducks[lane] += share * (1.0 * (decision == DUCK) - dinos.recent_ducks[lane])
