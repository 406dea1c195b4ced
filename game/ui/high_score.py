"""The best score of whoever plays at this computer."""

from pathlib import Path

from platformdirs import user_data_path

from brain.files import read_text, write_atomically


def _file() -> Path:
    return user_data_path("dinoevo", appauthor=False) / "high-score.txt"


def load() -> int:
    try:
        return int(read_text(_file(), 1 << 20))
    except (OSError, ValueError):
        return 0


def keep(score: int) -> None:
    if score > load():
        _file().parent.mkdir(parents=True, exist_ok=True)
        write_atomically(_file(), b"%d\n" % score)
