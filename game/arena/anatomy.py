"""All that the kernel needs to know of a brain, apart from its weights."""

from collections.abc import Sequence
from itertools import pairwise

import msgspec

from brain.activations import ACTIVATIONS
from brain.errors import check_choice, check_count
from brain.network import Network
from game.arena.limits import MAX_HIDDEN_LAYERS, MAX_LAYER_UNITS
from game.world.sensors import DEFAULT_SENSORS, SENSORS


def check_sensors(names: tuple[str, ...]) -> None:
    check_count("the number of sensors", len(names), 1, len(SENSORS))
    for name in names:
        check_choice("sensor", name, SENSORS)


def sensors_named(names: str | Sequence[str]) -> tuple[str, ...]:
    """From a list, or from text with commas. `default` stands for the six default sensors."""
    text = ",".join(map(str, names)) if isinstance(names, list | tuple) else str(names)
    words = text.lower().replace("-", "_").replace(",", " ").split()
    sensors = tuple(s for word in words for s in (DEFAULT_SENSORS if word == "default" else [word]))
    check_sensors(sensors)
    return sensors


class Anatomy(msgspec.Struct, frozen=True):
    sensors: tuple[str, ...] = DEFAULT_SENSORS
    hidden: tuple[int, ...] = (8, 8)
    activation: str = "leaky_relu"
    output_activation: str = "linear"

    def __post_init__(self) -> None:
        check_sensors(self.sensors)
        check_count("the number of hidden layers", len(self.hidden), 0, MAX_HIDDEN_LAYERS)
        for units in self.hidden:
            check_count("a hidden layer's size", units, 1, MAX_LAYER_UNITS)
        for name in (self.activation, self.output_activation):
            check_choice("activation", name, ACTIVATIONS)

    @property
    def sizes(self) -> tuple[int, ...]:
        return (len(self.sensors), *self.hidden, 3)

    @property
    def parameter_count(self) -> int:
        return sum(units * (inputs + 1) for inputs, units in pairwise(self.sizes))

    def network(self) -> Network:
        return Network(self.sizes, self.activation, self.output_activation)


DEFAULT_ANATOMY = Anatomy()
