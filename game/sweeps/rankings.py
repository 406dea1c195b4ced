"""A tournament's ranking as a file for a spreadsheet."""

from itertools import count
from pathlib import Path

from game.evaluation.tournament import Tournament
from game.sweeps.sheets import write_csv


def free_name(folder: Path) -> Path:
    names = (f"tournament-{number}.csv" if number > 1 else "tournament.csv" for number in count(1))
    return next(folder / name for name in names if not (folder / name).exists())


def write_ranking(path: Path, tournament: Tournament) -> None:
    rows = tournament.rows()
    if not all(row["name"].isascii() for row in rows):  # Excel reads UTF-8 only after this mark
        rows[0] = {"\N{BYTE ORDER MARK}place": rows[0].pop("place"), **rows[0]}
    write_csv(path, rows)
