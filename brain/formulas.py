"""Formulas that users type: arithmetic over known names. They are parsed, and never run as code."""

import ast
import warnings
from collections.abc import Callable, Collection, Mapping
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

from brain.errors import InputError, check_choice

MAX_LENGTH, MAX_DEPTH, MAX_POWER = 500, 100, 8
LARGEST = 1e100  # no part of a formula goes beyond it, so none is ever infinite or NaN
# As a word processor, a slide or a textbook prints them.
_SIGNS = {
    "\N{MINUS SIGN}": "-",
    "\N{EN DASH}": "-",
    "\N{MULTIPLICATION SIGN}": "*",
    "\N{DIVISION SIGN}": "/",
    "\N{LESS-THAN OR EQUAL TO}": "<=",
    "\N{GREATER-THAN OR EQUAL TO}": ">=",
    "\N{NOT EQUAL TO}": "!=",
}

Values = Mapping[str, Any]
Term = Callable[[Values], Any]


def plain_formula(text: str) -> str:
    """In lower case, with single spaces and a keyboard's signs."""
    return " ".join(text.translate(str.maketrans(_SIGNS)).lower().split())


def bounded(value: Any, bound: float = LARGEST) -> Any:
    return np.minimum(np.maximum(value, -bound), bound)


def _multiply(a: Any, b: Any) -> Any:
    return bounded(a * b)


def _divide(a: Any, b: Any) -> Any:
    by_zero = np.equal(b, 0.0) * 1.0
    return bounded(a / (b + by_zero)) * (1.0 - by_zero)


_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: _multiply,
    ast.Div: _divide,
}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
}
_EXTREMES = {"min": np.minimum, "max": np.maximum}
_ALLOWED = "a formula has numbers, names, + - * / **, comparisons, min, max and abs"


class Formula:
    """Call it with a number, a float array or a traced value (see `brain.tracing`) for each name.

    A comparison gives 1 or 0, and a division by zero gives 0. Letter case does not matter.
    """

    def __init__(self, text: str, names: Collection[str]) -> None:
        if len(text) > MAX_LENGTH:
            raise InputError(f"it has {len(text):,} characters, and the limit is {MAX_LENGTH}")
        self.text = plain_formula(text)
        if not self.text:
            raise InputError("the formula is empty")
        self.names: list[str] = []  # those that it reads, in order
        self._known = names
        if not self.text.isascii() or "#" in self.text:
            odd = next(at for at, c in enumerate(self.text) if c == "#" or not c.isascii())
            raise self._error(odd, f"{self.text[odd]!r} is not allowed; {_ALLOWED}")
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self.text, mode="eval")
        except (SyntaxError, ValueError) as error:
            place = getattr(error, "offset", None) or len(self.text)
            raise self._error(
                place - 1, "it cannot be read; is a sign, a bracket or a name missing?"
            ) from None
        self._term = self._parse(tree.body, 0)
        if not self.names:
            raise self._error(0, f"it reads none of {', '.join(names)}")

    def __call__(self, values: Values) -> Any:
        with np.errstate(over="ignore", under="ignore"):
            return self._term(values)

    def _parse(self, node: ast.expr, depth: int) -> Term:
        if depth > MAX_DEPTH:
            raise self._error(node.col_offset, f"it is more than {MAX_DEPTH} operations deep")

        def parse(*nodes: ast.expr) -> Callable[[Values], list[Any]]:
            terms = [self._parse(each, depth + 1) for each in nodes]
            return lambda values: [term(values) for term in terms]

        match node:
            case ast.Constant(int(number) | float(number)) if abs(number) <= LARGEST:
                return lambda _: float(number)
            case ast.Name(name):
                return self._name(name, node.col_offset)
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                parts, factor = parse(operand), -1.0 if isinstance(sign, ast.USub) else 1.0
                return lambda values: parts(values)[0] * factor
            case ast.BinOp(left, operator, right) if type(operator) in _ARITHMETIC:
                parts = parse(left, right)
                return lambda values: _ARITHMETIC[type(operator)](*parts(values))
            case ast.BinOp(base, ast.Pow(), ast.Constant(int(power))) if 1 <= power <= MAX_POWER:
                parts = parse(base)
                return lambda values: reduce(_multiply, parts(values) * power)
            case ast.BinOp(_, ast.Pow() | ast.BitXor(), right):
                raise self._error(right.col_offset, f"write a power as x**2, up to x**{MAX_POWER}")
            case ast.Compare(first, tests, others) if {*map(type, tests)} <= _COMPARISONS.keys():
                parts = parse(first, *others)
                return lambda values: _compare(tests, parts(values))
            case ast.Call(ast.Name("abs"), [operand], []):
                parts = parse(operand)
                return lambda values: np.abs(parts(values)[0])
            case ast.Call(ast.Name(extreme), [_, _, *_] as operands, []) if extreme in _EXTREMES:
                parts = parse(*operands)
                return lambda values: reduce(_EXTREMES[extreme], parts(values))
            case ast.Call():
                raise self._error(
                    node.col_offset, "the functions are abs(x), min(x, y) and max(x, y)"
                )
        raise self._error(
            node.col_offset,
            f"{ast.get_source_segment(self.text, node)!r} is not allowed; {_ALLOWED}",
        )

    def _name(self, name: str, place: int) -> Term:
        try:
            check_choice("name", name, self._known)
        except InputError as error:
            raise self._error(place, str(error)) from None
        self.names += [name] * (name not in self.names)
        return lambda values: values[name]

    def _error(self, place: int, problem: str) -> InputError:
        return InputError(f"at character {place + 1} of {self.text!r}: {problem}")


def _compare(tests: list[ast.cmpop], operands: list[Any]) -> Any:
    pairs = zip(tests, pairwise(operands), strict=True)
    return reduce(np.multiply, (_COMPARISONS[type(test)](*pair) * 1.0 for test, pair in pairs))
