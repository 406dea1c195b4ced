"""A sweep's tables as CSV files, and reading back those that its figure is drawn from."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self, TypeVar

import msgspec

from brain.errors import InputError
from brain.files import read_text, write_atomically
from game.sweeps.tables import GAME_PREFIX, Row

SUMMARY_FILE, CURVES_FILE, FIGURE_FILE = "summary.csv", "curves.csv", "curves.png"
Finite = Annotated[float, msgspec.Meta(ge=-1e300, le=1e300)]


class Labelled(msgspec.Struct):
    varied: dict[str, str]
    game: dict[str, str]


class CurvePoint(Labelled):
    measure: Literal["mean_score", "mean_fitness"]
    along: Literal["generation", "agent_steps"]
    at: Annotated[float, msgspec.Meta(ge=1, le=1e300)]
    mean: Finite
    low: Finite | None = None
    high: Finite | None = None


class Ending(Labelled):
    survival_mean: Finite
    survival_low: Finite | None = None
    survival_high: Finite | None = None
    mean_fitness_mean: Finite | None = None
    mean_fitness_low: Finite | None = None
    mean_fitness_high: Finite | None = None


Kind = TypeVar("Kind", bound=Labelled)


class Findings(NamedTuple):
    """What a sweep's figure shows."""

    endings: list[Ending]
    points: list[CurvePoint]

    @classmethod
    def of(cls, summary: Iterable[Row], curves: Iterable[Row]) -> Self:
        return cls(_typed(summary, Ending), _typed(curves, CurvePoint))

    @classmethod
    def read(cls, folder: Path) -> Self:
        if not all((folder / name).exists() for name in (SUMMARY_FILE, CURVES_FILE)):
            raise InputError(
                f"{folder} lacks {SUMMARY_FILE} or {CURVES_FILE}: run its sweep again, "
                "which repeats no trial"
            )
        found = cls(_read(folder / SUMMARY_FILE, Ending), _read(folder / CURVES_FILE, CurvePoint))
        if not found.endings:
            raise InputError(f"{folder / SUMMARY_FILE} has no rows")
        return found


def write_csv(path: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    text = io.StringIO()
    lines: Iterable[Iterable[Any]] = [*rows[:1], *(row.values() for row in rows)]
    csv.writer(text, lineterminator="\n").writerows(map(_inert, line) for line in lines)
    write_atomically(path, text.getvalue().encode())


def labels_of(row: Row) -> list[str]:
    """The columns of a summary or curve that say which combination and game a row is for."""
    return list(takewhile(lambda name: name != "trials", row))


def _inert(cell: Any) -> Any:
    """A spreadsheet would run a text that starts like a formula."""
    is_formula = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if is_formula else cell


def _read(file: Path, kind: type[Kind]) -> list[Kind]:
    try:
        rows = csv.DictReader(filter(str.strip, read_text(file).splitlines()), restkey="")
        return _typed(({name: cell or None for name, cell in row.items()} for row in rows), kind)
    except (csv.Error, msgspec.ValidationError) as error:
        raise InputError(f"{file} is not as its sweep wrote it ({error}): run that again") from None


def _typed(rows: Iterable[Row], kind: type[Kind]) -> list[Kind]:
    split = []
    for row in rows:
        varied, game = dict[str, str](), dict[str, str]()
        for name in labels_of(row):
            part = game if name.startswith(GAME_PREFIX) else varied
            part[name.removeprefix(GAME_PREFIX)] = str(row[name]).removeprefix("'")
        split.append(row | {"varied": varied, "game": game})
    return [msgspec.convert(row, kind, strict=False) for row in split]
