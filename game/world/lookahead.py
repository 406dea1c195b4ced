"""The parts of a frame that only some sensors and games need: times, the second obstacle, noise."""

from typing import Any

from brain.compiling import inlined
from game.world.clocks import STANDARD_DT
from game.world.draws import NOISE_DRAWS, seeded_bell
from game.world.lanes import Record, at_least, select
from game.world.shapes import DINO_WIDTH, FIELD_WIDTH, FLOOR
from game.world.unfolding import look, pixels_moved

FURTHER_FIELDS = {"time_to_contact", "arrival"} | {
    f"next_{name}" for name in ("distance", "width", "height", "clearance", "arrival")
}
PACE_MS = 150
LEAST_PACE = 0.06  # on a very fast screen a slow obstacle stands still

# Stored brains keep their results only if these never change: each dozen inputs share a range.
_INPUTS_A_RANGE, _RANGE = 12, 2**56


@inlined
def look_further(courses: Record, frames: Record) -> None:
    """Fill in all that a dino sees before the coming frame, in every lane."""
    for lane in range(len(courses.speed)):
        look(courses, frames, lane)
        frames.time_to_contact[lane] = time_to_contact(frames.distance[lane], frames.speed[lane])
        distance, width, height, y = float(FIELD_WIDTH), 0.0, 0.0, float(FLOOR)
        for slot in range(len(courses.x) - 1, 0, -1):
            dino_x = courses.dino_x[lane]
            follows = courses.x[slot - 1, lane] + courses.width[slot - 1, lane] > dino_x
            distance = select(follows, courses.x[slot, lane] - dino_x, distance)
            width = select(follows, courses.width[slot, lane], width)
            height = select(follows, courses.height[slot, lane], height)
            y = select(follows, courses.y[slot, lane], y)
        frames.next_distance[lane], frames.next_width[lane] = distance, width
        frames.next_height[lane], frames.next_clearance[lane] = height, FLOOR - y - height
        pace = next_pace = courses.speed[lane] / STANDARD_DT
        for slot in range(len(courses.x) - 1, -1, -1):
            is_ahead = courses.x[slot, lane] + courses.width[slot, lane] > courses.dino_x[lane]
            next_pace = select(is_ahead, pace, next_pace)
            pace = select(is_ahead, courses.pace[slot, lane], pace)
        frames.pace[lane] = pace = at_least(pace, LEAST_PACE)
        frames.arrival[lane] = arrival(frames.distance[lane], frames.width[lane], pace)
        frames.next_arrival[lane] = arrival(distance, width, at_least(next_pace, LEAST_PACE))


@inlined
def note_paces(courses: Record) -> None:
    """Before the coming frame is unfolded, add it to each obstacle's leaky average.

    The game's speed does not tell the pace: birds drift, and each screen loses other fractions.
    """
    for lane in range(len(courses.speed)):
        dt = courses.dt[lane]
        weight = 1 / (PACE_MS + dt)
        for slot in range(len(courses.x)):
            moved = pixels_moved(courses.speed[lane] + courses.drift[slot, lane], dt)
            courses.pace[slot, lane] = (courses.pace[slot, lane] * PACE_MS + moved) * weight


@inlined
def arrival(distance: Any, width: Any, pace: Any) -> Any:
    """Seconds until the middle of an obstacle is level with the middle of the dino."""
    return (distance + (width - DINO_WIDTH) * 0.5) / (1000 * pace)


@inlined
def time_to_contact(distance: Any, speed: Any) -> Any:
    """Seconds of standard frames until the obstacle reaches the dino's nose."""
    return (distance - DINO_WIDTH) / (60 * speed)


@inlined
def draw_noise(courses: Record, frames: Record, inputs: int) -> None:
    """Draw the coming frame's noise. It belongs to the course, so every dino gets the same."""
    for number in range(inputs):
        first = NOISE_DRAWS + number // _INPUTS_A_RANGE * _RANGE + number % _INPUTS_A_RANGE
        for lane in range(len(courses.speed)):
            draw = first + courses.frame[lane] * _INPUTS_A_RANGE
            frames.noise[number, lane] = courses.noise[lane] * seeded_bell(courses.seed[lane], draw)
