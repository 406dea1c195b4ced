"""The files that a class hands in, as named policies."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from brain.errors import InputError, check_count
from game.policies.interface import Policy
from game.policies.loading import load_policy
from game.policies.paths import BEST_FILE, policy_name
from game.text import printable

MAX_ENTRANTS = 1000
_DEPTH = 2  # a folder, and a folder for each pupil in it


def read_entries(
    paths: Iterable[Path], sensors: str | None = None
) -> tuple[dict[str, Policy], list[str]]:
    """The policies by name, and for each file that is left out a reason that names it.

    `sensors` is for ONNX files that do not state their own.
    """
    found = {file.resolve(): file for path in paths for file in entry_files(path)}
    check_count("the number of entries", len(found), 0, MAX_ENTRANTS)
    policies, left_out = {}, []
    for place in sorted(found):
        file = found[place]
        try:
            policies[place] = load_policy(file, sensors if file.suffix.lower() == ".onnx" else None)
        except OSError as error:
            left_out.append(f"{file}: {error.strerror}")
        except InputError as error:
            left_out.append(str(error) if file.name in str(error) else f"{file}: {error}")
    return dict(zip(_names(list(policies)), policies.values(), strict=True)), left_out


def is_run_folder(folder: Path) -> bool:
    """A folder of downloads may hold a best.json too, beside other pupils' brains."""
    return (folder / BEST_FILE).exists() and (folder / "generations").is_dir()


def entry_files(path: Path, depth: int = _DEPTH) -> Iterator[Path]:
    """A run's folder stands for its champion. Hidden files are no entries."""
    if not path.is_dir():
        yield path
    elif is_run_folder(path):
        yield path / BEST_FILE
    else:
        members = [each for each in path.iterdir() if not each.name.startswith((".", "__MACOSX"))]
        members = [each for each in members if each.suffix.lower() != ".csv"]  # earlier results
        if not (depth and members):
            yield path  # to be named as left out
        for member in members if depth else ():
            yield from entry_files(member, depth - 1)


def _names(files: list[Path]) -> list[str]:
    """Files of one name are told apart by their folders, or failing that by their whole paths."""
    names = [policy_name(file) for file in files]
    for fuller in (lambda file: f"{file.parent.name}/{file.name}", str):
        counts = Counter(map(_readable, names))
        names = [
            name if counts[_readable(name)] == 1 else fuller(file)
            for name, file in zip(names, files, strict=True)
        ]
    return [*map(_readable, names)]


def _readable(name: str) -> str:
    """macOS stores an accent apart from its letter."""
    return printable(unicodedata.normalize("NFC", name)).replace("\n", " ")
