"""Models and grids as people type them, or save them from a spreadsheet."""

import csv
import json
import re
from itertools import islice
from typing import Any

import numpy as np

from brain.errors import InputError
from brain.files import PathLike, naming, read_text
from brain.tabular.grids import MAX_CELLS, Grid
from brain.tabular.model import MAX_REWARD, MDP

MAX_BYTES = 16 << 20
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[,.]\d{3}")


def read_model(path: PathLike) -> MDP:
    """JSON that `MDP.from_transitions` takes, by itself or under the key `transitions`."""
    text = read_text(path, MAX_BYTES)
    with naming(path):
        try:
            document = json.loads(text, object_pairs_hook=_without_repeats)
        except InputError:
            raise
        except (ValueError, RecursionError) as error:
            raise InputError(f"it is not valid JSON: {error}") from None
        if isinstance(document, dict):
            keys = (key for key in document if key.lower() == "transitions")
            document = next((document[key] for key in keys), document)
        return MDP.from_transitions(document)


def read_grid(path: PathLike, slip: float = 0, terminal_goal: bool = False) -> Grid:
    """A table of rewards, split by semicolons, tabs, commas or spaces. A blank cell is 0."""
    text = read_text(path, MAX_BYTES)
    with naming(path):
        rewards = _rewards(_rows(text))
    return Grid(rewards, slip, terminal_goal)


def _without_repeats(items: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in items:
        if key in found:
            raise InputError(f"{key!r:.40} is given twice")
        found[key] = value
    return found


def _rows(text: str) -> dict[int, list[str]]:
    """The cells of each line that has any, by line number."""
    lines = dict(enumerate(text.splitlines(), 1))
    if re.fullmatch(r"sep=.", lines.get(1, "").strip(" "), re.IGNORECASE):  # a hint for Excel
        del lines[1]
    typed = {number: line for number, line in lines.items() if line.strip()}
    # A spreadsheet puts as many tabs in every line; others are only white space.
    is_tabbed = len({line.count("\t") for line in typed.values()}) == 1
    is_tabbed &= not re.search(r"\S +\S", text)
    divider = next((mark for mark in (";\t," if is_tabbed else ";,") if mark in text), None)
    if divider is None:
        return {number: line.split() for number, line in typed.items()}
    try:
        return {
            number: next(csv.reader([line], delimiter=divider, skipinitialspace=True))
            for number, line in lines.items()
            if line.strip() or divider in line
        }
    except csv.Error as error:
        raise InputError(f"it is not a table: {error}") from None


def _rewards(rows: dict[int, list[str]]) -> list[list[float]]:
    if not rows:
        raise InputError("it has no cells")
    if sum(map(len, rows.values())) > MAX_CELLS:
        raise InputError(f"it has more than the limit of {MAX_CELLS:,} cells")
    first_line, first_row = next(iter(rows.items()))
    for line, row in rows.items():
        if len(row) != len(first_row):
            raise InputError(
                f"the grid is ragged: line {line} has {len(row)} cells, "
                f"but line {first_line} has {len(first_row)}"
            )
    has_decimal_commas = any("," in cell for row in rows.values() for cell in row)
    return [
        [_reward(cell, line, column, has_decimal_commas) for column, cell in enumerate(row, 1)]
        for line, row in _without_margins(rows).items()
    ]


def _without_margins(rows: dict[int, list[str]]) -> dict[int, list[str]]:
    """In a table that writes out all its zeros, blank last rows and columns are left-overs."""
    filled = np.array([[bool(cell.strip()) for cell in row] for row in rows.values()])
    height, width = np.argwhere(filled).max(axis=0, initial=0) + 1
    if filled[:height, :width].all() and any("0" in map(str.strip, row) for row in rows.values()):
        return {line: row[:width] for line, row in islice(rows.items(), height)}
    return rows


def _reward(cell: str, line: int, column: int, has_decimal_commas: bool) -> float:
    typed = cell.strip().replace("\N{MINUS SIGN}", "-")
    if typed in ("", ".", "0"):
        return 0.0
    if has_decimal_commas and _MAYBE_THOUSANDS.fullmatch(typed):
        cause = "could be a fraction or thousands: write it without the mark, or with four decimals"
    elif not _NUMBER.fullmatch(number := typed.replace(",", ".")):
        cause = "is not a number"
    elif abs(float(number)) > MAX_REWARD:
        cause = "is too large"
    else:
        return float(number)
    raise InputError(f"line {line}, cell {column}: {cell.strip()!r:.40} {cause}")
