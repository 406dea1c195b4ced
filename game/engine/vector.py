"""Vector arithmetic as LLVM instructions. Every processor with FMA gets the same bits."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from llvmlite import ir
from numba.core import cgutils

from brain.tracing import COMPARISONS, Traced

SINGLE, DOUBLE, INT32, INT64 = ir.FloatType(), ir.DoubleType(), ir.IntType(32), ir.IntType(64)
_INSTRUCTIONS = {"add": "fadd", "subtract": "fsub", "multiply": "fmul", "divide": "fdiv"}
_EXTREMES = {"maximum": ">", "minimum": "<"}
_INTRINSICS = {"absolute": "fabs", "floor": "floor", "ceil": "ceil"}


@dataclass(eq=False)
class Index:
    """A whole number that is the same in all lanes, and is known only when the code runs."""

    builder: Any
    value: Any

    def __add__(self, other: "Index | int") -> "Index":
        return Index(self.builder, self.builder.add(self.value, index_value(other)))

    def __mul__(self, other: "Index | int") -> "Index":
        return Index(self.builder, self.builder.mul(self.value, index_value(other)))

    __radd__, __rmul__ = __add__, __mul__


def index_value(index: Index | int) -> Any:
    return index.value if isinstance(index, Index) else INT64(index)


@dataclass(eq=False)
class Vector(Traced):
    """A float32 or float64 for each lane of a register, or a single one that all lanes share."""

    builder: Any
    value: Any

    def apply(self, operation: str, *operands: Self | float) -> Self:
        if operation in _INSTRUCTIONS:
            instruction = getattr(self.builder, _INSTRUCTIONS[operation])
            return self._wrap(instruction(*self._alike(*operands)))
        if operation in _EXTREMES:
            values = self._alike(*operands)
            first_wins = self.builder.fcmp_ordered(_EXTREMES[operation], *values)
            return self._wrap(self.builder.select(first_wins, *values))
        if operation in COMPARISONS:
            values = self._alike(*operands)
            holds = self.builder.fcmp_ordered(COMPARISONS[operation], *values)
            return self._wrap(self.builder.uitofp(holds, values[0].type))
        if operation in _INTRINSICS:
            return self._call(_INTRINSICS[operation], self)
        result: Self = getattr(self, f"_{operation}")()
        return result

    def fma(self, factor: Self | float, addend: Self | float) -> Self:
        """`self * factor + addend`, rounded once, or twice on a processor without FMA."""
        return self._call("fmuladd", self, factor, addend)

    def if_above(self, bound: Self | float, then: Self | float, otherwise: Self | float) -> Self:
        mine, theirs, *choices = self._alike(self, bound, then, otherwise)
        return self._wrap(
            self.builder.select(self.builder.fcmp_ordered(">", mine, theirs), *choices)
        )

    def largest(self) -> Index:
        """The largest value in any lane, rounded toward zero. It must fit in 32 bits."""
        builder, integers = self.builder, self._type(INT32)
        name = f"llvm.vector.reduce.smax.v{integers.count}i32"
        signature = ir.FunctionType(INT32, [integers])
        reduce = cgutils.get_or_insert_function(builder.module, signature, name)
        largest = builder.call(reduce, [builder.fptosi(self.value, integers)])
        return Index(builder, builder.sext(largest, INT64))

    def single(self) -> Self:
        return self._wrap(self.builder.fptrunc(self.value, self._type(SINGLE)))

    def double(self) -> Self:
        return self._wrap(self.builder.fpext(self.value, self._type(DOUBLE)))

    def spread(self, lanes: int) -> Self:
        if self.value.type.count == lanes:
            return self
        zeros = ir.VectorType(INT32, lanes)(None)
        return self._wrap(self.builder.shuffle_vector(self.value, self.value, zeros))

    # The C library's functions take one number at a time, so these three are series, in float32.

    def _exp(self: Any) -> Any:
        """2^n times the Taylor series of the rest, which is at most ln(2) / 2."""
        x = np.minimum(np.maximum(self, -87.0), 87.0)
        n = np.floor(x.fma(1 / math.log(2), 0.5))
        rest, integers = n.fma(-math.log(2), x), self._type(INT32)
        exponent = self.builder.fptosi((n + 127.0).value, integers)
        bits = self.builder.shl(exponent, integers([23] * integers.count))
        power = self._wrap(self.builder.bitcast(bits, self.value.type))
        return power * rest._polynomial([1 / math.factorial(k) for k in range(7)])

    def _tanh(self: Any) -> Any:
        return 1.0 - 2.0 / (np.exp(self + self) + 1.0)

    def _log1p(self) -> Any:
        """2 atanh(x / (2 + x)), which converges quickly for x in [0, 1]."""
        z = self / (self + 2.0)
        return z * (z * z)._polynomial([2 / k for k in range(1, 14, 2)])

    def _polynomial(self, coefficients: list[float]) -> Self:
        total = self.fma(coefficients[-1], coefficients[-2])
        for coefficient in reversed(coefficients[:-2]):
            total = total.fma(self, coefficient)
        return total

    def _call(self, name: str, *operands: Self | float) -> Self:
        values = self._alike(*operands)
        kind = values[0].type
        name = f"llvm.{name}.v{kind.count}f{32 if kind.element == SINGLE else 64}"
        signature = ir.FunctionType(kind, [kind] * len(values))
        function = cgutils.get_or_insert_function(self.builder.module, signature, name)
        return self._wrap(self.builder.call(function, values))

    def _alike(self, *operands: Self | float) -> list[Any]:
        """LLVM values of one type. What all lanes share is spread only when it has to be."""
        lanes = max(x.value.type.count for x in operands if isinstance(x, Vector))
        kind = ir.VectorType(self.value.type.element, lanes)
        return [
            x.spread(lanes).value if isinstance(x, Vector) else kind([float(x)] * lanes)
            for x in operands
        ]

    def _type(self, element: Any) -> Any:
        return ir.VectorType(element, self.value.type.count)

    def _wrap(self, value: Any) -> Self:
        return type(self)(self.builder, value)
