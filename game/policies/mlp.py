"""The multilayer perceptron: layers of units, each of which reads all of the layer before."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from operator import le
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from brain.activations import ACTIVATIONS, ELEMENTWISE
from brain.errors import InputError, check_choice, check_count, check_finite
from brain.evolution.mutation import Mutation
from brain.files import document_bytes, naming
from brain.javascript import to_javascript
from brain.network import Network
from brain.tracing import trace_layer
from game.engine.block import Memory
from game.engine.inputs import Inputs
from game.engine.kernel import Weights
from game.engine.lanes_code import LanesCode, first_largest
from game.engine.vector import Vector
from game.limits import MAX_HIDDEN_LAYERS, MAX_LAYER_UNITS
from game.policies.interface import EvolvableSpec, Policy, Wiring, choosing_javascript
from game.policies.metadata import Metadata
from game.policies.mlp_code import LayerCode
from game.world.challenges import changed_rules
from game.world.rules import CHROME, Rules
from game.world.sensors import DEFAULT_SENSORS, check_sensors, sensors_named


@dataclass(frozen=True)
class MlpSpec(EvolvableSpec):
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
    def activations(self) -> tuple[str, ...]:
        return *[self.activation] * len(self.hidden), self.output_activation

    @cached_property
    def parameter_count(self) -> int:
        return sum(units * (inputs + 1) for inputs, units in pairwise(self.sizes))

    def network(self) -> Network:
        return Network(self.sizes, self.activation, self.output_activation)

    def policy(self, weights: Weights, origin: dict[str, Any], rules: Rules) -> "Brain":
        return Brain.of(self, weights, origin, rules)

    def settings(self) -> dict[str, Any]:
        return {"hidden": self.hidden, "activation": self.activation}

    def adopt(self, start: Policy, rng: np.random.Generator) -> Weights:
        """New units get random weights in, and nothing reads them or the new sensors yet."""
        if not isinstance(start, Brain):
            raise InputError(f"a run of this strategy cannot start from a {start.kind}")
        self._check_extends(start.spec)
        if start.sensors == self.sensors:
            sources = list(range(len(self.sensors)))
        else:
            sources = [self.sensors.index(sensor) for sensor in start.sensors]
        layers = []
        for (old, old_biases), (new, biases) in zip(
            start.network.layers(), Network(self.sizes, rng=rng).layers(), strict=True
        ):
            new[: len(old)], biases[: len(old)] = 0, old_biases
            np.add.at(new[: len(old)].T, sources, old.T)
            layers.append(np.column_stack([new, biases]).ravel())
            sources = list(range(len(old)))
        return np.concatenate(layers).astype(np.float32)

    def random_weights(self, count: int, init: str, rng: np.random.Generator) -> Weights:
        return Network(self.sizes, init=init, rng=0).random_weights(count, rng).astype(np.float32)

    def mutated(self, rows: Weights, mutation: Mutation, rng: np.random.Generator) -> Weights:
        return mutation(rows, rng)

    def input_weights(self, rows: Weights) -> Weights:
        stride, units = self.sizes[0] + 1, self.sizes[1]
        return rows[..., : units * stride].reshape(*rows.shape[:-1], units, stride)

    def _check_extends(self, old: "MlpSpec") -> None:
        fits = len(old.hidden) == len(self.hidden) and all(map(le, old.hidden, self.hidden))
        for name, is_kept in {
            "sensors": set(old.sensors) <= set(self.sensors),
            "hidden": old.hidden == self.hidden or (fits and self.activation != "softmax"),
            "activation": old.activation == self.activation or not old.hidden,
            "output_activation": old.output_activation in (self.output_activation, "softmax"),
        }.items():
            if not is_kept:
                raise InputError(
                    f"the brain to start from has {name} {getattr(old, name)}, but the run "
                    f"{getattr(self, name)}; a run can only add sensors and widen layers"
                )

    def decide(self, lanes: LanesCode) -> Vector:
        values: Any = lanes.inputs
        first = 0
        for (inputs, units), activation in zip(pairwise(self.sizes), self.activations, strict=True):
            values = LayerCode(lanes, values, inputs, first).outputs(units, activation)
            first += units * (inputs + 1)
        return first_largest(values)


class Brain(Policy):
    """A network with an input for each sensor and three outputs, and the game that it plays.

    What is left out comes from the network's metadata: by default, the standard game's.
    """

    kind = "brain"

    spec: MlpSpec

    def __init__(
        self,
        network: Network,
        sensors: str | Sequence[str] | None = None,
        derive: str | Sequence[str] = (),
        **game: Any,
    ) -> None:
        if not isinstance(network, Network):
            raise InputError(f"a brain is made from a brain.Network, not {network!r:.60}")
        metadata, (inputs, *hidden, outputs) = Metadata.read(network.metadata), network.sizes
        metadata.sensors = sensors_named(metadata.sensors if sensors is None else sensors, derive)
        metadata.check_fits(inputs, outputs)
        spec = MlpSpec(
            metadata.sensors, tuple(hidden), network.activation, network.output_activation
        )
        weights = check_finite("its weights", network.get_weights(), np.float32)
        super().__init__(spec, weights, metadata.origin, changed_rules(metadata.rules, game))

    @classmethod
    def of(
        cls,
        spec: MlpSpec,
        weights: Weights,
        origin: dict[str, Any] | None = None,
        rules: Rules = CHROME,
    ) -> Self:
        brain = object.__new__(cls)  # the constructor is the users', and takes a network
        Policy.__init__(brain, spec, weights, origin or {}, rules)
        return brain

    def with_rules(self, rules: Rules) -> Self:
        return self.of(self.spec, self.weights, self.origin, rules)

    @cached_property
    def network(self) -> Network:
        """In float64, for explaining and storing it. Every action comes from the kernel."""
        network = self.spec.network().set_weights(self.weights)
        network.metadata = Metadata.of(self)
        return network

    @cached_property
    def wiring(self) -> Wiring:
        sizes = self.spec.sizes
        units = [np.arange(*span) for span in pairwise(accumulate(sizes, initial=0))]
        weights = np.concatenate([matrix.ravel() for matrix, _ in self.network.layers()])
        return Wiring(
            sizes,
            np.concatenate([np.tile(before, len(after)) for before, after in pairwise(units)]),
            np.concatenate([after.repeat(len(before)) for before, after in pairwise(units)]),
            weights,
            np.concatenate(units),
            np.zeros(len(weights), bool),
        )

    def activations(self, inputs: Inputs, memory: Memory) -> NDArray[np.float64]:
        """In NumPy: compiling `Network.inspect` would hold up the first picture."""
        values: list[Any] = [inputs]
        layers = zip(self.network.layers(), self.spec.activations, strict=True)
        with np.errstate(all="ignore"):
            for (matrix, biases), name in layers:
                sums = matrix @ values[-1] + biases
                is_whole = name in ELEMENTWISE
                values.append(np.ravel(trace_layer(name, [sums] if is_whole else [*sums])))
        return check_finite("the network's values", np.concatenate(values))

    def with_links(self, weights: NDArray[np.float64]) -> Policy:
        is_link = [np.tile(np.arange(ins + 1) < ins, n) for ins, n in pairwise(self.spec.sizes)]
        row = self.weights.copy()
        row[np.concatenate(is_link)] = weights
        return self.with_weights(row)

    def encode(self) -> bytes:
        return document_bytes(self.network.to_document())

    @classmethod
    def read(cls, path: Path) -> Self:
        network = Network.load(path)
        with naming(f"{path} is not a dino's brain"):
            return cls(network)

    @classmethod
    def describe(cls, path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
        network = Network.load(path)  # which need not be a dino's
        facts = {
            "sizes": list(network.sizes),
            "parameters": network.parameter_count,
            "activation": network.activation,
            "output_activation": network.output_activation,
        }
        return facts, network.metadata

    def javascript(self) -> str:
        return choosing_javascript(to_javascript(self.network))

    def onnx(self) -> bytes:
        from brain.onnx import to_onnx

        return bytes(to_onnx(self.network).SerializeToString())
