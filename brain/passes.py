"""The compiled forward and backward passes.

Weights are flat: layer by layer, unit by unit, each unit's incoming weights and then its bias.
`values` and `sums` hold a number for every unit of every layer, inputs first.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload
from numpy.typing import NDArray

from brain.activations import ELEMENTWISE
from brain.compiling import compiled, inlined, source_digest

Floats = NDArray[np.float64]
Sizes = NDArray[np.int64]

PROBABILITY_FLOOR = 1e-12
# Unsigned indices spare every access a test for negative ones.
_one, _two, _three = np.uint64(1), np.uint64(2), np.uint64(3)
source_digest(__name__)


@cache
def predictor(hidden: str, output: str) -> Callable[[Sizes, Floats, Floats, Floats], bool]:
    def predict(sizes: Sizes, weights: Floats, inputs: Floats, results: Floats) -> bool:
        """Fill each row of `results` with the last values of a pass. False if any is not finite.

        All three arrays are read as rows; a single row of weights or inputs serves every result.
        """
        units, parameters = _totals(sizes)
        width = np.uint64(results.shape[-1])
        flat_weights, flat_inputs, flat_results = weights.ravel(), inputs.ravel(), results.ravel()
        weight_step = parameters if weights.size > parameters else np.uint64(0)
        input_step = np.uint64(sizes[0] if inputs.size > sizes[0] else 0)
        room = np.empty(2 * units)
        values, sums = room[:units], room[units:]
        trouble = 0.0
        for row in range(np.uint64(results.size) // width):
            for unit in range(np.uint64(sizes[0])):
                values[unit] = flat_inputs[row * input_step + unit]
            trouble += _forward(
                hidden, output, sizes, flat_weights, row * weight_step, values, sums
            )
            for unit in range(width):
                flat_results[row * width + unit] = values[units - width + unit]
        return trouble == 0

    return compiled(predict, hidden, output)


@cache
def trainer(hidden: str, output: str, batched: bool) -> Callable[..., None]:
    def descend(
        sizes: Sizes,
        weights: Floats,
        inputs: Floats,
        targets: Floats,
        order: NDArray[np.int64],
        batch_size: int,
        rate: float,
        losses: Floats,
    ) -> None:
        """One step a batch, an epoch to each row of `order`. Adds each epoch's losses up."""
        units, parameters = _totals(sizes)
        values, sums, errors = np.empty(units), np.empty(units), np.empty(units)
        width, count = np.uint64(sizes[-1]), order.shape[1]
        stepped = weights.copy()  # all the samples of a batch see the same weights
        for epoch in range(len(order)):
            for step in range(count):
                sample = np.uint64(order[epoch, step])
                for unit in range(np.uint64(sizes[0])):
                    values[unit] = inputs[sample, unit]
                _forward(hidden, output, sizes, weights, np.uint64(0), values, sums)
                for unit in range(width):
                    at, target = units - width + unit, targets[sample, unit]
                    miss = values[at] - target
                    if output == "softmax":  # with cross-entropy, this is the gradient of the sum
                        losses[epoch] -= target * np.log(max(values[at], PROBABILITY_FLOOR))
                        errors[at] = miss
                    else:
                        losses[epoch] += miss * miss / width
                        errors[at] = 2 * miss / width
                if output != "softmax":
                    _apply_slope(output, values, sums, errors, units - width, units)
                if not batched:
                    _backward(hidden, sizes, weights, None, values, sums, errors, rate, parameters)
                    continue
                first = step - step % batch_size
                size = min(batch_size, count - first)
                share = rate / size
                _backward(hidden, sizes, weights, stepped, values, sums, errors, share, parameters)
                if step == first + size - 1:
                    for at in range(parameters):
                        weights[at] = stepped[at]

    return compiled(descend, hidden, output, "batched" if batched else "single")


@inlined
def _totals(sizes: Sizes) -> tuple[Any, Any]:
    units, parameters = sizes[0], 0
    for layer in range(1, len(sizes)):
        units += sizes[layer]
        parameters += sizes[layer] * (sizes[layer - 1] + 1)
    return np.uint64(units), np.uint64(parameters)


def _forward(
    hidden: str, output: str, sizes: Sizes, weights: Floats, at: Any, values: Floats, sums: Floats
) -> float:
    """Returns 0, or NaN if some sum is not finite."""
    below, trouble = np.uint64(0), 0.0
    for layer in range(1, len(sizes)):
        inputs = np.uint64(sizes[layer - 1])
        start = below + inputs
        end = start + np.uint64(sizes[layer])
        unit, stride = start, inputs + _one
        while unit < end:
            # Four sums at once, since each waits for its last addition. Spare ones repeat the last.
            last = end - _one
            second, third, fourth = (
                min(unit + _one, last),
                min(unit + _two, last),
                min(unit + _three, last),
            )
            at_b, at_c, at_d = (
                at + (second - unit) * stride,
                at + (third - unit) * stride,
                at + (fourth - unit) * stride,
            )
            a, b = weights[at + inputs], weights[at_b + inputs]
            c, d = weights[at_c + inputs], weights[at_d + inputs]
            for source in range(inputs):
                value = values[below + source]
                a, b = a + weights[at + source] * value, b + weights[at_b + source] * value
                c, d = c + weights[at_c + source] * value, d + weights[at_d + source] * value
            sums[unit], sums[second], sums[third], sums[fourth] = a, b, c, d
            trouble += a * 0.0 + b * 0.0 + c * 0.0 + d * 0.0
            unit, at = fourth + _one, at_d + stride
        if layer < len(sizes) - 1:
            _activate(hidden, values, sums, start, end)
        else:
            _activate(output, values, sums, start, end)
        below = start
    return trouble


def _backward(
    hidden: str,
    sizes: Sizes,
    weights: Floats,
    stepped: Floats | None,
    values: Floats,
    sums: Floats,
    errors: Floats,
    rate: float,
    at: Any,
) -> None:
    """The step is added to `stepped`, or with None to `weights`, which compiles to faster code."""
    end = np.uint64(len(values))
    for layer in range(len(sizes) - 1, 0, -1):
        inputs, units = np.uint64(sizes[layer - 1]), np.uint64(sizes[layer])
        start = end - units
        below = start - inputs
        at -= units * (inputs + _one)
        for source in range(below, start):
            errors[source] = 0.0
        for unit in range(units):
            row, error = at + unit * (inputs + _one), errors[start + unit]
            for source in range(inputs):
                errors[below + source] += weights[row + source] * error  # before it changes
                _lower(weights, stepped, row + source, rate * error * values[below + source])
            _lower(weights, stepped, row + inputs, rate * error)
        if layer > 1:
            _apply_slope(hidden, values, sums, errors, below, start)
        end = start


@inlined
def _lower(weights: Floats, stepped: Floats | None, at: Any, amount: float) -> None:
    if stepped is None:
        weights[at] -= amount
    else:
        stepped[at] -= amount


def _activate(name: str, values: Floats, sums: Floats, start: Any, end: Any) -> None:
    """Set one layer's values from its sums. Compiled code only."""


def _apply_slope(
    name: str, values: Floats, sums: Floats, errors: Floats, start: Any, end: Any
) -> None:
    """Turn the errors of one layer's values into those of its sums. Compiled code only."""


def _specialised(stub: Callable[..., Any], choose: Callable[[str], Callable[..., Any]]) -> None:
    """Compile calls to `stub` as `choose(name)`, where `name` is the constant first argument."""

    def select(name: Any, *_: Any) -> Callable[..., Any] | None:
        return choose(name.literal_value) if isinstance(name, types.StringLiteral) else None

    overload(stub, prefer_literal=True, strict=False, jit_options={"forceinline": True})(select)


def _activation(name: str) -> Callable[..., None]:
    def softmax(name: str, values: Floats, sums: Floats, start: Any, end: Any) -> None:
        largest, total = sums[start], 0.0
        for unit in range(start, end):
            largest = max(largest, sums[unit])
        for unit in range(start, end):
            values[unit] = np.exp(sums[unit] - largest)
            total += values[unit]
        for unit in range(start, end):
            values[unit] /= total

    if name == "softmax":
        return softmax
    value = inlined(ELEMENTWISE[name].value)

    def elementwise(name: str, values: Floats, sums: Floats, start: Any, end: Any) -> None:
        for unit in range(start, end):
            values[unit] = value(sums[unit])

    return elementwise


def _slope(name: str) -> Callable[..., None]:
    def softmax(
        name: str, values: Floats, sums: Floats, errors: Floats, start: Any, end: Any
    ) -> None:
        mean = 0.0
        for unit in range(start, end):
            mean += errors[unit] * values[unit]
        for unit in range(start, end):
            errors[unit] = values[unit] * (errors[unit] - mean)

    if name == "softmax":
        return softmax
    slope = inlined(ELEMENTWISE[name].slope)

    def elementwise(
        name: str, values: Floats, sums: Floats, errors: Floats, start: Any, end: Any
    ) -> None:
        for unit in range(start, end):
            errors[unit] *= slope(sums[unit], values[unit])

    return elementwise


_specialised(_activate, _activation)
_specialised(_apply_slope, _slope)
_specialised(_forward, lambda name: _forward)
_specialised(_backward, lambda name: _backward)
