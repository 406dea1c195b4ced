"""From the state of the world to a player's inputs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.world.course import FRAME, look
from game.world.dino import DINO
from game.world.draws import NOISE_DRAWS, seeded_bell
from game.world.lanes import Record, rule
from game.world.sensors import SENSORS
from game.world.shapes import DINO_WIDTH, FIELD_WIDTH, FLOOR

Gauges = NDArray[np.float64]

_FURTHER = ("time_to_contact", "next_")
_MOST_SENSORS = len(SENSORS)


def looks_further(sensors: tuple[str, ...]) -> bool:
    """Whether they read more of a frame than `unfold` fills in."""
    return any(name.startswith(_FURTHER) for name in sensors)


@rule
def look_further(courses: Record, frames: Record) -> None:
    """Fill in all that a dino sees before the coming frame, in every lane."""
    for lane in range(len(courses.speed)):
        look(courses, frames, lane)
        frames.time_to_contact[lane] = time_to_contact(frames.distance[lane], frames.speed[lane])
        distance, width, height, y = float(FIELD_WIDTH), 0.0, 0.0, float(FLOOR)
        for slot in range(len(courses.x) - 1, 0, -1):
            its_x, its_width = courses.x[slot, lane], courses.width[slot, lane]
            its_height, its_y = courses.height[slot, lane], courses.y[slot, lane]
            if courses.x[slot - 1, lane] + courses.width[slot - 1, lane] > courses.dino_x[lane]:
                distance, width = its_x - courses.dino_x[lane], its_width
                height, y = its_height, its_y
        frames.next_distance[lane], frames.next_width[lane] = distance, width
        frames.next_height[lane], frames.next_clearance[lane] = height, FLOOR - y - height


@rule
def time_to_contact(distance: Any, speed: Any) -> Any:
    """Seconds of standard frames until the obstacle reaches the dino's nose."""
    return (distance - DINO_WIDTH) / (60 * speed)


@rule
def blur(courses: Record, frames: Record, sensors: int) -> None:
    """Draw the coming frame's noise. It belongs to the course, so every dino gets the same."""
    for sensor in range(sensors):
        for lane in range(len(courses.speed)):
            draw = NOISE_DRAWS + courses.frame[lane] * _MOST_SENSORS + sensor
            frames.noise[sensor, lane] = courses.noise[lane] * seeded_bell(courses.seed[lane], draw)


def gauges(names: tuple[str, ...]) -> Gauges:
    """The sensors as numbers for `reading`: whether of the dino, which word, zero, and gain."""
    rows = []
    for sensor in (SENSORS[name] for name in names):
        fields: Any = (DINO if sensor.source == "dino" else FRAME).fields
        word = fields[sensor.field][1] // 8
        rows.append((sensor.source == "dino", word, sensor.zero, 1 / sensor.scale))
    return np.array(rows, np.float64)


@rule
def reading(
    gauges: Gauges, sensor: int, frames: Record, column: int, dinos: Record, lane: int
) -> float:
    word = np.uint64(gauges[sensor, 1])
    raw = dinos.doubles[word, lane] if gauges[sensor, 0] else frames.doubles[word, column]
    return float((raw - gauges[sensor, 2]) * gauges[sensor, 3] + frames.noise[sensor, column])
