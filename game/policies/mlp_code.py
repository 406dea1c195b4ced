"""The code that plays a layer of a multilayer perceptron."""

from dataclasses import dataclass
from typing import Any

from brain.activations import ELEMENTWISE
from brain.tracing import trace_layer
from game.engine.lanes_code import LanesCode, Rows
from game.engine.vector import Index, Vector

MOST_WRITTEN_OUT = 12  # units: a layer of more would not stay in registers, and is a loop
TOGETHER = 8  # units of such a loop, so that no sum waits for its last addition


@dataclass(frozen=True)
class LayerCode:
    """Writes the code of one layer. Each unit starts from its bias and adds its inputs in order."""

    lanes: LanesCode
    inputs: list[Vector] | Rows
    input_count: int
    first_weight: int

    def outputs(self, units: int, activation: str) -> list[Vector] | Rows:
        if units <= MOST_WRITTEN_OUT:
            return trace_layer(activation, self._sums(0, units))
        outputs, looped = self.lanes.scratch(units), units - units % TOGETHER
        # Before the store: in place it would become a masked store, which is slow on AMD.
        activate = ELEMENTWISE.get(activation, ELEMENTWISE["linear"]).value
        with self.lanes.loop(looped, TOGETHER) as first:
            for member, total in enumerate(self._sums(first, TOGETHER)):
                outputs[first + member] = activate(total)
        for unit, total in enumerate(self._sums(looped, units - looped), looped):
            outputs[unit] = activate(total)
        if activation not in ELEMENTWISE:
            sums = [outputs[unit] for unit in range(units)]
            for unit, value in enumerate(trace_layer(activation, sums)):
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
