"""Compiling with numba, through a disk cache that cannot go stale."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function, *constants: object) -> Function:
    """Compile `function` at its first call. It runs without the GIL.

    Numba's cache notices a change only in the function's own file, so the cache entry is named
    after all the source that the function could inline, and after the `constants` that it closes
    over. Close over plain values only: a function among them would defeat the cache.
    """
    packages = sorted({"brain", function.__module__.partition(".")[0]})
    identity = repr((constants, [source_digest(package) for package in packages]))
    function.__qualname__ = f"{function.__name__}_{_digest(identity.encode())}"
    dispatcher = numba.njit(
        function, nogil=True, error_model="numpy", fastmath=False, no_cfunc_wrapper=True
    )
    with suppress(RuntimeError):  # no cache folder is writable: compile in every process
        dispatcher._cache = _OptionalCache(function)
    return cast(Function, dispatcher)


class _OptionalCache(FunctionCache):  # type: ignore[misc]
    """What `enable_caching` sets, except that a full disk is no reason to fail."""

    def save_overload(self, signature: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, data)


def inlined(function: Function) -> Function:
    """Let compiled code inline `function`. It stays callable from Python."""
    return cast(Function, register_jitable(forceinline=True, error_model="numpy")(function))


@cache
def source_digest(package: str) -> str:
    """Call it on import if compiling comes later, for by then the files may have been edited."""
    files = sorted(Path(sys.modules[package].__path__[0]).rglob("*.py"))
    return _digest(b"".join(file.read_bytes() for file in files))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


source_digest("brain")
