"""Every brain on every course, spread over threads."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from threading import Event

import numpy as np
from numpy.typing import ArrayLike, NDArray

from brain.errors import InputError, check_count, check_finite
from game.arena.anatomy import DEFAULT_ANATOMY, Anatomy
from game.arena.bench import LANES
from game.arena.bins import Bins
from game.arena.kernel import Weights, advance
from game.arena.limits import MAX_FRAMES, MAX_THREADS
from game.world.courses import Courses
from game.world.dino import DINO, new_dinos
from game.world.lanes import Records

OUTCOME = ("frames", "crashed", "distance", "speed", "killer")
_STEPS_A_CALL = 1 << 25  # between calls Ctrl-C is heard
_COURSES_A_HEAT = 4096  # each heat plays on a copy of its courses
_STEPS_A_THREAD = 1 << 20  # less is not worth starting one for


def evaluate(
    weights: ArrayLike, seeds: ArrayLike, frames: int, threads: int | None = None
) -> NDArray[np.int64]:
    """How many of `frames` standard frames each default brain survives on each seed's course.

    `weights` is (brains, 155) and the result (brains, len(seeds)). The frame of a crash does not
    count. `threads` defaults to every core, and never changes the result.
    """
    brains = np.atleast_2d(check_finite("weights", weights, np.float32))
    if brains.shape[1:] != (DEFAULT_ANATOMY.parameter_count,):
        raise InputError(f"weights must have shape (brains, 155), not {np.shape(weights)}")
    courses = Courses.from_seeds(check_seeds(seeds))
    frames = check_count("frames", frames, 0, MAX_FRAMES)
    return race(DEFAULT_ANATOMY, brains, courses, frames, threads, ("frames",))["frames"]


def check_seeds(seeds: ArrayLike) -> NDArray[np.uint64]:
    listed = np.atleast_1d(np.array(seeds, object))
    return np.array([check_count("a seed", seed, 0, 2**64 - 1) for seed in listed], np.uint64)


def race(
    anatomy: Anatomy | Bins,
    weights: Weights,
    courses: Courses,
    frames: int | NDArray[np.int64],
    threads: int | None = None,
    fields: Sequence[str] | None = OUTCOME,
) -> Records:
    """The final `fields`, or with None all, of a new dino for each brain and course.

    The result is (brains, courses). `frames` is one length, or one for each course.
    `courses` are left as they are.
    """
    fields = fields or DINO.names or ()
    results = np.zeros((len(weights), len(courses)), [(name, DINO[name]) for name in fields])
    lengths = np.broadcast_to(frames, len(courses))
    threads = cores() if threads is None else check_count("threads", threads, 1, MAX_THREADS)
    threads = min(threads, math.ceil(len(weights) * int(lengths.sum()) / _STEPS_A_THREAD))
    if not threads:
        return results
    heats = list(_heats(len(weights), len(courses), threads, one_length=np.ndim(frames) == 0))
    heats.reverse()
    observed = not set(fields) <= set(OUTCOME)

    def work(stop: Event) -> None:
        while not stop.is_set():
            try:
                rows, columns = heats.pop()
            except IndexError:
                return
            heat, length = results[rows, columns], int(lengths[columns.start])
            dinos = _play(anatomy, weights[rows], courses[columns].copy(), length, observed, stop)
            for name in fields:
                heat[name] = dinos[name].reshape(heat.shape)

    _run(work, min(threads, len(heats)))
    return results


def _heats(
    brains: int, courses: int, threads: int, one_length: bool
) -> Iterator[tuple[slice, slice]]:
    """Rows and columns to play together: many brains on one course, or one brain on many."""
    # A lane that unfolds a course of its own costs about twice one that shares.
    if one_length and 2 * brains * math.ceil(courses / LANES) < courses * math.ceil(brains / LANES):
        parts = math.ceil(max(threads / brains, courses / _COURSES_A_HEAT))
        return product(_parts(brains, brains), _parts(courses, parts, LANES))
    return product(_parts(brains, math.ceil(threads / courses), LANES), _parts(courses, courses))


def _parts(count: int, parts: int, multiple: int = 1) -> list[slice]:
    size = math.ceil(count / parts / multiple) * multiple
    return [slice(start, start + size) for start in range(0, count, size)]


def _play(
    anatomy: Anatomy | Bins,
    weights: Weights,
    courses: Courses,
    frames: int,
    observed: bool,
    stop: Event,
) -> Records:
    dinos = new_dinos(max(len(weights), len(courses)))
    while frames and (living := len(dinos) - int(dinos["crashed"].sum())) and not stop.is_set():
        slab = min(frames, max(512, _STEPS_A_CALL // max(living, LANES)))
        advance(anatomy, weights, dinos, courses, slab, observed=observed)
        frames -= slab
    return dinos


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
