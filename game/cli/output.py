"""Where commands print."""

import json
import os
import shlex
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
from rich.console import Console


class Failure(Exception):
    """A command did not succeed, through no fault in its input."""


class Output:
    """Text goes to stdout, or with `--json` to stderr. No markup is read, so paths stay text."""

    def __init__(self, as_json: bool = False) -> None:
        self.as_json = as_json
        self.console = Console(stderr=as_json, markup=False, highlight=False, emoji=False)

    def say(self, text: str = "", style: str | None = None) -> None:
        printable = "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
        self.console.print(printable, style=style, soft_wrap=True)

    def result(self, value: Any) -> None:
        if self.as_json:
            Console().out(json.dumps(msgspec.to_builtins(value)), highlight=False)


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
    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(str(path))
