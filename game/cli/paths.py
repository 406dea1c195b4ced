"""Arguments that stand for several paths. Windows' shells leave wildcards to the program."""

import glob
from collections.abc import Callable, Iterable
from pathlib import Path

from brain.errors import InputError


def expanded(paths: Iterable[Path], members: Callable[[Path], list[Path]]) -> list[Path]:
    """With `~`, `*` and `?` filled in, and each folder replaced by its `members`."""
    matches = (match for path in paths for match in _matches(path))
    return [each for match in matches for each in (members(match) if match.is_dir() else [match])]


def visible(folder: Path) -> list[Path]:
    """Its entries by name, without hidden ones such as the `._` files that macOS leaves."""
    return sorted(path for path in folder.iterdir() if not path.name.startswith("."))


def _matches(path: Path) -> list[Path]:
    if path.parts[:1] == ("~",):
        path = path.expanduser()
    if not {"*", "?"} & set(str(path)) or path.exists():
        return [path]
    found = glob.glob(str(path).replace("[", "[[]"))  # noqa: PTH207 - a pattern may be absolute
    if not found:
        raise InputError(f"nothing matches {path}")
    return sorted(map(Path, found))
