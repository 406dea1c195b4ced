"""Every policy on every course, spread over threads."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from threading import Event

import numpy as np
from numpy.typing import NDArray

from brain.errors import check_count
from game.engine.block import LANES
from game.engine.frame import COUNTED, MEASURED, UNOBSERVED
from game.engine.kernel import Weights
from game.engine.simulation import Simulation
from game.engine.spec import Spec
from game.limits import MAX_THREADS
from game.world.courses import Courses
from game.world.dino import DINO
from game.world.lanes import Records

ENDING = ("frames", "crashed", "distance", "speed", "killer")  # known without `observe`
_STEPS_A_CALL = 1 << 25  # between calls Ctrl-C is heard
_COURSES_A_CHUNK = 4096  # each chunk plays on a copy of its courses
_STEPS_A_THREAD = 1 << 20  # less is not worth starting one for


def run_batch(
    spec: Spec,
    weights: Weights,
    courses: Courses,
    frames: int | NDArray[np.int64],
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
    threads = threads if spec.threaded else min(threads, 1)
    if not threads:
        return results
    chunks = list(_chunks(len(weights), len(courses), threads, one_length=np.ndim(frames) == 0))
    chunks.reverse()
    observed = MEASURED if "margin" in fields else COUNTED if {*fields} - {*ENDING} else UNOBSERVED

    def work(stop: Event) -> None:
        while not stop.is_set():
            try:
                rows, columns = chunks.pop()
            except IndexError:
                return
            simulation, chunk = spec.start(weights[rows], courses[columns]), results[rows, columns]
            _play(simulation, int(lengths[columns.start]), observed, stop)
            for name in fields:
                chunk[name] = simulation.dinos[name].reshape(chunk.shape)

    _run(work, min(threads, len(chunks)))
    return results


def _chunks(
    policies: int, courses: int, threads: int, one_length: bool
) -> Iterator[tuple[slice, slice]]:
    """Rows and columns to play together: many policies on one course, or one on many."""
    # A lane that unfolds a course of its own costs about twice one that shares.
    own_cost = 2 * policies * math.ceil(courses / LANES)
    if one_length and own_cost < courses * math.ceil(policies / LANES):
        parts = math.ceil(max(threads / policies, courses / _COURSES_A_CHUNK))
        return product(_parts(policies, policies), _parts(courses, parts, LANES))
    return product(_parts(policies, math.ceil(threads / courses), LANES), _parts(courses, courses))


def _parts(count: int, parts: int, multiple: int = 1) -> list[slice]:
    size = math.ceil(count / parts / multiple) * multiple
    return [slice(start, start + size) for start in range(0, count, size)]


def _play(simulation: Simulation, frames: int, observed: int, stop: Event) -> None:
    while frames and (living := simulation.living) and not stop.is_set():
        part = min(frames, max(512, _STEPS_A_CALL // max(living, LANES)))
        simulation.advance(part, observed)
        frames -= part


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
