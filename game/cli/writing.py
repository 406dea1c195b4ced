"""The one rule for files that commands write: nothing is replaced without --force."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, TypeAlias

from cyclopts import Parameter

from brain.errors import InputError
from brain.files import check_folder

Force: TypeAlias = Annotated[
    bool, Parameter(help="Replace the output if it exists.", show_default=False)
]


@contextmanager
def reserved(path: Path, force: bool) -> Iterator[None]:
    """Enter before the work whose result goes to `path`. No other command can take it meanwhile."""
    from filelock import FileLock, Timeout

    check_folder(path)
    if path.is_dir():
        raise InputError(f"{path} is a folder, and a file is to be written")
    lock = FileLock(path.with_name(f".{path.name[:60]}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"another command is writing {path}: choose another name") from None
    except OSError as error:  # the user knows nothing of the lock's file
        raise OSError(error.errno, error.strerror, str(path)) from None
    try:
        if path.exists() and not force:
            raise InputError(f"{path} already exists: choose another name, or add --force")
        yield
    finally:
        lock.release()
        with suppress(OSError):
            Path(lock.lock_file).unlink()
