"""Formulas and networks as JavaScript. Only numbers, and no text of a user's, go into the code."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from brain.activations import ELEMENTWISE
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


def _layer(activation: str, units: int) -> str:
    if activation in ELEMENTWISE:
        each = traced_function(lambda value: ELEMENTWISE[activation].value(value("x")))
        return f"(sums) => sums.map({each})"
    return traced_function(
        lambda value: trace_layer(activation, [value(f"x[{unit}]") for unit in range(units)])
    )
