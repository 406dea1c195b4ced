"""Reading users' files safely, and writing files so that no failure leaves half of one."""

import json
import os
import re
import unicodedata
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import msgspec

from brain.errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]
Document = TypeVar("Document", bound=msgspec.Struct)

MAX_FILE_BYTES = 64 << 20


@contextmanager
def naming(place: PathLike) -> Iterator[None]:
    """Say where an `InputError` arose."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


@contextmanager
def drafting(path: PathLike) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only once it is whole."""
    draft = Path(path).parent / f".{uuid.uuid4().hex}.tmp"
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: PathLike, data: bytes) -> None:
    with drafting(path) as draft, draft.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def write_unless_held(path: PathLike, data: bytes) -> bool:
    """Returns False if another program holds the file open, which on Windows bars replacing it."""
    return save_unless_held(Path(path), lambda file: write_atomically(file, data))


def save_unless_held(path: Path, save: Callable[[Path], object]) -> bool:
    """`write_unless_held`, for what writes itself."""
    try:
        save(path)
    except PermissionError:
        if not (path.is_file() and os.access(path.parent, os.W_OK)):
            raise
        return False
    return True


def check_folder(path: Path) -> None:
    if not path.parent.is_dir():
        raise InputError(f"there is no folder {path.parent} to write {path.name} in")


def read_text(path: PathLike, limit: int = MAX_FILE_BYTES) -> str:
    with Path(path).open("rb") as file:
        check_size(path, os.fstat(file.fileno()).st_size, limit)  # a pipe or a device has no size
        return decode_text(path, file.read(limit + 1), limit)


def check_size(path: PathLike, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"{path} is larger than the limit of {limit >> 20} MB")


def decode_text(path: PathLike, data: bytes, limit: int = MAX_FILE_BYTES) -> str:
    check_size(path, len(data), limit)
    try:
        return data.decode(json.detect_encoding(data))  # Windows PowerShell's `>` writes UTF-16
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 or UTF-16 text") from None


def pasting_hint(line: str) -> str:
    """For a line that did not parse: what a word processor, a web page or a chat left in it."""
    if line.startswith("```"):
        return "; remove the lines that start with ```"
    if found := re.search("[\u00a0\u2018-\u201e]", line):
        return f"; it has a {unicodedata.name(found[0]).lower()}, so type that character again"
    return ""


def write_document(path: PathLike, document: Any) -> None:
    write_atomically(path, document_bytes(document))


def document_bytes(document: Any) -> bytes:
    return msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n"


class _Header(msgspec.Struct):
    format: Any = None
    version: Any = None


def format_of(path: PathLike) -> Any:
    """The `format` that a JSON file states, or None."""
    try:
        return msgspec.json.decode(read_text(path), type=_Header).format
    except (msgspec.DecodeError, RecursionError):
        return None


def parse_document(
    path: PathLike, text: str | bytes, kind: type[Document], name: str, version: int
) -> Document:
    """Parse JSON whose `format` is `name` and whose `version` is at most `version`."""
    try:
        header = msgspec.json.decode(text, type=_Header)
        if isinstance(header.format, str) and header.format != name:
            raise InputError(f"{path} is a {header.format!r:.40} file, and a {name} is needed here")
        if header.format != name:
            raise InputError(f'{path} is not a {name} file: it lacks "format": "{name}"')
        check_version(path, header.version, version)
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path} is damaged or not a {name} file: {error}") from None


def check_version(path: PathLike, found: Any, newest: int) -> None:
    if isinstance(found, int) and found > newest:
        raise InputError(
            f"{path} has format version {found}, and this release reads up to {newest}: "
            "upgrade dinoevo"
        )
