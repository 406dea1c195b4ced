"""Folders that one process at a time may write in."""

import itertools
import time
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from brain.errors import InputError

LOCK_FILE = ".lock"
_LEFT_BY_FILE_MANAGERS = (".DS_Store", "desktop.ini", "Thumbs.db")


def new_folder(parent: Path) -> Path:
    parent.mkdir(exist_ok=True)
    stamp = time.strftime("%Y-%m-%d-%H%M%S")
    for attempt in itertools.count(1):
        folder = parent / (stamp if attempt == 1 else f"{stamp}-{attempt}")
        with suppress(FileExistsError):
            folder.mkdir()
            break
    return folder


def is_unused(folder: Path) -> bool:
    # A process killed while it wrote its first file leaves nothing but drafts.
    ignored = LOCK_FILE, *_LEFT_BY_FILE_MANAGERS
    return all(path.name in ignored or path.match(".*.tmp") for path in folder.iterdir())


def claim(folder: Path) -> BaseFileLock:
    lock = FileLock(folder / LOCK_FILE, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"{folder} is in use by another run") from None
    return lock
