"""Settings as TOML, under the names of the flags."""

import dataclasses
import json
import os
import re
import textwrap
import tomllib
from pathlib import Path
from typing import Annotated, Any

import msgspec

from brain.errors import InputError, check_choice, check_count, convert
from brain.files import PathLike, check_version, naming, pasting_hint, read_text
from game.limits import MAX_THREADS
from game.training.settings import KEYS, Settings, describe
from game.training.shorthands import SHORTHANDS, spelt_out

VERSION = 2
VERSION_1_DEFAULTS = {
    "hz": "mixed",
    "inputs": "raw",
    "sensors": "default",
    "crossover": "none",
    "sigma": 0.15,
    "averaging": 0.0,
    "restart": 80,
    "drills": 40,
}
MAX_BYTES = 1 << 20
MAX_KEY_PARTS = 32  # tomllib's time grows with the square of their number
_LONG_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_KEY_PARTS}}}"""
)
_EXAMPLES = {
    "seed": 1,
    "generations": 50,
    "fitness": "frames + 50*jumps",
    "derive": ["gap = next_distance - distance"],
    "challenge": "human",
    "preset": "classic",
    "from": "best.json",
    "out": "my-run",
    "threads": 2,
}
_OPTIONS = {
    "out": "A new folder for the run.",
    "threads": "All cores if left out.",
    "speed": "In the window: a multiple of normal speed, auto or max.",
    "exit_when_done": "Close the window when training ends.",
}


class Options(msgspec.Struct):
    """Flags that change no result, and so are not stored with a run."""

    out: str | None = None
    threads: Annotated[int, msgspec.Meta(ge=1, le=MAX_THREADS)] | None = None
    speed: float | str = "auto"
    exit_when_done: bool = False


def read_table(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """A TOML file's values under `plain_keys`, and the defaults that its format version implies."""
    text = read_text(path, MAX_BYTES)
    if _LONG_KEY.search(text):
        raise InputError(f"{path} has a key of more than {MAX_KEY_PARTS} parts with dots between")
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        hint = pasting_hint(text.split("\n")[int(place[1]) - 1]) if place else ""
        raise InputError(f"{path} is not valid TOML: {error}{hint}") from None
    with naming(path):
        table = plain_keys(document)
        version = check_count("version", table.pop("version", VERSION))
    check_version(path, version, VERSION)
    return table, VERSION_1_DEFAULTS if version == 1 else {}


def with_implied(
    values: dict[str, Any], implied: dict[str, Any], has_start: bool
) -> dict[str, Any]:
    """A preset wins over an older version's defaults, and so do the sensors of a start."""
    if not implied:
        return values
    kept = {name: value for name, value in implied.items() if name != "sensors" or not has_start}
    return kept | spelt_out(values)


def path_in(file: Path, written: object) -> Path:
    """A path that is written in `file` starts from that file's folder, or with ~ from home."""
    return file.parent / with_home(str(written))


def with_home(path: PathLike) -> Path:
    """Unlike `Path.expanduser`, this leaves alone a ~name that is no user's."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def plain_keys(table: dict[str, Any]) -> dict[str, Any]:
    """`Top-Speed` is `top_speed`."""
    plain: dict[str, Any] = {}
    for key, value in table.items():
        if (name := key.lower().replace("-", "_")) in plain:
            raise InputError(f"it gives {name} twice, in different spellings")
        plain[name] = value
    return plain


def read_config(path: Path) -> tuple[dict[str, Any], Options]:
    """The checked values that the file gives. Its paths start from its own folder."""
    values, implied = read_table(path)
    with naming(path):
        for name in values:
            check_choice("setting", name, [*KEYS, *_OPTIONS])
        given = {name: values.pop(name) for name in _OPTIONS if name in values}
        options, start = convert(given, Options), values.pop("from", None)
        values = with_implied(values, implied, has_start=start is not None)
        Settings.from_values(values)
    options.out = options.out and str(path_in(path, options.out))
    return values if start is None else values | {"from": path_in(path, start)}, options


def settings_bytes(settings: Settings, start_file: str | None) -> bytes:
    values = {"version": VERSION} | ({"from": start_file} if start_file else {}) | settings.values()
    return msgspec.toml.encode(values)


def commented_defaults() -> str:
    """Every value is commented out, so that a preset or challenge is not overridden unawares."""
    fields = [field for field in dataclasses.fields(Settings) if field.metadata]
    texts = {field.name: describe(field) for field in fields} | SHORTHANDS | _OPTIONS
    shown = {field.name: field.default for field in fields} | msgspec.structs.asdict(Options())
    paragraphs = [
        "# Settings for `dino train --config FILE` and `dino --config FILE`. Flags win over them.\n"
        "# To change a value, remove the # before its name. The values shown are the defaults."
    ]
    for name, text in texts.items():
        comment = textwrap.fill(text + " For example:" * (name in _EXAMPLES), 96)
        value = json.dumps((shown | _EXAMPLES)[name])
        paragraphs.append(f"{textwrap.indent(comment, '## ')}\n# {name} = {value}")
    return "\n\n".join(paragraphs)
