"""Float32 vector arithmetic as LLVM instructions. Every processor gets the same bits from it."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from llvmlite import ir
from numba.core import cgutils

from brain.tracing import Traced

_INSTRUCTIONS = {"add": "fadd", "subtract": "fsub", "multiply": "fmul", "divide": "fdiv"}
_COMPARISONS = {"maximum": ">", "minimum": "<"}


@dataclass(eq=False)
class Vector(Traced):
    builder: Any
    value: Any

    def apply(self, operation: str, *operands: Self | float) -> Self:
        values = [self._lift(operand) for operand in operands]
        if operation in _INSTRUCTIONS:
            return self._wrap(getattr(self.builder, _INSTRUCTIONS[operation])(*values))
        if operation in _COMPARISONS:
            first_wins = self.builder.fcmp_ordered(_COMPARISONS[operation], *values)
            return self._wrap(self.builder.select(first_wins, *values))
        result: Self = getattr(self, f"_{operation}")()
        return result

    def fma(self, factor: Self | float, addend: Self | float) -> Self:
        return self._call("fma", self, factor, addend)

    def _absolute(self) -> Self:
        return self._call("fabs", self)

    # The C library's functions take one number at a time, so these three are series.

    def _exp(self: Any) -> Any:
        """2^n times the Taylor series of the rest, which is at most ln(2) / 2."""
        x = np.minimum(np.maximum(self, -87.0), 87.0)
        n = self._call("floor", x.fma(1 / math.log(2), 0.5))
        rest = n.fma(-math.log(2), x)
        integers = ir.VectorType(ir.IntType(32), self.value.type.count)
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
        total = self._wrap(self._lift(coefficients[-1]))
        for coefficient in reversed(coefficients[:-1]):
            total = total.fma(self, coefficient)
        return total

    def _call(self, name: str, *operands: Self | float) -> Self:
        kind = self.value.type
        signature = ir.FunctionType(kind, [kind] * len(operands))
        name = f"llvm.{name}.v{kind.count}f32"
        function = cgutils.get_or_insert_function(self.builder.module, signature, name)
        return self._wrap(self.builder.call(function, [self._lift(x) for x in operands]))

    def _lift(self, operand: Self | float) -> Any:
        if isinstance(operand, Vector):
            return operand.value
        return self.value.type([float(operand)] * self.value.type.count)

    def _wrap(self, value: Any) -> Self:
        return type(self)(self.builder, value)
