"""The `dino` command. Each command imports what it needs when it runs, so `--help` is quick."""

import atexit
import gc
import io
import sys

INTERRUPTED = 130


def run() -> int:
    """The console script."""
    atexit.register(gc.freeze)  # or collecting numba's objects takes a quarter of a second
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a path may not fit the encoding
    try:
        from game.cli.app import main

        return main(sys.argv[1:])
    except KeyboardInterrupt:
        return INTERRUPTED
