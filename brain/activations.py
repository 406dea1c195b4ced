"""Activation functions and their slopes.

Each is written once, in NumPy ufuncs and without branches, so the same formula runs on arrays,
compiles for scalars, and can be traced into other code (see `brain.tracing`).
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

LEAK = 0.01
SELU_SCALE, SELU_ALPHA = 1.0507009873554805, 1.6732632423543772


class Activation(NamedTuple):
    value: Callable[[Any], Any]
    slope: Callable[[Any, Any], Any]  # at x, given y = value(x)


def _mish(x: Any) -> Any:
    # tanh(softplus(x)) in closed form; beyond 20 it is 1 to the last bit.
    grown = np.exp(np.minimum(x, 20.0))
    return x * (grown * (grown + 2.0) / (grown * (grown + 2.0) + 2.0))


def _mish_slope(x: Any, y: Any) -> Any:
    gate = np.tanh(np.logaddexp(0.0, x))
    return gate + x * (1.0 - gate * gate) * (0.5 + 0.5 * np.tanh(0.5 * x))


ELEMENTWISE = {
    "linear": Activation(lambda x: x, lambda x, y: 1.0),
    "relu": Activation(lambda x: np.maximum(x, 0.0), lambda x, y: 1.0 * (x > 0)),
    "leaky_relu": Activation(
        lambda x: np.maximum(x, LEAK * x), lambda x, y: 1.0 * (x > 0) + LEAK * (x <= 0)
    ),
    "relu6": Activation(
        lambda x: np.minimum(np.maximum(x, 0.0), 6.0), lambda x, y: 1.0 * ((x > 0) & (x < 6))
    ),
    "elu": Activation(
        lambda x: np.maximum(x, 0.0) + (np.exp(np.minimum(x, 0.0)) - 1.0),
        lambda x, y: np.minimum(y, 0.0) + 1.0,
    ),
    "selu": Activation(
        lambda x: (
            SELU_SCALE * (np.maximum(x, 0.0) + SELU_ALPHA * (np.exp(np.minimum(x, 0.0)) - 1.0))
        ),
        lambda x, y: SELU_SCALE * (x > 0) + (y + SELU_SCALE * SELU_ALPHA) * (x <= 0),
    ),
    "sigmoid": Activation(lambda x: 0.5 + 0.5 * np.tanh(0.5 * x), lambda x, y: y * (1.0 - y)),
    "hard_sigmoid": Activation(
        lambda x: np.minimum(np.maximum(0.2 * x + 0.5, 0.0), 1.0),
        lambda x, y: 0.2 * (np.abs(x) < 2.5),
    ),
    "tanh": Activation(lambda x: np.tanh(x), lambda x, y: 1.0 - y * y),
    "softsign": Activation(
        lambda x: x / (1.0 + np.abs(x)), lambda x, y: 1.0 / (1.0 + np.abs(x)) ** 2
    ),
    "softplus": Activation(
        lambda x: np.maximum(x, 0.0) + np.log1p(np.exp(0.0 - np.abs(x))),
        lambda x, y: 1.0 - np.exp(-y),
    ),
    "swish": Activation(
        lambda x: x * (0.5 + 0.5 * np.tanh(0.5 * x)),
        lambda x, y: y + (1.0 - y) * (0.5 + 0.5 * np.tanh(0.5 * x)),
    ),
    "mish": Activation(_mish, _mish_slope),
}
ACTIVATIONS = (*ELEMENTWISE, "softmax")
