"""Every policy on every course, spread over threads."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from threading import Event

import numpy as np

from brain.errors import check_count
from game.engine.block import LANES
from game.engine.frame import COUNTED, MEASURED, UNOBSERVED
from game.engine.jit import WIDTH
from game.engine.kernel import Weights
from game.engine.simulation import Frames, Simulation
from game.engine.spec import Spec
from game.limits import MAX_THREADS
from game.world.courses import Courses
from game.world.dino import DINO
from game.world.lanes import Records

ENDING = ("frames", "crashed", "distance", "speed", "killer")  # known without `observe`
_STEPS_A_CALL = 1 << 25  # between calls Ctrl-C is heard
_DINOS_A_CHUNK = 4096  # or all on one course; a chunk's state then stays in the cache
_CHUNKS_A_THREAD = 2  # so that one with slow courses is not waited for
_STEPS_A_THREAD = 1 << 20  # less is not worth starting one for


def run_batch(
    spec: Spec,
    weights: Weights,
    courses: Courses,
    frames: Frames,
    threads: int | None = None,
    fields: Sequence[str] | None = ENDING,
) -> Records:
    """The final `fields`, or with None all, of a new dino for each row of `weights` and course.

    The result is (rows, courses). `frames` is one length, or one for each course.
    `courses` are left as they are.
    """
    fields = fields or DINO.names or ()
    results = np.zeros((len(weights), len(courses)), [(name, DINO[name]) for name in fields])
    lengths = np.broadcast_to(frames, len(courses))
    threads = cores() if threads is None else check_count("threads", threads, 1, MAX_THREADS)
    threads = min(threads, math.ceil(len(weights) * int(lengths.sum()) / _STEPS_A_THREAD))
    threads = max(threads, 1) if spec.threaded else 1
    if not results.size:
        return results
    one_length = np.ndim(frames) == 0
    chunks = list(_chunks(len(weights), len(courses), threads, one_length))
    chunks.reverse()
    observed = MEASURED if "margin" in fields else COUNTED if {*fields} - {*ENDING} else UNOBSERVED

    def work(stop: Event) -> None:
        while not stop.is_set():
            try:
                rows, columns = chunks.pop()
            except IndexError:
                return
            simulation, chunk = spec.start(weights[rows], courses[columns]), results[rows, columns]
            _play(simulation, frames if one_length else lengths[columns], observed, stop)
            dinos = simulation.dinos.reshape(chunk.shape[::-1]).T
            for name in fields:
                chunk[name] = dinos[name]

    _run(work, min(threads, len(chunks)))
    return results


def _chunks(
    policies: int, courses: int, threads: int, one_length: bool
) -> Iterator[tuple[slice, slice]]:
    """Rows and columns to play together: many policies on shared courses, or one on many."""
    # A lane that unfolds a course of its own costs about twice one that shares.
    own_cost = 2 * policies * math.ceil(courses / WIDTH)
    if one_length and own_cost < courses * math.ceil(policies / WIDTH):
        parts = max(threads / policies, courses / _DINOS_A_CHUNK)
        return product(_parts(policies, policies), _parts(courses, parts, LANES))
    parts = max(threads * _CHUNKS_A_THREAD * (threads > 1), policies * courses / _DINOS_A_CHUNK)
    return product(_parts(policies, threads / courses, LANES), _parts(courses, parts))


def _parts(count: int, parts: float, multiple: int = 1) -> list[slice]:
    size = math.ceil(count / math.ceil(parts) / multiple) * multiple
    return [slice(start, start + size) for start in range(0, count, size)]


def _play(simulation: Simulation, frames: Frames, observed: int, stop: Event) -> None:
    while np.any(frames) and (living := simulation.living) and not stop.is_set():
        part = np.minimum(frames, max(512, _STEPS_A_CALL // max(living, LANES)))
        simulation.advance(part, observed)
        frames = frames - part


def _run(work: Callable[[Event], None], threads: int) -> None:
    stop = Event()
    if threads == 1:
        work(stop)
        return
    with ThreadPoolExecutor(threads - 1) as pool:
        try:
            helpers = [pool.submit(work, stop) for _ in range(threads - 1)]
            work(stop)
            for helper in helpers:
                helper.result()
        finally:
            stop.set()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
