"""Formulas, networks and graphs as JavaScript. Only numbers, and no user's text, go into it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from brain.activations import ELEMENTWISE
from brain.graph import Graph
from brain.graph_layout import MEMORY_LIMIT
from brain.network import Network
from brain.tracing import COMPARISONS, Traced, trace_layer

_INFIX = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"} | COMPARISONS
_FUNCTIONS = {"minimum": "min", "maximum": "max", "absolute": "abs"}

# Each unit starts from its bias and adds its inputs in order.
_NETWORK = """((sizes, weights, activations) => (inputs) => {
  let [values, at] = [inputs.map(Math.fround), 0];
  sizes.slice(1).forEach((units, layer) => {
    const sums = Array.from({ length: units }, () => {
      const row = weights.subarray(at, (at += values.length + 1));
      return values.reduce((sum, x, i) => Math.fround(row[i] * x + sum), row[values.length]);
    });
    values = activations[layer](sums);
  });
  return values;
})"""

# A node is a list of [source, weight]. `values` are the inputs, a 1 for the biases, and the nodes.
_GRAPH = """((hidden, outputs, values, limit, activate, finish) => (inputs) => {
  const add = (sum, [source, weight]) => Math.fround(Math.fround(weight) * values[source] + sum);
  values = values.map((value) => Math.min(Math.max(value, -limit), limit));
  values.set([...inputs, 1]);
  hidden.forEach((node, at) => (values[inputs.length + 1 + at] = activate(node.reduce(add, 0))));
  const results = outputs.map((node) => finish(node.reduce(add, 0)));
  values.set(results, values.length - results.length);
  return results;
})"""


@dataclass(eq=False)
class _Variable(Traced):
    lines: list[str]
    rounding: str
    name: str

    def apply(self, operation: str, *operands: Self | float) -> Self:
        texts = [
            x.name if isinstance(x, _Variable) else f"{self.rounding}({float(x)!r})"
            for x in operands
        ]
        if operation in _INFIX:
            value = f" {_INFIX[operation]} ".join(texts)
        else:
            value = f"Math.{_FUNCTIONS.get(operation, operation)}({', '.join(texts)})"
        name = f"v{len(self.lines)}"
        self.lines.append(f"const {name} = {self.rounding}({value});")
        return type(self)(self.lines, self.rounding, name)


def traced_function(formula: Callable[[Callable[[str], Any]], Any], single: bool = True) -> str:
    """A function of `x`. `formula(value)` gives a result or a list of them, from `value("x[0]")`
    and the like. If `single`, each operation is rounded to float32."""
    lines: list[str] = []
    result = formula(lambda text: _Variable(lines, "Math.fround" * single, text))
    names = (
        f"[{', '.join(each.name for each in result)}]" if isinstance(result, list) else result.name
    )
    return f"(x) => {{ {' '.join(lines)} return {names}; }}"


def float32_array(values: ArrayLike) -> str:
    digits = map(str, np.asarray(values, np.float32).ravel())  # the shortest that are exact
    return f"Float32Array.from([{','.join(digits)}])"


def to_javascript(network: Network) -> str:
    """A function from an array of inputs to an array of outputs, in float32."""
    names = [network.activation] * (len(network.sizes) - 2) + [network.output_activation]
    layers = ",\n".join(map(_layer, names, network.sizes[1:]))
    return (
        f"{_NETWORK}({list(network.sizes)}, {float32_array(network.get_weights())}, [\n{layers}])"
    )


def graph_to_javascript(graph: Graph) -> str:
    """As `to_javascript`. The function keeps the memory, from one call to the next."""
    layout, (hidden, weights, _) = graph.layout, graph.in_use().genome
    nodes = [", ".join(f"[{at}, {row[at]!s}]" for at in np.flatnonzero(row)) for row in weights]
    lists = (
        "[" + ",\n".join(f"[{node}]" for node in part) + "]"
        for part in (nodes[: np.count_nonzero(hidden)], nodes[layout.max_hidden :])
    )
    activations = map(_elementwise, (layout.activation, layout.output_activation))
    arguments = [*lists, f"new Float32Array({len(graph.ids)})", str(MEMORY_LIMIT), *activations]
    return _GRAPH + "(" + ",\n".join(arguments) + ")"


def _elementwise(activation: str) -> str:
    return traced_function(lambda value: ELEMENTWISE[activation].value(value("x")))


def _layer(activation: str, units: int) -> str:
    if activation in ELEMENTWISE:
        return f"(sums) => sums.map({_elementwise(activation)})"
    return traced_function(
        lambda value: trace_layer(activation, [value(f"x[{unit}]") for unit in range(units)])
    )
