"""Standard output and error, as every command and `--help` need them."""

import errno
import io
import os
import sys
from typing import Any, TextIO


class ClosedPipe(KeyboardInterrupt):
    """Nobody reads on, as after `| head`. Work stops as it does for Ctrl-C."""


class _Pipe(io.FileIO):
    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the latter
                raise
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            raise ClosedPipe from None


def prepare_streams() -> None:
    sys.stdout, sys.stderr = _prepared(sys.stdout), _prepared(sys.stderr)


def _prepared(stream: TextIO) -> TextIO:
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    if not stream.isatty():
        pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
        stream = io.TextIOWrapper(pipe, stream.encoding, line_buffering=True)
    stream.reconfigure(errors="backslashreplace")  # a path may not fit the encoding
    return stream
