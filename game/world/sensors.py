"""What a policy is told. A brain file names its sensors, so a name never changes its meaning.

A sensor is built in, and given by its name, or derived from others, and given as `name = formula`.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from brain.errors import InputError, check_choice, check_count
from brain.files import naming
from brain.formulas import Formula, bounded
from game.world.shapes import STANDING_Y

MAX_SENSORS = 32
MOST_DERIVED = 1e6  # the size at which a derived sensor's input is cut off


class Sensor(NamedTuple):
    """A policy's input is `(source[field] - zero) / scale`, plus any noise."""

    source: Literal["frame", "dino", "formula"]
    field: str
    zero: float
    scale: float
    label: str
    display: str  # a format for the measurement

    def show(self, reading: float) -> str:
        return self.display.format(reading * abs(self.scale))


_PIXELS, _PACE = "{:z.0f} px", "{:z.1f} px/frame"
SENSORS = {
    "distance": Sensor("frame", "distance", 0, 600, "distance", _PIXELS),
    "width": Sensor("frame", "width", 0, 75, "width", _PIXELS),
    "height": Sensor("frame", "height", 0, 50, "height", _PIXELS),
    "clearance": Sensor("frame", "clearance", 0, 50, "clearance", _PIXELS),
    "speed": Sensor("frame", "speed", 0, 13, "speed", _PACE),
    "altitude": Sensor("dino", "y", STANDING_Y, -100, "altitude", _PIXELS),
    "vertical_velocity": Sensor("dino", "v", 0, -10, "rising", _PACE),
    "time_to_contact": Sensor("frame", "time_to_contact", 0, 1, "contact in", "{:z.2f} s"),
    "next_distance": Sensor("frame", "next_distance", 0, 600, "2nd distance", _PIXELS),
    "next_width": Sensor("frame", "next_width", 0, 75, "2nd width", _PIXELS),
    "next_height": Sensor("frame", "next_height", 0, 50, "2nd height", _PIXELS),
    "next_clearance": Sensor("frame", "next_clearance", 0, 50, "2nd clearance", _PIXELS),
    "recent_jumps": Sensor("dino", "recent_jumps", 0, 1, "chose jump", "{:z.2f}"),
    "recent_ducks": Sensor("dino", "recent_ducks", 0, 1, "chose duck", "{:z.2f}"),
    "arrival": Sensor("frame", "arrival", 0, 1, "arrives in", "{:z.2f} s"),
    "next_arrival": Sensor("frame", "next_arrival", 0, 1, "2nd arrives", "{:z.2f} s"),
}
DEFAULT_SENSORS = ("distance", "width", "height", "clearance", "speed", "altitude")


def sense(
    sensors: tuple[str, ...], measure: Callable[[Sensor], Any], noise: Callable[[int], Any] | None
) -> list[Any]:
    """The input of each sensor. `noise(n)` is what the n-th of those `measured` gains.

    The values may be numbers, arrays or traced values, so all code that senses comes from here.
    """
    inputs, by_name = [], dict[str, Any]()
    for number, name in enumerate(measured(sensors)):
        sensor = SENSORS[name]
        value = (measure(sensor) - sensor.zero) * (1 / sensor.scale)
        inputs.append(value + noise(number) if noise else value)
        by_name.setdefault(name, inputs[-1])
    for name, formula in _formulas(sensors).items():
        by_name[name] = bounded(formula(by_name), MOST_DERIVED)
    listed = iter(inputs)
    return [next(listed) if each in SENSORS else by_name[name_of(each)] for each in sensors]


@lru_cache
def measured(sensors: tuple[str, ...]) -> tuple[str, ...]:
    """The built-in sensors among these, and then those that only their formulas read."""
    read = [name for formula in _formulas(sensors).values() for name in formula.names]
    listed = [name for name in sensors if name in SENSORS]
    return *listed, *(name for name in dict.fromkeys(read) if name in SENSORS.keys() - listed)


def name_of(sensor: str) -> str:
    return sensor.partition("=")[0].strip()


def definition(sensor: str) -> Sensor:
    """How any sensor is labelled and shown."""
    return SENSORS.get(sensor) or Sensor("formula", sensor, 0, 1, name_of(sensor), "{:z.2f}")


def check_sensors(sensors: tuple[str, ...]) -> None:
    check_count("the number of sensors", len(sensors), 1, MAX_SENSORS)
    for name in sensors:
        if "=" not in name:
            check_choice("sensor", name, SENSORS)
    check_count("the number of sensors read", len(measured(sensors)), 1, MAX_SENSORS)


def sensors_named(names: str | Sequence[str], derive: str | Sequence[str] = ()) -> tuple[str, ...]:
    """From a list, or from text with commas. `default` stands for the six default sensors."""
    sensors: list[str] = []
    for item in map(str, names if isinstance(names, list | tuple) else [names]):
        if "=" in item:
            sensors += derived_sensors(item)
        else:
            for word in item.lower().replace("-", "_").replace(",", " ").split():
                sensors += DEFAULT_SENSORS if word == "default" else [word]
    sensors += derived_sensors(derive)
    check_sensors(tuple(sensors))
    return tuple(sensors)


def derived_sensors(texts: str | Sequence[str]) -> tuple[str, ...]:
    """One `name = formula` or a list of them, with letter case and spaces made regular."""
    tidy = []
    for text in map(str, texts if isinstance(texts, list | tuple) else [texts]):
        if not (
            parts := re.fullmatch(r"([a-z_]\w*) ?= ?([^=].*)", " ".join(text.lower().split()), re.A)
        ):
            raise InputError(
                f"write a derived sensor as in 'gap = next_distance - distance', not {text!r:.80}"
            )
        tidy.append(f"{parts[1]} = {parts[2]}")
    return tuple(tidy)


@lru_cache
def _formulas(sensors: tuple[str, ...]) -> dict[str, Formula]:
    """Each may read the built-in sensors and the derived ones before it."""
    formulas: dict[str, Formula] = {}
    for sensor in sensors:
        name, (_, is_derived, text) = name_of(sensor), sensor.partition("=")
        if is_derived:
            with naming(f"the sensor {name:.40}"):
                if name in (*SENSORS, *formulas, "default"):
                    raise InputError("that name is taken")
                formulas[name] = Formula(text, [*SENSORS, *formulas])
    return formulas
