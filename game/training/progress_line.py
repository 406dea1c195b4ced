"""One line of progress that rewrites itself, in a terminal or a notebook."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console

from game.training.reports import Summary

SECONDS_BETWEEN = 0.1


@contextmanager
def progress_line(wanted: bool) -> Iterator[Callable[[Summary], None]]:
    """Into a file or a pipe it prints nothing."""
    console, line, shown_at = Console(), "", -math.inf
    is_seen = wanted and (console.is_jupyter or console.is_terminal)

    def show(summary: Summary) -> None:
        nonlocal line, shown_at
        line = f"Generation {summary.generation}: the champion {summary.champion_claim}".ljust(
            len(line)
        )
        if is_seen and time.monotonic() - shown_at > SECONDS_BETWEEN:
            print(line, end="\r", file=sys.stdout, flush=True)
            shown_at = time.monotonic()

    try:
        yield show
    finally:
        if is_seen and line:
            print(line)
