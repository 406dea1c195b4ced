"""A brain that plays the game: a network, the sensors that feed it, and where it came from."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from brain.errors import InputError, check_finite
from brain.network import Network
from game.arena.anatomy import Anatomy
from game.arena.files import brain_file
from game.arena.players import Player
from game.world.rules import CHROME, RULES_VERSION, Rules
from game.world.sensors import DEFAULT_SENSORS


class _Metadata(msgspec.Struct):
    """A network saved without any is taken to read the default sensors."""

    sensors: tuple[str, ...] = DEFAULT_SENSORS
    rules_version: int = RULES_VERSION
    rules: Rules = CHROME
    origin: dict[str, Any] = {}


@dataclass(frozen=True, eq=False)
class Brain(Player):
    anatomy: Anatomy
    weights: NDArray[np.float32]
    origin: dict[str, Any] = field(default_factory=dict)
    rules: Rules = CHROME

    def network(self) -> Network:
        network = self.anatomy.network().set_weights(self.weights)
        metadata = _Metadata(self.anatomy.sensors, RULES_VERSION, self.rules, self.origin)
        network.metadata = msgspec.to_builtins(metadata)
        return network

    def save(self, path: Path) -> None:
        self.network().save(path)

    @classmethod
    def load(cls, path: Path | None) -> Self:
        """From a brain file, from a run folder, or with no path the bundled champion."""
        file = brain_file(path)
        network = Network.load(file)
        try:
            metadata = msgspec.convert(network.metadata, _Metadata)
            inputs, *hidden, outputs = network.sizes
            if (inputs, outputs) != (len(metadata.sensors), 3):
                raise InputError(
                    f"it has {inputs} inputs and {outputs} outputs, "
                    f"not {len(metadata.sensors)} sensors and 3 actions"
                )
            if metadata.rules_version > RULES_VERSION:
                raise InputError("it was made for newer rules: upgrade dinoevo")
            activations = network.activation, network.output_activation
            anatomy = Anatomy(metadata.sensors, tuple(hidden), *activations)
            weights = check_finite("its weights", network.get_weights(), np.float32)
        except (InputError, msgspec.ValidationError) as error:
            raise InputError(f"{file} is not a dino's brain: {error}") from None
        return cls(anatomy, weights, metadata.origin, metadata.rules)
