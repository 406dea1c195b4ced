"""The stand-in on which the rules are traced: NumPy's types and arithmetic, as vector code."""

from dataclasses import dataclass
from typing import Any, NoReturn, Self

import numpy as np
from llvmlite import ir

from brain.tracing import COMPARISONS, Traced
from game.engine.vector import DOUBLE, INT64, Vector
from game.world.lanes import cast, select

BOOL = np.dtype(bool)
_ARITHMETIC = {"add": "add", "subtract": "sub", "multiply": "mul", "remainder": "urem"}
_SHIFTS = {"left_shift": "shl", "right_shift": "lshr"}
_LOGIC = {"bitwise_and": "and_", "bitwise_or": "or_", "invert": "not_"}
_INSTRUCTIONS = _ARITHMETIC | _SHIFTS | _LOGIC | {"bitwise_xor": "xor"}


@dataclass(eq=False)
class Number(Traced):
    """A value for each lane of a register, or a single one that all lanes share.

    In logic, a signed integer stands for a truth value, and must be 0 or 1. Remainders and shifts
    are for values that are not negative.
    """

    builder: Any
    value: Any
    dtype: np.dtype[Any]

    @property
    def lanes(self) -> int:
        return int(self.value.type.count)

    def __bool__(self) -> NoReturn:
        raise TypeError("a traced value is not known yet: choose with `select`")

    def apply(self, operation: str, *operands: Self | float) -> Self:
        if operation == "not_equal":  # so that one comparison serves both
            equal = self.apply("equal", *operands)
            return equal.apply("invert", equal)
        dtype, builder = _common_type(operands), self.builder
        if operation in _LOGIC and dtype.kind == "i":
            dtype = BOOL
        values = self._alike(dtype, *operands)
        if operation in COMPARISONS:
            compare = {"f": builder.fcmp_ordered, "i": builder.icmp_signed}
            holds = compare.get(dtype.kind, builder.icmp_unsigned)(COMPARISONS[operation], *values)
            return self._wrap(builder.sext(holds, ir.VectorType(INT64, holds.type.count)), BOOL)
        if dtype.kind == "f":
            vectors = [Vector(builder, value) for value in values]
            return self._wrap(vectors[0].apply(operation, *vectors).value, dtype)
        return self._wrap(getattr(builder, _INSTRUCTIONS[operation])(*values), dtype)

    def select(self, if_true: Self | float, if_false: Self | float) -> Self:
        dtype = _common_type((if_true, if_false))
        _, *choices = self._alike(dtype, self.constant(0, dtype), if_true, if_false)
        condition = self.cast(BOOL).spread(choices[0].type.count)._condition()
        return self._wrap(self.builder.select(condition, *choices), dtype)

    def cast(self, kind: Any) -> Self:
        builder, old, new = self.builder, self.dtype, np.dtype(kind)
        if old == new:
            return self
        if new == BOOL:
            return self.apply("greater", self, 0)
        if old == BOOL:
            ones = self._wrap(builder.neg(self.value), np.dtype(np.int64))
            return self.select(1.0, 0.0) if new.kind == "f" else ones.cast(new)
        if "f" in (old.kind, new.kind):
            signed = "i" in (old.kind, new.kind)
            to_float, to_int = ("sitofp", "fptosi") if signed else ("uitofp", "fptoui")
            instruction = to_float if new.kind == "f" else to_int
        elif new.itemsize < old.itemsize:
            instruction = "trunc"
        else:
            instruction = "sext" if old.kind == "i" else "zext"
        return self._wrap(getattr(builder, instruction)(self.value, self._type(new)), new)

    def spread(self, lanes: int) -> Self:
        return self._wrap(Vector(self.builder, self.value).spread(lanes).value, self.dtype)

    def constant(self, value: Any, dtype: np.dtype[Any]) -> Self:
        plain = float(value) if dtype.kind == "f" else -int(value) if dtype == BOOL else int(value)
        return self._wrap(self._type(dtype)([plain] * self.lanes), dtype)

    def bits(self) -> Any:
        """Truth values as the bits of an int64, the first lane's lowest."""
        return self.builder.zext(
            self.builder.bitcast(self._condition(), ir.IntType(self.lanes)), INT64
        )

    def _condition(self) -> Any:
        return self.builder.icmp_signed("<", self.value, self.value.type(None))

    def _alike(self, dtype: np.dtype[Any], *operands: Self | float) -> list[Any]:
        widest = max((x for x in operands if isinstance(x, Number)), key=lambda x: x.lanes)
        numbers = (x if isinstance(x, Number) else widest.constant(x, dtype) for x in operands)
        return [number.cast(dtype).spread(widest.lanes).value for number in numbers]

    def _type(self, dtype: np.dtype[Any]) -> Any:
        return ir.VectorType(element_type(dtype), self.lanes)

    def _wrap(self, value: Any, dtype: np.dtype[Any]) -> Self:
        return type(self)(self.builder, value, dtype)


def element_type(dtype: np.dtype[Any]) -> Any:
    """Truth is 64 bits, all set. With single bits, AVX2 spends a fifth of its time packing them."""
    return {"f": DOUBLE, "b": INT64}.get(dtype.kind) or ir.IntType(8 * dtype.itemsize)


def _common_type(operands: tuple[Any, ...]) -> np.dtype[Any]:
    return np.result_type(*(x.dtype if isinstance(x, Number) else x for x in operands))


select.register(Number, Number.select)
cast.register(Number, Number.cast)
