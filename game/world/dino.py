"""The dino: what the keys do, how it flies, and when it crashes."""

import numpy as np

from brain.compiling import inlined
from game.world.collision import WIDEST_MARGIN, is_hit
from game.world.lanes import Record, Records, at_least, layout, round_half_up, select
from game.world.shapes import STANDING_Y

IDLE, JUMP, DUCK = 0, 1, 2
ACTIONS = ("idle", "jump", "duck")

GRAVITY = 0.6
CUT_VELOCITY = -5.0
CLEARED_Y, CEILING_Y = 63, 30
# Chrome times the flight in units of the current animation's picture, so a pose changes it.
JUMPING_UNIT, RUNNING_UNIT, DUCKING_UNIT = 1000 / 60, 1000 / 12, 1000 / 8

DINO = layout(
    y="f8",
    v="f8",
    unit="f8",
    airborne="i8",
    ducking="i8",
    dropping="i8",  # falling fast
    cleared="i8",  # high enough for the jump to be cut short
    action="f8",  # that of the last frame
    # With a reaction time: a bit for each of the last 64 frames, the latest lowest.
    jumps_decided="u8",
    ducks_decided="u8",
    # Leaky averages of its own decisions, if a sensor reads them.
    recent_jumps="f8",
    recent_ducks="f8",
    # How it has moved, if `observe` is called.
    grounded="f8",  # ms since it was last in the air
    stuck="f8",  # ms spent in all after touch-downs that did not land, unable to jump
    jumps="i8",
    margin="f8",  # the least room that it has had to spare, in pixels, up to WIDEST_MARGIN
    frames_ducked="i8",
    frames_airborne="i8",
    # The outcome so far, filled in by `settle`.
    frames="i8",  # survived, so not counting the frame of a crash
    crashed="i8",
    distance="f8",
    speed="f8",
    killer="i8",  # an index into SHAPES, once crashed
)


def new_dinos(shape: int | tuple[int, ...]) -> Records:
    dinos = np.zeros(shape, DINO)
    dinos["y"] = STANDING_Y
    dinos["unit"] = JUMPING_UNIT
    dinos["grounded"], dinos["margin"] = np.inf, WIDEST_MARGIN
    return dinos


@inlined
def step(dinos: Record, lane: int, action: float, frames: Record) -> bool:
    """Play one frame and return whether the dino crashed. It has no branch, so it vectorises."""
    y, v, unit = dinos.y[lane], dinos.v[lane], dinos.unit[lane]
    # These stay 64-bit numbers, 0 or 1: with AVX2, LLVM spends a third of the time packing bools.
    airborne, ducking = dinos.airborne[lane], dinos.ducking[lane]
    dropping, cleared = dinos.dropping[lane], dinos.cleared[lane]
    held = dinos.action[lane]
    take_off, dt = -10 - frames.speed[lane] / 10, frames.dt[lane]
    top, bottom = frames.hazard_top[lane], frames.hazard_bottom[lane]
    hits_ducking = frames.hits_ducking[lane]

    # Keys go up first, then down. A held key repeats on the ground and never in the air.
    cuts = (held == JUMP) & (action != JUMP) & cleared
    v = select(cuts, at_least(v, CUT_VELOCITY), v)
    stands_up = (held == DUCK) & (action != DUCK)
    unit = select(stands_up & ducking, RUNNING_UNIT, unit)
    drops = (action == DUCK) & (held != DUCK) & airborne
    v = select(drops, 1.0, v)
    dropping = (dropping & ~stands_up) | drops
    ducking = (ducking & ~stands_up) | ((action == DUCK) & ~airborne)
    jumps = (action == JUMP) & ~airborne & ~ducking
    # On the ground no time passes, so nothing changes. The slow division need not wait for `jumps`.
    elapsed = select(jumps, dt / JUMPING_UNIT, select(airborne, dt / unit, 0.0))
    v, unit = select(jumps, take_off, v), select(jumps, JUMPING_UNIT, unit)
    airborne, cleared = airborne | jumps, cleared & ~jumps

    y += round_half_up(select(dropping, 3 * v, v) * elapsed)
    v += GRAVITY * elapsed
    cleared |= (y < CLEARED_Y) | dropping
    v = select(y < CEILING_Y, at_least(v, CUT_VELOCITY), v)
    lands = y > STANDING_Y
    y, v = select(lands, float(STANDING_Y), y), select(lands, 0.0, v)
    ducking = select(lands, dropping, ducking)
    airborne, dropping = airborne & ~lands, dropping & ~lands

    crashed = is_hit(y, ducking, top, bottom, hits_ducking)

    # A fast fall that arrives exactly on the ground ducks without having landed.
    touches = dropping & (y == STANDING_Y)
    dropping, ducking = dropping & ~touches, ducking | touches
    unit = select(touches, DUCKING_UNIT, unit)

    dinos.y[lane], dinos.v[lane], dinos.unit[lane] = y, v, unit
    dinos.airborne[lane], dinos.ducking[lane] = airborne, ducking
    dinos.dropping[lane], dinos.cleared[lane] = dropping, cleared
    dinos.action[lane] = action
    return crashed


@inlined
def observe(dinos: Record, lane: int, dt: float) -> None:
    """Call after `step`. It is no rule of the game, and is left out where only speed matters."""
    airborne, ducking = dinos.airborne[lane] != 0, dinos.ducking[lane] != 0
    dinos.jumps[lane] += airborne & (dinos.grounded[lane] > 0)
    dinos.frames_ducked[lane] += dinos.ducking[lane]
    dinos.frames_airborne[lane] += dinos.airborne[lane]
    dinos.grounded[lane] = select(airborne, 0.0, dinos.grounded[lane] + dt)
    dinos.stuck[lane] += select(airborne & ducking, dt, 0.0)


@inlined
def settle(dino: Record, steps: int, crashed: bool, frames: Record, lane: int) -> None:
    """Record the outcome of `steps` more frames, the last of which was `frames`."""
    dino.frames[0] += steps - crashed
    dino.crashed[0] = crashed
    dino.distance[0] = select(crashed, frames.ran_before[lane], frames.ran_after[lane])
    dino.speed[0] = frames.speed[lane]
    dino.killer[0] = frames.oldest[lane]
