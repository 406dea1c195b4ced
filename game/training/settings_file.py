"""Settings as TOML, under the names of the flags."""

import tomllib
from pathlib import Path
from typing import Any

import msgspec

from brain.errors import InputError
from brain.files import read_text, write_atomically
from game.training.settings import Settings

VERSION = 1
MAX_BYTES = 1 << 20


def read_values(path: Path) -> dict[str, Any]:
    """The checked values that the file gives. A `from` among them is a path beside the file."""
    try:
        table = tomllib.loads(read_text(path, MAX_BYTES))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    values = {name.lower(): value for name, value in table.items()}
    if len(values) < len(table):
        raise InputError(f"{path} gives a setting twice, in different letter case")
    version, start = values.pop("version", VERSION), values.pop("from", None)
    if version != VERSION:
        raise InputError(f"{path} has format version {version}, not {VERSION}: upgrade dinoevo")
    try:
        Settings.from_values(values)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return values if start is None else values | {"from": path.parent / str(start)}


def write_settings(path: Path, settings: Settings, start_file: str | None) -> None:
    values = {"version": VERSION} | ({"from": start_file} if start_file else {}) | settings.values()
    write_atomically(path, msgspec.toml.encode(values))
