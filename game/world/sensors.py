"""What a policy is told. A brain file names its sensors, so a name never changes its meaning."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from brain.errors import check_choice, check_count
from game.world.shapes import STANDING_Y

MAX_SENSORS = 32


class Sensor(NamedTuple):
    """A policy's input is `(source[field] - zero) / scale`, plus any noise."""

    source: Literal["frame", "dino"]
    field: str
    zero: float
    scale: float
    label: str
    display: str  # a format for the measurement

    def show(self, reading: float) -> str:
        return self.display.format(reading * abs(self.scale) + 0.0)


_PIXELS, _PACE = "{:.0f} px", "{:.1f} px/frame"
SENSORS = {
    "distance": Sensor("frame", "distance", 0, 600, "distance", _PIXELS),
    "width": Sensor("frame", "width", 0, 75, "width", _PIXELS),
    "height": Sensor("frame", "height", 0, 50, "height", _PIXELS),
    "clearance": Sensor("frame", "clearance", 0, 50, "clearance", _PIXELS),
    "speed": Sensor("frame", "speed", 0, 13, "speed", _PACE),
    "altitude": Sensor("dino", "y", STANDING_Y, -100, "altitude", _PIXELS),
    "vertical_velocity": Sensor("dino", "v", 0, -10, "rising", _PACE),
    "time_to_contact": Sensor("frame", "time_to_contact", 0, 1, "contact in", "{:.2f} s"),
    "next_distance": Sensor("frame", "next_distance", 0, 600, "2nd distance", _PIXELS),
    "next_width": Sensor("frame", "next_width", 0, 75, "2nd width", _PIXELS),
    "next_height": Sensor("frame", "next_height", 0, 50, "2nd height", _PIXELS),
    "next_clearance": Sensor("frame", "next_clearance", 0, 50, "2nd clearance", _PIXELS),
}
DEFAULT_SENSORS = ("distance", "width", "height", "clearance", "speed", "altitude")


def sense(
    names: Sequence[str], measure: Callable[[Sensor], Any], noise: Callable[[int], Any] | None
) -> list[Any]:
    """The input of each sensor. `noise(n)` is what the n-th of them gains in this frame.

    The values may be numbers, arrays or traced values, so all code that senses comes from here.
    """
    sensors = [SENSORS[name] for name in names]
    inputs = [(measure(sensor) - sensor.zero) * (1 / sensor.scale) for sensor in sensors]
    return [value + noise(n) for n, value in enumerate(inputs)] if noise else inputs


def definition(sensor: str) -> Sensor:
    return SENSORS[sensor]


def check_sensors(names: tuple[str, ...]) -> None:
    check_count("the number of sensors", len(names), 1, MAX_SENSORS)
    for name in names:
        check_choice("sensor", name, SENSORS)


def sensors_named(names: str | Sequence[str]) -> tuple[str, ...]:
    """From a list, or from text with commas. `default` stands for the six default sensors."""
    text = ",".join(map(str, names)) if isinstance(names, list | tuple) else str(names)
    words = text.lower().replace("-", "_").replace(",", " ").split()
    sensors = tuple(s for word in words for s in (DEFAULT_SENSORS if word == "default" else [word]))
    check_sensors(sensors)
    return sensors
