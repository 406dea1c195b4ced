"""Timing, and the table that every benchmark prints."""

import contextlib
import os
import shutil
import subprocess
import sysconfig
import time
from types import SimpleNamespace

DINO = shutil.which("dino", path=sysconfig.get_path("scripts"))


def dino(*words, **environment):
    """Run the command. Its peak memory counts what this process held, so call it early."""
    start, pipes = time.perf_counter(), {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(
        [DINO, *map(str, words)], env=os.environ | environment, text=True, **pipes
    )
    out = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, words
    return SimpleNamespace(
        out=out, seconds=time.perf_counter() - start, megabytes=usage.ru_maxrss / 1024
    )


def best_seconds(*jobs, rounds=5, calls=1):
    """The least time a call of each job. They take turns, so a slow spell hits them all."""
    best = [float("inf")] * len(jobs)
    for _ in range(rounds + 1):  # one more, since the first compiles
        for index, job in enumerate(jobs):
            start = time.perf_counter()
            for _ in range(calls):
                job()
            best[index] = min(best[index], (time.perf_counter() - start) / calls)
    return best


@contextlib.contextmanager
def one_core():
    """Threads that start in here keep to one core. Needs Linux."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def row(measure, result, target="", met=None):
    verdict = "" if met is None else " (met)" if met else " (MISSED)"
    print(f"| {measure} | {result} | {target}{verdict} |", flush=True)
