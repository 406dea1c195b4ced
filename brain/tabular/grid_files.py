"""Grids as people type them, or save them from a spreadsheet. What is ambiguous is refused."""

import csv
import re
from itertools import islice
from typing import Any

import numpy as np

from brain.errors import InputError, check_choice
from brain.files import PathLike, naming, read_text
from brain.tabular.files import MAX_BYTES
from brain.tabular.grids import MAX_CELLS, WALL, Grid
from brain.tabular.model import MAX_REWARD

Lines = dict[int, str]  # by line number
Rows = dict[int, list[str]]

_SETTINGS, _SWITCHES = ("discount", "slip", "step_cost"), ("bump", "terminal_goal")
_SETTING = re.compile(r'"?([a-z][a-z _-]{0,40})=(.*)', re.IGNORECASE)
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[,.]\d{3}")
_RUN_TOGETHER = re.compile(r"0\d+|[.#01]*#[.#01]*|\.{2,}[.01]*")


def read_grid(
    path: PathLike, slip: float | None = None, terminal_goal: bool | None = None, **options: Any
) -> Grid:
    """A table of rewards, with `#` for a wall and brackets around an exit's reward.

    Lines such as `slip = 0.1` may come first. Arguments, which are those of `Grid`, beat them.
    """
    lines = dict(enumerate(read_text(path, MAX_BYTES).splitlines(), 1))
    given = {"slip": slip, "terminal_goal": terminal_goal} | options
    with naming(path):
        settings, rows = _take_settings(lines), _rows(lines)
        rewards = _rewards(rows)
        _check_shape(rows)
        cells = list(_without_margins(rows).values())
        _check_unlabelled(cells)
        settings["walls"] = [[cell == WALL for cell in row] for row in cells]
        settings["exits"] = [[cell.startswith("[") for cell in row] for row in cells]
        settings |= {name: value for name, value in given.items() if value is not None}
        return Grid(np.array(rewards)[: len(cells), : len(cells[0])], **settings)


def _take_settings(lines: Lines) -> dict[str, Any]:
    """Read and remove those above the table."""
    settings: dict[str, Any] = {}
    for number, line in list(lines.items()):
        if found := _SETTING.fullmatch(line.strip()):
            name = re.sub("[ -]", "_", found[1].strip().lower())
            value = found[2].strip(' \t,;"').lower()
            with naming(f"line {number}"):
                if name in settings:
                    raise InputError(f"{name} is given twice")
                if name in _SWITCHES:
                    settings[name] = check_choice("value", value, ("true", "false")) == "true"
                elif name != "sep":  # a hint for Excel
                    check_choice("setting", name, _SETTINGS + _SWITCHES)
                    settings[name] = _number(value, has_decimal_commas=False)
            del lines[number]
        elif line.strip():
            break
    return settings


def _rows(lines: Lines) -> Rows:
    """The cells of each line that has any."""
    typed = {number: line for number, line in lines.items() if line.strip()}
    text = "\n".join(typed.values())
    # Tabs are white space among spaces, and after commas. Elsewhere each one ends a cell.
    is_tabbed = not re.search(r"\S +\S|,\t[^\t\n]", text) and (
        len({line.count("\t") for line in typed.values()}) == 1
        or re.search(r"^\t|\t[\t\S]", text, re.MULTILINE)
    )
    divider = next((mark for mark in (";\t," if is_tabbed else ";,") if mark in text), None)
    if divider is None:
        return {number: line.split() for number, line in typed.items()}
    try:
        rows = {
            number: [*map(str.strip, *csv.reader([line], delimiter=divider, skipinitialspace=True))]
            for number, line in lines.items()
            if line.strip() or divider in line
        }
    except csv.Error as error:
        raise InputError(f"it is not a table: {error}") from None
    if divider != "," and "," in text and _filled_columns(rows) == 1:
        raise InputError(f"its cells could be split by commas or by {divider!r}: use only one")
    return rows


def _filled_columns(rows: Rows) -> int:
    return len({column for row in rows.values() for column, cell in enumerate(row) if cell})


def _rewards(rows: Rows) -> list[list[float]]:
    if not rows:
        raise InputError("it has no cells")
    if sum(map(len, rows.values())) > MAX_CELLS:
        raise InputError(f"it has more than the limit of {MAX_CELLS:,} cells")
    has_commas = any("," in cell for row in rows.values() for cell in row)
    known = dict.fromkeys(("", ".", WALL), 0.0)
    for place, (line, row) in enumerate(rows.items()):
        for column, cell in enumerate(row, 1):
            if cell not in known:
                is_exit = cell[0] + cell[-1] == "[]"
                try:
                    known[cell] = _number(cell[1:-1].strip() if is_exit else cell, has_commas)
                except InputError as error:
                    is_title = place == 0 and any(map(str.isalpha, cell))
                    hint = "; a grid has no title or headings" * is_title
                    raise InputError(f"line {line}, cell {column}: {error}{hint}") from None
    return [[known[cell] for cell in row] for row in rows.values()]


def _number(text: str, has_decimal_commas: bool) -> float:
    typed = text.replace("\N{MINUS SIGN}", "-")
    if has_decimal_commas and _MAYBE_THOUSANDS.fullmatch(typed):
        cause = "could be a fraction or thousands: write it without the mark, or with four decimals"
    elif _RUN_TOGETHER.fullmatch(typed[:100]):
        cause = "looks like several cells: put commas or spaces between them"
    elif not _NUMBER.fullmatch(number := typed.replace(",", ".")):
        cause = "is not a number"
    elif abs(float(number)) > MAX_REWARD:
        cause = "is too large"
    else:
        return float(number)
    raise InputError(f"{text!r:.40} {cause}")


def _check_shape(rows: Rows) -> None:
    first_line, first_row = next(iter(rows.items()))
    for line, row in rows.items():
        if len(row) != len(first_row):
            raise InputError(
                f"the grid is ragged: line {line} has {len(row)} cells, "
                f"but line {first_line} has {len(first_row)}"
            )
    if len(first_row) == 1 < len(rows) and all(
        re.fullmatch("[01]{2,}", cell) and len(cell) == len(first_row[0])
        for (cell,) in rows.values()
    ):
        raise InputError("each line looks like several cells: put commas or spaces between them")


def _without_margins(rows: Rows) -> Rows:
    """A blank last row or column may be cells of 0, or what a stray divider left."""
    filled, lines = np.array([[bool(cell) for cell in row] for row in rows.values()]), list(rows)
    if not filled.any():
        raise InputError("all its cells are blank")
    in_rows, in_columns = np.asarray(filled.any(axis=1)), np.asarray(filled.any(axis=0))
    height, width = np.argwhere(filled).max(axis=0) + 1
    cells = {cell for row in rows.values() for cell in row}
    writes_zeros = any(re.fullmatch(r"\.|[+-]?0([.,]0*)?", cell) for cell in cells)
    if writes_zeros and filled[:height, :width].all():
        return {line: row[:width] for line, row in islice(rows.items(), height)}
    doubtful_rows = np.arange(len(in_rows)) >= height
    doubtful_columns = np.arange(len(in_columns)) >= width
    if writes_zeros and filled[in_rows][:, in_columns].all():
        doubtful_rows, doubtful_columns = ~in_rows, ~in_columns
    places = [f"line {lines[y]}" for y in np.flatnonzero(doubtful_rows)[:1]]
    for place in places + [f"column {x + 1}" for x in np.flatnonzero(doubtful_columns)[:1]]:
        raise InputError(f"{place} is all blank: remove its dividers, or write 0 in its cells")
    return rows


def _check_unlabelled(cells: list[list[str]]) -> None:
    """Pandas and R number the rows and columns that they save."""
    top, left = cells[0], [row[0] for row in cells]
    has_corner = top[0] == "" and _counts(top[1:], 1, (0, 1)) and _counts(left[1:], 1, (0, 1))
    # `0,1` alone is a likely row of rewards, but not above rows of `0.0`.
    least = 2 if any(cell.endswith(".0") for cell in cells[-1]) else 3
    for place, is_numbered in (
        ("row and column number", has_corner and len(top) + len(left) > 4),
        ("row numbers", len(left) > 1 and _counts(top, least, (0,))),
        ("column numbers", len(top) > 1 and _counts(left, 3, (0,))),
    ):
        if is_numbered:
            raise InputError(
                f"its first {place} the cells, like a header or an index: save it with "
                "header=False and index=False, or if these are rewards write 1 as +1"
            )


def _counts(cells: list[str], least: int, starts: tuple[int, ...]) -> bool:
    return len(cells) >= least and any(
        all(cell == str(number) for number, cell in enumerate(cells, start)) for start in starts
    )
