"""All that the kernel needs to know of a brain, apart from its weights."""

from itertools import pairwise

import msgspec

from brain.activations import ACTIVATIONS
from brain.errors import check_choice, check_count
from brain.network import Network
from game.arena.limits import MAX_HIDDEN_LAYERS, MAX_LAYER_UNITS
from game.world.sensors import DEFAULT_SENSORS, SENSORS


class Anatomy(msgspec.Struct, frozen=True):
    sensors: tuple[str, ...] = DEFAULT_SENSORS
    hidden: tuple[int, ...] = (8, 8)
    activation: str = "leaky_relu"
    output_activation: str = "linear"

    def __post_init__(self) -> None:
        check_count("the number of sensors", len(self.sensors), 1, len(SENSORS))
        for name in self.sensors:
            check_choice("sensor", name, SENSORS)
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
