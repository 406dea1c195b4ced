"""The code that plays graphs of different shapes side by side, one in each lane."""

from typing import Any

import numpy as np

from brain.activations import ELEMENTWISE
from brain.graph_layout import MEMORY_LIMIT, GraphLayout
from game.engine.lanes_code import LanesCode
from game.engine.vector import Index, Vector


def graph_outputs(layout: GraphLayout, lanes: LanesCode) -> list[Vector]:
    """A register's loops go as far as its largest graph. The others' weights are 0 there."""
    inputs, weights, memory = lanes.inputs, lanes.weights, lanes.memory
    own_count: Any = weights[0]
    count = np.minimum(np.maximum(own_count, 0), layout.max_hidden).largest()
    outputs = range(layout.max_hidden, layout.targets)
    values = lanes.scratch(1 + layout.max_hidden)  # the bias, and then the hidden nodes
    values[0] = lanes.number(1)
    if layout.recurrent:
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
        for output in outputs if layout.recurrent else ():
            totals = add(layout.first_hidden + output, memory[output], totals)
        return totals

    def remember(target: Index | int, value: Any) -> None:
        if layout.recurrent:
            memory[target] = np.minimum(np.maximum(value, -MEMORY_LIMIT), MEMORY_LIMIT)

    with lanes.loop(count) as node:
        (total,) = sums([node], count if layout.recurrent else node)
        value = ELEMENTWISE[layout.activation].value(total)
        values[node + 1] = value = own_count.if_above(lanes.number(node), value, 0)
        remember(node, value)
    results = [ELEMENTWISE[layout.output_activation].value(x) for x in sums([*outputs], count)]
    for output, result in zip(outputs, results, strict=True):
        remember(output, result)
    return results
