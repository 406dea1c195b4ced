"""The library's errors, and the checks that raise them."""

import math
from collections.abc import Collection
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any, TypeVar, cast

import msgspec
import numpy as np
from numpy.typing import NDArray

Typed = TypeVar("Typed")

_HUGE = 10**308  # comparing with it is safe for any integer, which `float` is not


class InputError(ValueError):
    """A value or a file cannot be used. The message names the cause in one line."""


class OrderError(RuntimeError):
    """A call came before the one that must precede it."""


def check_count(name: str, value: Any, least: int = 1, most: float = math.inf) -> int:
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) <= most
    ):
        bounds = f"of at least {least}" if most == math.inf else f"from {least} to {most:,}"
        raise InputError(f"{name} must be a whole number {bounds}, not {value!r}")
    return int(value)


def _is_finite(value: Any) -> bool:
    return (
        isinstance(value, Real)
        and not isinstance(value, bool)
        and bool(abs(cast(float, value)) < _HUGE)
    )


def check_number(name: str, value: Any, least: float = 0, most: float = math.inf) -> float:
    if not (_is_finite(value) and least <= value <= most):
        bounds = f"of at least {least:g}" if most == math.inf else f"from {least:g} to {most:g}"
        raise InputError(f"{name} must be a finite number {bounds}, not {value!r}")
    return float(value)


def check_positive(name: str, value: Any) -> float:
    if not (_is_finite(value) and value > 0):
        raise InputError(f"{name} must be a finite number above 0, not {value!r}")
    return float(value)


def check_choice(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        close = get_close_matches(str(value).lower(), choices, n=1)
        hint = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(choices)}"
        raise InputError(f"unknown {name} {value!r}; {hint}")
    return value


def convert(value: Any, kind: type[Typed]) -> Typed:
    """Plain values as a `kind`, checked against its annotations."""
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise InputError(str(error).replace("`$.", "`")) from None


def whole_number(name: str, text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise InputError(f"{name} must be a whole number, not {text!r}") from None


def whole_numbers(name: str, text: str) -> tuple[int, ...]:
    return tuple(whole_number(f"each of {name}", part) for part in text.replace(",", " ").split())


def as_numbers(name: str, values: Any, dtype: Any = np.float64) -> NDArray[Any]:
    """A contiguous array, which shares memory with `values` where it can."""
    try:
        return np.asarray(values, dtype, order="C")
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must be numbers, in rows of equal length") from None


def check_finite(name: str, values: Any, dtype: Any = np.float64) -> NDArray[Any]:
    with np.errstate(over="ignore"):
        array = as_numbers(name, values, dtype)
    if not np.isfinite(array).all():
        raise InputError(f"{name} must be finite {array.dtype} numbers")
    return array
