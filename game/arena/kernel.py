"""The kernel: brains play courses, LANES at a time, and the caller's state advances."""

from collections.abc import Callable
from functools import cache
from threading import Lock

import msgspec
import numpy as np
from numpy.typing import NDArray

from brain.compiling import compiled
from game.arena.anatomy import Anatomy
from game.arena.bench import (
    LANES,
    act,
    aligned,
    bench_layout,
    log_actions,
    seat_brain,
    seat_living,
    unseat,
)
from game.arena.forward import decide
from game.world.course import FRAME, Tape, unfold
from game.world.courses import Courses
from game.world.lanes import Records, copy_lane, one_lane, side_by_side

Weights = NDArray[np.float32]

# The living are regrouped after each stretch: often while they are young and die fast.
SHORTEST_STRETCH, LONGEST_STRETCH = 320, 2048

_NO_LOG = np.empty((0, 0), np.uint8)
_building = Lock()


def advance(
    anatomy: Anatomy,
    weights: Weights,
    dinos: Records,
    courses: Courses,
    frames: int,
    log: NDArray[np.uint8] = _NO_LOG,
    observed: bool = True,
) -> None:
    """Play `frames` more frames, updating `dinos` and `courses` in place.

    Either there is one course and each dino has its own row of `weights`, or there is one row
    and each dino has its own course. Those who have crashed stay as they are. A shared course
    stops some way after the last crash. A `log` of shape (dinos, frames) receives the actions.
    It is faster if the dinos need not be `observed` (see `game.world.dino.observe`).
    """
    shared = len(courses) == 1
    if (len(weights), len(courses)) not in [(len(dinos), 1), (1, len(dinos))]:
        raise ValueError("each dino needs its own brain or its own course")
    if weights.shape[1] != anatomy.parameter_count:
        raise ValueError(f"a brain needs {anatomy.parameter_count} weights")
    weights = weights.view()
    weights.flags.writeable = False  # numba would compile once for each kind
    if shared:
        track = one_lane(np.empty(min(frames, LONGEST_STRETCH), FRAME))
    else:
        track = aligned(side_by_side(FRAME, LANES))
    bench = aligned(bench_layout(anatomy))
    state, tape, draws = one_lane(courses.state), courses.tape, courses.draws
    with _building:
        play = _kernel(anatomy, shared)
    play(weights, one_lane(dinos), state, tape, draws, frames, bench, track, log, observed)


@cache
def _kernel(anatomy: Anatomy, shared: bool) -> Callable[..., None]:
    anatomy_json = msgspec.json.encode(anatomy).decode()

    def play(
        weights: Weights,
        dinos: Records,
        courses: Records,
        tape: Tape,
        draws: Tape,
        frames: int,
        benches: Records,
        track: Records,
        log: NDArray[np.uint8],
        observed: bool,
    ) -> None:
        bench = benches[0]
        if not shared:
            for lane in range(LANES):
                seat_brain(bench, weights, 0, lane)
        played, anyone_played = 0, True
        while anyone_played and played < frames:
            stretch = min(max(played // 2, SHORTEST_STRETCH), LONGEST_STRETCH, frames - played)
            if shared:
                for at in range(stretch):
                    unfold(courses[0], track[at], tape, draws)
            waiting, anyone_played = 0, False
            while waiting < len(dinos):
                seated, waiting = seat_living(bench, dinos, waiting)
                anyone_played |= seated > 0
                for lane in range(seated if shared else LANES):
                    if shared:
                        seat_brain(bench, weights, bench.seats[lane], lane)
                    else:  # an empty lane runs along on any valid course
                        copy_lane(courses[max(bench.seats[lane], 0)], 0, bench.courses, lane)
                at = 0
                while seated > 0:
                    frame = track[at if shared else 0]
                    if not shared:
                        unfold(bench.courses, frame, tape, draws)
                    decide(bench, frame, anatomy_json)
                    if len(log):
                        log_actions(bench, log, played + at)
                    at += 1
                    if act(bench, frame, observed) | (at == stretch):
                        seated -= unseat(bench, frame, dinos, courses, at, at == stretch)
            played += stretch

    return compiled(play, anatomy_json, shared)
