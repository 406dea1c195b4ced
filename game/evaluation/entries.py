"""The files that a class hands in, as named policies."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from brain.errors import InputError
from game.policies.interface import Policy
from game.policies.loading import load_policy
from game.policies.paths import BEST_FILE, policy_name
from game.text import printable

MAX_ENTRANTS = 1000
_NO_ENTRIES = (".csv", ".onnx.data", "desktop.ini", "thumbs.db")
_DEPTH = 2  # a folder, and a folder for each pupil in it


def read_entries(
    paths: Iterable[Path], sensors: str | None = None
) -> tuple[dict[str, Policy], list[str]]:
    """The policies by name, and for each file that is left out a reason that names it.

    `sensors` is for ONNX files that do not state their own.
    """
    found = entry_files(paths)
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


def entry_files(paths: Iterable[Path]) -> dict[Path, Path]:
    """Each as it was named, by its real path. The search ends at the first one too many."""
    found = {}
    for path in paths:
        for file in _files_in(path, _DEPTH):
            found[Path(os.path.realpath(file))] = file  # `resolve` raises on a loop of links
            if len(found) > MAX_ENTRANTS:
                raise InputError(f"with {path} there are more than {MAX_ENTRANTS:,} files")
    return found


def is_run_folder(folder: Path) -> bool:
    """A folder of downloads may hold a best.json too, beside other pupils' brains."""
    return (folder / BEST_FILE).exists() and (folder / "generations").is_dir()


def _files_in(path: Path, depth: int) -> Iterator[Path]:
    """A run's folder stands for its champion. Any other that gives no entry stands for itself."""
    members = []
    with suppress(OSError):  # of a file, or of a folder that is left out when it is read
        if is_run_folder(path):
            yield path / BEST_FILE
            return
        members = [each for each in path.iterdir() if _may_be_entry(each)] if depth else []
    if not members:
        yield path
    for member in members:
        yield from _files_in(member, depth - 1)


def _may_be_entry(path: Path) -> bool:
    """Not a hidden file, an earlier ranking, or the weights that go with an ONNX file."""
    name = path.name.lower()
    return not name.startswith((".", "__macosx")) and not name.endswith(_NO_ENTRIES)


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
