"""The code that plays graphs of different shapes side by side, one in each lane."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from brain.activations import ELEMENTWISE
from brain.graph_layout import MEMORY_LIMIT, GraphLayout
from game.engine.lanes_code import LanesCode, first_largest
from game.engine.spec import Spec
from game.engine.vector import Index, Vector
from game.world.sensors import DEFAULT_SENSORS, check_sensors


@dataclass(frozen=True)
class GraphSpec(Spec):
    """Its parameters are a row of its `layout`, so one piece of code plays any graph."""

    sensors: tuple[str, ...] = DEFAULT_SENSORS
    recurrent: bool = False
    activation: str = "leaky_relu"
    output_activation: str = "linear"
    max_hidden: int = GraphLayout.max_hidden

    def __post_init__(self) -> None:
        check_sensors(self.sensors)
        _ = self.layout

    @cached_property
    def layout(self) -> GraphLayout:
        activations = self.activation, self.output_activation
        return GraphLayout(len(self.sensors), 3, self.recurrent, *activations, self.max_hidden)

    @property
    def parameter_count(self) -> int:
        return self.layout.width

    @property
    def memory_size(self) -> int:
        return self.layout.memory_size

    def decide(self, lanes: LanesCode) -> Vector:
        """A register's loops go as far as its largest graph. The others' weights are 0 there."""
        layout, inputs, weights, memory = self.layout, lanes.inputs, lanes.weights, lanes.memory
        own_count: Any = weights[0]
        count = np.minimum(np.maximum(own_count, 0), self.max_hidden).largest()
        outputs = range(self.max_hidden, layout.targets)
        values = lanes.scratch(1 + self.max_hidden)  # the bias, and then the hidden nodes
        values[0] = lanes.number(1)
        if self.recurrent:
            with lanes.loop(count) as node:
                values[node + 1] = memory[node]

        def sums(targets: list[Any], hidden: Index) -> list[Vector]:
            """Each target adds up its sources in order, with so many of the hidden nodes."""

            def add(source: Index | int, value: Vector, totals: list[Vector]) -> list[Vector]:
                places = (target * layout.sources + source + 1 for target in targets)
                return [weights[at].fma(value, old) for at, old in zip(places, totals, strict=True)]

            totals = [lanes.number(0)] * len(targets)
            for source, value in enumerate(inputs):
                totals = add(source, value, totals)
            totals = lanes.accumulate(
                hidden + 1, totals, lambda at, old: add(at + layout.inputs, values[at], old)
            )
            for output in outputs if self.recurrent else ():
                totals = add(layout.first_hidden + output, memory[output], totals)
            return totals

        def remember(target: Index | int, value: Any) -> None:
            if self.recurrent:
                memory[target] = np.minimum(np.maximum(value, -MEMORY_LIMIT), MEMORY_LIMIT)

        with lanes.loop(count) as node:
            (total,) = sums([node], count if self.recurrent else node)
            value = ELEMENTWISE[self.activation].value(total)
            values[node + 1] = value = own_count.if_above(lanes.number(node), value, 0)
            remember(node, value)
        results = [ELEMENTWISE[self.output_activation].value(x) for x in sums([*outputs], count)]
        for output, result in zip(outputs, results, strict=True):
            remember(output, result)
        return first_largest(results)
