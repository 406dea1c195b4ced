"""Compiling with numba, through a disk cache that cannot go stale."""

import hashlib
import inspect
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import overload

from brain.collecting import without_collecting

Function = TypeVar("Function", bound=Callable[..., Any])

_IMPORT = re.compile(rb"^from ([\w.]+) import", re.MULTILINE)


def compiled(function: Function, *constants: object) -> Function:
    """Compile `function` at its first call. It runs without the GIL.

    Numba's cache notices a change only in the function's own file, so the cache entry is named
    after all the source that the function could inline, and after the `constants` that it closes
    over. Close over plain values only: a function among them would defeat the cache.
    """
    identity = repr((constants, source_digest(function.__module__)))
    function.__qualname__ = f"{function.__name__}_{_digest(identity.encode())}"
    dispatcher = numba.njit(
        function, nogil=True, error_model="numpy", fastmath=False, no_cfunc_wrapper=True
    )
    with suppress(RuntimeError):  # no cache folder is writable: compile in every process
        dispatcher._cache = _OptionalCache(function)
    dispatcher.compile = without_collecting()(dispatcher.compile)
    return cast(Function, dispatcher)


class _OptionalCache(FunctionCache):  # type: ignore[misc]
    """What `enable_caching` sets, except that a damaged entry or a full disk only costs time."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import all that it needs to compile, which takes most of a second.
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # unpickling a damaged file raises a dozen kinds
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, data: Any) -> None:
        with suppress(Exception):  # it reads the index too, which may still be damaged
            super().save_overload(signature, data)


def inlined(function: Function) -> Function:
    """Let compiled code inline `function`, with exact arithmetic. It stays callable from Python."""
    options = {"forceinline": True, "fastmath": False, "error_model": "numpy"}
    overload(function, options, strict=False)(lambda *_, **__: inspect.unwrap(function))
    return function


@cache
def source_digest(module: str) -> str:
    """Of a module and all that it imports from `brain` or its own package, directly or not.

    Call it on import if compiling comes later, for by then the files may have been edited.
    """
    packages, modules = {"brain", module.partition(".")[0]}, [module]
    for name in modules:
        imported = (found.decode() for found in _IMPORT.findall(_source(name)))
        modules += {each for each in imported if each.partition(".")[0] in packages} - {*modules}
    return _digest(b"".join(map(_source, sorted(modules))))


@cache
def _source(module: str) -> bytes:
    return Path(str(sys.modules[module].__file__)).read_bytes()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
