"""Kinds of argument that several commands share."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias, TypedDict

from cyclopts import Parameter, Token

from brain.errors import InputError, check_count
from game.arena.limits import MAX_FRAMES, MAX_HZ, MAX_SEED, MAX_THREADS, MIN_HZ
from game.training.settings import CHOICES, PRESETS, Settings
from game.world.clocks import SCREEN_MIX, STANDARD


def whole_number(name: str, text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise InputError(f"{name} must be a whole number, not {text!r}") from None


def whole_numbers(name: str, text: str) -> tuple[int, ...]:
    return tuple(whole_number(f"each of {name}", part) for part in text.replace(",", " ").split())


def whole(least: int, most: int) -> Parameter:
    """Cyclopts by itself would round 1.5 to 2."""
    return _parsed(lambda flag, text: check_count(flag, whole_number(flag, text), least, most))


def _parsed(parse: Callable[[str, str], Any]) -> Parameter:
    def convert(_type: Any, tokens: Sequence[Token]) -> Any:
        try:
            return parse(tokens[0].keyword or "the value", tokens[0].value)
        except InputError as error:
            raise BadFlag(str(error)) from None

    return Parameter(converter=convert, n_tokens=1)


class BadFlag(Exception):
    """Not a ValueError, which Cyclopts would put into words of its own."""


def screens(hz: str | None) -> tuple[int, ...]:
    if hz is None:
        return (STANDARD,)
    if hz.lower() == "mixed":
        return SCREEN_MIX
    return (check_count("--hz", whole_number("--hz", hz), MIN_HZ, MAX_HZ),)


Json: TypeAlias = Annotated[
    bool, Parameter(help="Print one JSON object, and all else on stderr.", show_default=False)
]
Switch: TypeAlias = Annotated[bool, Parameter(show_default=False)]
Hidden: TypeAlias = Annotated[
    Any,
    Parameter(metavar="SIZES", show_default=False),
    _parsed(lambda flag, text: () if text.lower() == "none" else whole_numbers(flag, text)),
]
Threads: TypeAlias = Annotated[
    int | None, whole(1, MAX_THREADS), Parameter(help="All cores if left out. Changes no result.")
]
Seed: TypeAlias = Annotated[int, whole(0, MAX_SEED)]
Frames: TypeAlias = Annotated[int, whole(1, MAX_FRAMES)]
Hz: TypeAlias = Annotated[
    str | None,
    Parameter(help="A real screen's refresh rate, or mixed. Standard frames if left out."),
]
BrainPath: TypeAlias = Annotated[
    Path | None, Parameter(help="A brain file or a run folder. The bundled champion if left out.")
]


def _setting_flag(field: dataclasses.Field[Any]) -> Any:
    """A flag that is absent unless it is given, so that it can override a file."""
    text = field.metadata["help"]
    if field.name in CHOICES:
        text += f" One of: {', '.join(CHOICES[field.name])}."
    default = field.default
    if default not in (None, dataclasses.MISSING):
        text += (
            f" [default: {','.join(map(str, default)) if isinstance(default, tuple) else default}]"
        )
    described = Parameter(help=text, group="Settings")
    if field.name == "hidden":
        return Annotated[Hidden, described]
    if field.type in (int, int | None):
        return Annotated[int, described, _parsed(whole_number)]
    return Annotated[field.type, described]


if TYPE_CHECKING:
    _SettingFlags: TypeAlias = Mapping[str, Any]
else:
    _flags = {f.name: _setting_flag(f) for f in dataclasses.fields(Settings) if f.metadata}
    _flags["preset"] = Annotated[
        str, Parameter(help=f"Defaults for teaching: {' or '.join(PRESETS)}.", group="Settings")
    ]
    _flags["from"] = Annotated[
        Path, Parameter(help="Start from this brain and mutated copies of it.", group="Settings")
    ]
    _SettingFlags = TypedDict("_SettingFlags", _flags, total=False)

SettingFlags: TypeAlias = Annotated[_SettingFlags | None, Parameter(name="*")]
