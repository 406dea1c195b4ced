"""Settings as TOML, under the names of the flags."""

import dataclasses
import json
import textwrap
import tomllib
from pathlib import Path
from typing import Any

import msgspec

from brain.errors import InputError, check_count
from brain.files import check_version, naming, read_text, write_atomically
from game.training.settings import SHORTHANDS, Settings, describe

VERSION = 1
MAX_BYTES = 1 << 20
_EXAMPLES = {
    "seed": 1,
    "generations": 50,
    "challenge": "human",
    "preset": "classic",
    "from": "best.json",
}


def read_table(path: Path) -> dict[str, Any]:
    """A TOML file of this format version, with its keys as `plain_keys` makes them."""
    try:
        document = tomllib.loads(read_text(path, MAX_BYTES))
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    with naming(path):
        table = plain_keys(document)
        version = check_count("version", table.pop("version", VERSION))
    check_version(path, version, VERSION)
    return table


def plain_keys(table: dict[str, Any]) -> dict[str, Any]:
    """`Top-Speed` is `top_speed`."""
    plain: dict[str, Any] = {}
    for key, value in table.items():
        if (name := key.lower().replace("-", "_")) in plain:
            raise InputError(f"it gives {name} twice, in different spellings")
        plain[name] = value
    return plain


def read_values(path: Path) -> dict[str, Any]:
    """The checked values that the file gives. A `from` among them is a path beside the file."""
    values = read_table(path)
    start = values.pop("from", None)
    with naming(path):
        Settings.from_values(values)
    return values if start is None else values | {"from": path.parent / str(start)}


def write_settings(path: Path, settings: Settings, start_file: str | None) -> None:
    values = {"version": VERSION} | ({"from": start_file} if start_file else {}) | settings.values()
    write_atomically(path, msgspec.toml.encode(values))


def commented_defaults() -> str:
    """Every value is commented out, so that a preset or challenge is not overridden unawares."""
    fields = [field for field in dataclasses.fields(Settings) if field.metadata]
    entries = [(field.name, describe(field), field.default) for field in fields]
    paragraphs = [
        "# Settings for `dino train --config FILE` and `dino --config FILE`. Flags win over them.\n"
        "# To change a value, remove the # before its name. The values shown are the defaults."
    ]
    for name, text, default in [
        *entries,
        *((name, text, None) for name, text in SHORTHANDS.items()),
    ]:
        comment = textwrap.fill(text + " For example:" * (name in _EXAMPLES), 96)
        line = f"{name} = {json.dumps(_EXAMPLES.get(name, default))}"
        paragraphs.append(f"{textwrap.indent(comment, '## ')}\n# {line}")
    return "\n\n".join(paragraphs)
