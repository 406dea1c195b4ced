"""The multilayer perceptron: layers of units, each of which reads all of the layer before."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from brain.activations import ACTIVATIONS, ELEMENTWISE
from brain.errors import check_choice, check_count, check_finite
from brain.files import document_bytes, naming
from brain.javascript import to_javascript
from brain.network import Network
from brain.tracing import trace_layer
from game.engine.block import Memory
from game.engine.inputs import Inputs
from game.engine.lanes_code import LanesCode, Rows, first_largest
from game.engine.spec import Spec
from game.engine.vector import Index, Vector
from game.limits import MAX_HIDDEN_LAYERS, MAX_LAYER_UNITS
from game.policies.interface import Policy, Wiring, choosing_javascript
from game.policies.metadata import Metadata
from game.world.sensors import DEFAULT_SENSORS, check_sensors

MOST_WRITTEN_OUT = 12  # units: a layer of more would not stay in registers, and is a loop
TOGETHER = 8  # units of such a loop, so that no sum waits for its last addition


@dataclass(frozen=True)
class MlpSpec(Spec):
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

    @cached_property
    def parameter_count(self) -> int:
        return sum(units * (inputs + 1) for inputs, units in pairwise(self.sizes))

    def network(self) -> Network:
        return Network(self.sizes, self.activation, self.output_activation)

    def decide(self, lanes: LanesCode) -> Vector:
        values: Any = lanes.inputs
        activations, first = [self.activation] * len(self.hidden) + [self.output_activation], 0
        for (inputs, units), activation in zip(pairwise(self.sizes), activations, strict=True):
            values = _Layer(lanes, values, inputs, first).outputs(units, activation)
            first += units * (inputs + 1)
        return first_largest(values)


@dataclass(frozen=True)
class _Layer:
    """Writes the code of one layer. Each unit starts from its bias and adds its inputs in order."""

    lanes: LanesCode
    inputs: list[Vector] | Rows
    input_count: int
    first_weight: int

    def outputs(self, units: int, activation: str) -> list[Vector] | Rows:
        if units <= MOST_WRITTEN_OUT:
            return trace_layer(activation, self._sums(0, units))
        outputs, looped = self.lanes.scratch(units), units - units % TOGETHER
        with self.lanes.loop(looped, TOGETHER) as first:
            for member, total in enumerate(self._sums(first, TOGETHER)):
                outputs[first + member] = total
        for unit, total in enumerate(self._sums(looped, units - looped), looped):
            outputs[unit] = total
        if activation in ELEMENTWISE:
            with self.lanes.loop(units) as index:
                outputs[index] = ELEMENTWISE[activation].value(outputs[index])
        else:
            for unit, value in enumerate(
                trace_layer(activation, [outputs[n] for n in range(units)])
            ):
                outputs[unit] = value
        return outputs

    def _sums(self, first_unit: Index | int, units: int) -> list[Vector]:
        stride, weights, inputs = self.input_count + 1, self.lanes.weights, self.inputs
        start = first_unit * stride + self.first_weight

        def add(source: Any, totals: list[Vector]) -> list[Vector]:
            value, column = inputs[source], start + source
            return [weights[column + n * stride].fma(value, old) for n, old in enumerate(totals)]

        totals = [weights[start + (n * stride + self.input_count)] for n in range(units)]
        if isinstance(inputs, Rows):
            return self.lanes.accumulate(self.input_count, totals, add) if totals else []
        for source in range(self.input_count):
            totals = add(source, totals)
        return totals


@dataclass(frozen=True, eq=False)
class Brain(Policy):
    kind = "brain"

    spec: MlpSpec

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
        return np.concatenate(self.network.inspect(inputs).activations)

    def encode(self) -> bytes:
        return document_bytes(self.network.to_document())

    @classmethod
    def read(cls, path: Path) -> Self:
        network = Network.load(path)
        with naming(f"{path} is not a dino's brain"):
            metadata, (inputs, *hidden, outputs) = Metadata.read(network.metadata), network.sizes
            metadata.check_fits(inputs, outputs)
            activations = network.activation, network.output_activation
            spec = MlpSpec(metadata.sensors, tuple(hidden), *activations)
            weights = check_finite("its weights", network.get_weights(), np.float32)
        return cls(spec, weights, metadata.origin, metadata.rules)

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
