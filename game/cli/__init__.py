"""The `dino` command. Each command imports what it needs when it runs, so `--help` is quick."""

import atexit
import gc
import sys

from game.cli.streams import ClosedPipe, prepare_streams

INTERRUPTED, CLOSED_PIPE = 130, 141


def run() -> int:
    """The console script."""
    atexit.register(gc.freeze)  # or collecting numba's objects takes a quarter of a second
    prepare_streams()
    try:
        from game.cli.app import main

        return main(sys.argv[1:])
    except ClosedPipe:
        return CLOSED_PIPE
    except KeyboardInterrupt:
        return INTERRUPTED
