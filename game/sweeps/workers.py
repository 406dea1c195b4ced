"""Where trials run: processes on this machine, or a Dask cluster. Both are `Executor`s."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any, TypeVar

from brain.errors import InputError

Value = TypeVar("Value")

CONNECT_SECONDS = 10


class _Processes(ThreadPoolExecutor):
    """A process for each thread, so that a process that dies fails only its own job.

    It would fail every job in the standard pool and in loky's, and in Pebble's if it died idle.
    """

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self._own = threading.local()

    def submit(self, fn: Callable[..., Value], /, *args: Any, **kwargs: Any) -> Future[Value]:
        return super().submit(self._in_process, fn, *args, **kwargs)

    def _in_process(self, job: Callable[..., Value], *args: Any, **kwargs: Any) -> Value:
        if not hasattr(self._own, "pool"):
            # Spawned processes talk through pipes, so nothing listens on a socket.
            self._own.pool = ProcessPoolExecutor(
                1, multiprocessing.get_context("spawn"), _settle_in
            )
        try:
            result: Value = self._own.pool.submit(job, *args, **kwargs).result()
        except BrokenProcessPool:
            del self._own.pool
            raise RuntimeError("its process was killed, perhaps for lack of memory") from None
        return result


def _settle_in() -> None:
    """Ctrl-C is for the parent to answer, and a worker does not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


@contextmanager
def local_workers(count: int) -> Iterator[Executor]:
    others, executor = set(multiprocessing.active_children()), _Processes(count)
    try:
        yield executor
    finally:
        executor.shutdown(wait=False, cancel_futures=True)
        for process in set(multiprocessing.active_children()) - others:
            process.terminate()


@contextmanager
def cluster_workers(address: str, say: Callable[[str], None]) -> Iterator[Executor]:
    from distributed import Client

    if not address.strip():  # Dask would start a cluster of its own
        raise InputError("--scheduler needs an address, such as tcp://127.0.0.1:8786")
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        threads = sum(client.nthreads().values())
        say(f"The cluster has {threads} threads." if threads else "Waiting for a worker to join.")
        yield client.get_executor(pure=False)
