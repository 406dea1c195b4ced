"""Kinds of argument that several commands share."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias, TypedDict

from cyclopts import Parameter, Token

from brain.errors import InputError, check_count, whole_number
from brain.files import check_folder
from game.limits import MAX_FRAMES, MAX_SEED, MAX_THREADS
from game.training.settings import Settings, describe
from game.training.shorthands import SHORTHANDS
from game.world.challenges import hz_text
from game.world.rules import BOUNDS
from game.world.sensors import DEFAULT_SENSORS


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


def check_picture(path: Path, endings: tuple[str, ...] = (".png", ".svg")) -> None:
    if path.suffix.lower() not in endings:
        raise InputError(f"{path} must end in {' or '.join(endings)}")
    check_folder(path)


Json: TypeAlias = Annotated[
    bool, Parameter(help="Print one JSON object, and all else on stderr.", show_default=False)
]
Switch: TypeAlias = Annotated[bool, Parameter(show_default=False)]
Threads: TypeAlias = Annotated[
    int | None, whole(1, MAX_THREADS), Parameter(help="All cores if left out. Changes no result.")
]
Seed: TypeAlias = Annotated[int, whole(0, MAX_SEED)]
Frames: TypeAlias = Annotated[int, whole(1, MAX_FRAMES)]
Hz: TypeAlias = Annotated[
    Any,
    Parameter(help="Refresh rates, as in 60 or 30,60,144, or a set: any, mixed or standard."),
    _parsed(lambda _flag, text: hz_text(text)),
]
Sensors: TypeAlias = Annotated[
    str | None, Parameter(help="What an ONNX file reads, if it does not say: names with commas.")
]
BrainPath: TypeAlias = Annotated[
    Path | None, Parameter(help="A brain file or a run folder. The bundled champion if left out.")
]


def _setting_flag(field: dataclasses.Field[Any]) -> Any:
    """A flag that is absent unless it is given, so that it can override a file."""
    text = describe(field)
    if field.name in BOUNDS:  # a brain's own value may be the default
        text += f" [Chrome's: {field.default:g}]"
    elif field.type is not bool and field.default not in (
        None,
        dataclasses.MISSING,
        DEFAULT_SENSORS,
        (),
    ):
        listed = field.default if isinstance(field.default, tuple) else [field.default]
        text += f" [default: {','.join(map(str, listed))}]"
    described = Parameter(help=text, group="Game" if field.name in BOUNDS else "Settings")
    if field.name == "derive":
        return Annotated[list[str], described, Parameter(metavar="FORMULA", json_list=False)]
    if field.name == "fitness":
        return Annotated[str, described, Parameter(metavar="FORMULA", allow_leading_hyphen=True)]
    if isinstance(field.default, tuple):
        return Annotated[str, described, Parameter(metavar="LIST")]
    if field.type in (int, int | None):
        return Annotated[int, described, _parsed(whole_number)]
    return Annotated[field.type, described]


if TYPE_CHECKING:
    _SettingFlags: TypeAlias = Mapping[str, Any]
    _GameFlags: TypeAlias = Mapping[str, Any]
else:
    _flags = {"challenge": Annotated[str, Parameter(help=SHORTHANDS["challenge"], group="Game")]}
    _flags |= {f.name: _setting_flag(f) for f in dataclasses.fields(Settings) if f.metadata}
    _flags["preset"] = Annotated[str, Parameter(help=SHORTHANDS["preset"], group="Settings")]
    _flags["from"] = Annotated[Path, Parameter(help=SHORTHANDS["from"], group="Settings")]
    _SettingFlags = TypedDict("_SettingFlags", _flags, total=False)
    _GameFlags = TypedDict(
        "_GameFlags", {n: _flags[n] for n in ("challenge", *BOUNDS)}, total=False
    )

SettingFlags: TypeAlias = Annotated[_SettingFlags | None, Parameter(name="*")]
GameFlags: TypeAlias = Annotated[_GameFlags | None, Parameter(name="*")]
