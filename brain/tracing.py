"""Turning a formula into other code, by running it on a stand-in value."""

from abc import ABC, abstractmethod
from functools import reduce
from typing import Any, Self, TypeVar

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from brain.activations import ELEMENTWISE

COMPARISONS = {
    "less": "<",
    "less_equal": "<=",
    "greater": ">",
    "greater_equal": ">=",
    "equal": "==",
    "not_equal": "!=",
}


class Traced(NDArrayOperatorsMixin, ABC):
    """A value whose arithmetic emits code instead of computing."""

    @abstractmethod
    def apply(self, operation: str, *operands: Self | float) -> Self:
        """Emit the ufunc `operation`: add, subtract, multiply, divide, minimum, maximum,
        absolute, floor, exp, tanh, log1p of a value in [0, 1], or a comparison, as 1 or 0."""

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Self:
        return self.apply(ufunc.__name__, *inputs)


Unit = TypeVar("Unit", bound=Traced)


def trace_layer(activation: str, units: list[Unit]) -> list[Unit]:
    """Apply `activation` to a layer that is given unit by unit."""
    if activation != "softmax":
        return [ELEMENTWISE[activation].value(unit) for unit in units]
    sums: list[Any] = units
    largest = reduce(np.maximum, sums)
    powers = [np.exp(unit - largest) for unit in sums]
    total = reduce(np.add, powers)
    return [power / total for power in powers]
