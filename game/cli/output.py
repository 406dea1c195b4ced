"""Where commands print."""

import json
import os
import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec
from rich.console import Console

from game.text import printable as printable

if TYPE_CHECKING:
    from rich.table import Table

Item = TypeVar("Item")


class Failure(Exception):
    """A command did not succeed, through no fault in its input."""


class Output:
    """Text goes to stdout, or with `--json` to stderr. No markup is read, so paths stay text."""

    def __init__(self, as_json: bool = False) -> None:
        self.as_json = as_json
        self.console = Console(stderr=as_json, markup=False, highlight=False, emoji=False)

    def say(self, text: str = "", style: str | None = None) -> None:
        self.console.print(printable(text), style=style, soft_wrap=True)

    def show(self, table: "Table") -> None:
        """In a narrow terminal its lines run on, since a number that is cut short misleads."""
        needed = self.console.measure(table, options=self.console.options.update_width(10_000))
        table.width = needed.maximum if needed.maximum > self.console.width else None
        self.console.print(table, crop=False)

    def track(self, items: Iterable[Item], doing: str, count: int) -> Iterable[Item]:
        """With a progress bar, if this is a terminal."""
        from rich.progress import track

        quiet = not self.console.is_terminal
        return track(items, doing, count, console=self.console, transient=True, disable=quiet)

    def result(self, value: Any) -> None:
        if self.as_json:
            Console().out(json.dumps(msgspec.to_builtins(value)), highlight=False)


def table_of(words: Iterable[str], numbers: Iterable[str] = ()) -> "Table":
    """Columns of words, and then columns of numbers."""
    from rich.box import SIMPLE_HEAD
    from rich.table import Column, Table

    right = (Column(heading, justify="right") for heading in numbers)
    return Table(*words, *right, box=SIMPLE_HEAD, pad_edge=False, collapse_padding=True)


@contextmanager
def ending_with(last_word: Callable[[], None]) -> Iterator[None]:
    """Call `last_word` on success and on Ctrl-C, but not after an error."""
    try:
        yield
    except KeyboardInterrupt:
        last_word()
        raise
    last_word()


def quoted(path: Path) -> str:
    """As the user's shell needs it."""
    if os.name != "nt":
        return shlex.quote(str(path))
    return str(path) if re.fullmatch(r"[\w.:\\-]+", str(path)) else f'"{path}"'
