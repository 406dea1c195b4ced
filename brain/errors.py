"""The library's errors, and the checks that raise them."""

import math
from collections.abc import Collection
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray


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


def check_number(name: str, value: Any, least: float = 0, most: float = math.inf) -> float:
    if not (isinstance(value, Real) and math.isfinite(value) and least <= float(value) <= most):
        bounds = f"of at least {least:g}" if most == math.inf else f"from {least:g} to {most:g}"
        raise InputError(f"{name} must be a finite number {bounds}, not {value!r}")
    return float(value)


def check_positive(name: str, value: Any) -> float:
    if not (isinstance(value, Real) and 0 < float(value) < math.inf):
        raise InputError(f"{name} must be a finite number above 0, not {value!r}")
    return float(value)


def check_choice(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        close = get_close_matches(str(value).lower(), choices, n=1)
        hint = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(choices)}"
        raise InputError(f"unknown {name} {value!r}; {hint}")
    return value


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
