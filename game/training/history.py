"""Reading a run's history."""

import csv
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import msgspec

from brain.errors import InputError
from brain.files import read_text
from game.training.reports import Summary

HISTORY_FILE = "history.csv"
_LARGEST = 10**200
_REPAIR = "`dino train --resume` writes a run's history again"


def courses_per_crash(history: Sequence[Summary]) -> list[float]:
    """The champion's record after each generation, as if its next course ended in a crash.

    A mean score would not do: it depends on which screens a batch of courses happened to have.
    """
    rates = (
        row.champion_courses / max(row.champion_courses - row.champion_survived + 1, 1)
        for row in history
    )
    return list(accumulate(rates, max))


def history_rows(history: Sequence[Summary]) -> list[dict[str, Any]]:
    """As history.csv has them."""
    rows = map(msgspec.structs.asdict, history)
    return [{name: value for name, value in row.items() if value is not None} for row in rows]


def read_history(path: Path) -> list[Summary]:
    """From a run folder, or from its file."""
    file = path / HISTORY_FILE if path.is_dir() else path
    if path.is_dir() and not file.exists():
        raise InputError(f"{path} is not a run folder: it has no {HISTORY_FILE}")
    try:
        rows = list(csv.DictReader(filter(str.strip, read_text(file).lower().splitlines())))
        history = msgspec.convert(rows, list[Summary], strict=False)
    except (csv.Error, msgspec.ValidationError) as error:
        raise InputError(f"{file} is damaged or not a run's history: {error}; {_REPAIR}") from None
    for row in history:
        if not all(abs(value or 0) < _LARGEST for value in msgspec.structs.astuple(row)):
            raise InputError(f"{file} has a value that is out of range or no number; {_REPAIR}")
    if not history:
        raise InputError(f"{file} has no generations")
    return history
