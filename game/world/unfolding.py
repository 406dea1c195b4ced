"""How a course unfolds. Nothing here depends on the player, so a population can share it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from brain.compiling import inlined
from game.world.clocks import STANDARD_DT
from game.world.collision import contact, hazard
from game.world.draws import seeded_draw
from game.world.lanes import Record, cast, layout, round_half_up, select
from game.world.sensors import MAX_SENSORS
from game.world.shapes import BIRD, FIELD_WIDTH, FLOOR, LARGE_CACTUS, SHAPES

Tape = NDArray[np.float64]

SLOTS = 4  # the gaps allow no more obstacles on the field at once
NEWEST = SLOTS - 1
CALM_MS = 3000
NIGHT_SCORE, NIGHT_MS = 700, 12_000
LARGE_GROUP_SPEED = 7
BIRD_DRIFT = 0.8

COURSE = layout(
    seed="u8",
    drawn="i8",
    dino_x="f8",
    # Frame durations loop through `tape[tape_start:tape_end]`.
    tape_start="u8",
    tape_end="u8",
    tape_at="u8",
    dt="f8",  # of the coming frame: `tape[tape_at]`
    top_speed="f8",
    acceleration="f8",
    gap_coefficient="f8",
    gap_share="f8",  # of the range from which a gap is drawn, counted from the least; 1 in a game
    bird_speed="f8",
    lag="f8",  # the reaction time, in frames
    lag_jitter="f8",
    noise="f8",
    frame="i8",
    clock="f8",
    speed="f8",
    distance="f8",
    # For the eye, and so kept only by a course that unfolds by itself.
    night="f8",  # ms since nightfall; 0 by day
    ground="f8",  # pixels that it has scrolled
    gap="f8",  # behind the newest obstacle
    # The last obstacles, oldest first. One with `x + width <= 0` has left the field.
    figure=f"{SLOTS}f8",  # an index into SHAPES, or -1
    x=f"{SLOTS}f8",
    y=f"{SLOTS}f8",
    width=f"{SLOTS}f8",
    height=f"{SLOTS}f8",
    drift=f"{SLOTS}f8",
    pace=f"{SLOTS}f8",  # pixels a ms, as it has lately moved; kept only if a sensor needs it
)

# All that a dino needs to know of one frame.
FRAME = layout(
    dt="f8",
    speed="f8",
    # The obstacle ahead, as seen before the frame.
    distance="f8",
    width="f8",
    height="f8",
    clearance="f8",
    # The oldest obstacle after it has moved, and where it hits a dino.
    oldest="f8",
    contact="u8",
    hazard_top="f8",
    hazard_bottom="f8",
    hits_ducking="f8",
    ran_before="f8",
    ran_after="f8",
    # Filled in only where they are needed, by `lookahead` and `reaction`.
    time_to_contact="f8",
    pace="f8",
    arrival="f8",
    next_arrival="f8",
    next_distance="f8",
    next_width="f8",
    next_height="f8",
    next_clearance="f8",
    lag="u8",
    noise=f"{MAX_SENSORS}f8",
)

_Y, _WIDTH, _HEIGHT = np.array([(s.y, s.width, s.height) for s in SHAPES], np.float64).T.copy()


@inlined
def unfold(courses: Record, frames: Record, tape: Tape, draws: Tape) -> None:
    """Advance every lane of `courses` by one frame, and describe that frame in `frames`."""
    lanes, due = len(courses.speed), 0
    scroll(courses, frames, tape, lanes == 1)
    for lane in range(lanes):
        due |= int(is_due(courses, lane)) << lane
    for lane in range(lanes if due else 0):
        if due >> lane & 1:
            spawn(courses, lane, frames.speed[lane], draws)


@inlined
def scroll(courses: Record, frames: Record, tape: Tape, for_the_eye: bool) -> None:
    """The part of `unfold` that can be traced. Look-ups would keep a loop from vectorising."""
    for lane in range(len(courses.speed)):
        look(courses, frames, lane)
        _move(courses, frames, lane)
        _progress(courses, frames, lane)
    for lane in range(len(courses.speed)):
        top, bottom, hits_ducking = hazard(frames.contact[lane])
        frames.hazard_top[lane], frames.hazard_bottom[lane] = top, bottom
        frames.hits_ducking[lane] = hits_ducking
        courses.dt[lane] = tape[courses.tape_at[lane]]
    if for_the_eye:
        courses.night[0] = night_timer(courses.night[0], frames.ran_after[0], frames.dt[0])
        courses.ground[0] += pixels_moved(frames.speed[0], frames.dt[0])


@inlined
def is_due(courses: Record, lane: int) -> Any:
    """Whether it is time for a new obstacle."""
    right = courses.x[NEWEST, lane] + courses.width[NEWEST, lane]
    has_room = (right <= 0) | (right + courses.gap[lane] < FIELD_WIDTH)
    return has_room & (courses.clock[lane] > CALM_MS)


@inlined
def look(courses: Record, frames: Record, lane: int) -> None:
    """Describe the nearest obstacle whose right edge is beyond the dino's x."""
    dino_x = courses.dino_x[lane]
    distance, width, height, y = float(FIELD_WIDTH), 0.0, 0.0, float(FLOOR)
    for slot in range(NEWEST, -1, -1):
        offset, its_width = courses.x[slot, lane] - dino_x, courses.width[slot, lane]
        is_ahead = offset + its_width > 0
        distance, width = select(is_ahead, offset, distance), select(is_ahead, its_width, width)
        height = select(is_ahead, courses.height[slot, lane], height)
        y = select(is_ahead, courses.y[slot, lane], y)
    frames.distance[lane], frames.width[lane], frames.height[lane] = distance, width, height
    frames.clearance[lane] = FLOOR - y - height
    frames.speed[lane] = courses.speed[lane]


@inlined
def pixels_moved(speed: Any, dt: float) -> Any:
    """Fractions of a pixel are lost, which is why the game differs between screens."""
    return np.floor(speed * 60 / 1000 * dt)


@inlined
def _move(courses: Record, frames: Record, lane: int) -> None:
    speed, dt = courses.speed[lane], courses.dt[lane]
    oldest, oldest_x = 0.0, np.inf
    for slot in range(NEWEST, -1, -1):
        x = courses.x[slot, lane] - pixels_moved(speed + courses.drift[slot, lane], dt)
        courses.x[slot, lane] = x
        is_on_field = x + courses.width[slot, lane] > 0
        oldest = select(is_on_field, courses.figure[slot, lane], oldest)
        oldest_x = select(is_on_field, x, oldest_x)
    frames.oldest[lane] = oldest
    frames.contact[lane] = contact(oldest, oldest_x - courses.dino_x[lane])


@inlined
def _progress(courses: Record, frames: Record, lane: int) -> None:
    speed, dt, before = courses.speed[lane], courses.dt[lane], courses.distance[lane]
    faster = speed + courses.acceleration[lane]
    after = before + speed * dt / STANDARD_DT
    frames.ran_before[lane], frames.ran_after[lane] = before, after
    frames.dt[lane] = dt
    at = courses.tape_at[lane] + np.uint64(1)
    courses.tape_at[lane] = select(at < courses.tape_end[lane], at, courses.tape_start[lane])
    courses.frame[lane] += 1
    courses.clock[lane] += dt
    courses.distance[lane] = after
    courses.speed[lane] = select(speed < courses.top_speed[lane], faster, speed)


@inlined
def score(distance: Any) -> Any:
    """The score for one distance, or for an array of them."""
    return round_half_up(np.ceil(distance) * 0.025)


@inlined
def night_timer(timer: float, distance: float, dt: float) -> float:
    points = score(distance)
    falls = (points > 0) & (cast(points, np.int64) % NIGHT_SCORE == 0)
    return select((timer <= NIGHT_MS) & ((timer > 0) | falls), timer + dt, 0.0)


@inlined
def _draw(courses: Record, lane: int, draws: Tape) -> float:
    """The next of the given `draws`; beyond those, the seed's own."""
    index = courses.drawn[lane]
    courses.drawn[lane] = index + 1
    return float(draws[index]) if index < len(draws) else seeded_draw(courses.seed[lane], index)


@inlined
def spawn(courses: Record, lane: int, speed: float, draws: Tape) -> None:
    """Add an obstacle, after a frame that was played at this `speed`."""
    last, before_last = courses.figure[NEWEST, lane], courses.figure[NEWEST - 1, lane]
    while True:
        kind = int(_draw(courses, lane, draws) * 3)
        too_slow = (kind == BIRD) & (speed < courses.bird_speed[lane])
        third_in_a_row = (np.floor(last / 3) == kind) & (np.floor(before_last / 3) == kind)
        if not (too_slow | third_in_a_row):
            break
    variant, drift = int(_draw(courses, lane, draws) * 3), 0.0
    if kind == BIRD:
        variant = int(_draw(courses, lane, draws) * 3)
        drift = BIRD_DRIFT if _draw(courses, lane, draws) > 0.5 else -BIRD_DRIFT
    elif (kind == LARGE_CACTUS) & (speed < LARGE_GROUP_SPEED):
        variant = 0
    figure = 3 * kind + variant

    base_gap = 150 if kind == BIRD else 120
    least = round_half_up(_WIDTH[figure] * speed + base_gap * courses.gap_coefficient[lane])
    choices = (round_half_up(1.5 * least) - least + 1) * courses.gap_share[lane]
    courses.gap[lane] = least + np.floor(_draw(courses, lane, draws) * choices)

    _push(courses.figure, lane, 1.0 * figure)
    _push(courses.x, lane, FIELD_WIDTH + _WIDTH[3 * kind])
    _push(courses.y, lane, _Y[figure])
    _push(courses.width, lane, _WIDTH[figure])
    _push(courses.height, lane, _HEIGHT[figure])
    _push(courses.drift, lane, drift)
    _push(courses.pace, lane, courses.speed[lane] / STANDARD_DT)


@inlined
def _push(slots: NDArray[np.float64], lane: int, value: float) -> None:
    for slot in range(NEWEST):
        slots[slot, lane] = slots[slot + 1, lane]
    slots[NEWEST, lane] = value
