"""Whether a sweep may use a folder: only if that costs nobody else their files."""

import json
import os
import re
from collections.abc import Collection
from pathlib import Path

from brain.errors import InputError
from brain.files import write_unless_held
from game.training.folders import is_unused

SOURCE_FILE = ".sweep.json"
TRIAL_FILE = r"[0-9a-f]{16}\.json"


def holds_a_sweep(folder: Path) -> bool:
    has_trials = any(re.fullmatch(TRIAL_FILE, file.name) for file in folder.glob("trials/*"))
    return has_trials or (folder / SOURCE_FILE).exists()


def check_holds_a_sweep(folder: Path) -> None:
    if not (holds_a_sweep(folder) or is_unused(folder)):
        raise InputError(
            f"{folder} is not empty and holds no sweep: choose another --out, or add --force"
        )


def check_same_sweep(table: Path, source: Path, keys: Collection[str]) -> None:
    """The file that made a table may drop rows from it. Any other must have all of its trials."""
    folder, record = table.parent, table.with_name(SOURCE_FILE)
    if record.exists():
        is_own = record.read_bytes() == _record(folder, source)
    else:
        is_own = folder.name == source.stem
    if is_own:
        return
    listed = table.read_bytes().decode("latin-1") if table.exists() else ""
    names = re.findall(TRIAL_FILE, listed) or [file.name for file in folder.glob("trials/*.json")]
    if any(Path(name).stem not in keys for name in names):
        raise InputError(
            f"{folder} holds the results of another sweep: choose another --out, or add --force"
        )


def note_source(folder: Path, source: Path) -> None:
    write_unless_held(folder / SOURCE_FILE, _record(folder, source))


def _record(folder: Path, source: Path) -> bytes:
    """The path is relative where it can be, so that the two can move together."""
    folder, source = folder.resolve(), source.resolve()
    file = Path(os.path.relpath(source, folder)) if source.drive == folder.drive else source
    return json.dumps({"format": "sweep", "version": 1, "file": file.as_posix()}).encode()
