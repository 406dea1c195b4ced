"""The kernel: brains play courses, LANES at a time, and the caller's state advances."""

from collections.abc import Callable
from functools import cache
from threading import Lock

import msgspec
import numpy as np
from numpy.typing import NDArray

from brain.compiling import compiled, source_digest
from game.arena.anatomy import Anatomy
from game.arena.bench import (
    LANES,
    act,
    aligned,
    bench_layout,
    delay_actions,
    log_actions,
    seat_brain,
    seat_living,
    unseat,
)
from game.arena.bins import Bins, Cuts, look_up
from game.arena.forward import decide
from game.world.course import FRAME, Tape, unfold
from game.world.courses import Courses
from game.world.lanes import Record, Records, copy_lane, one_lane, rule, side_by_side
from game.world.perception import blur, look_further, looks_further
from game.world.reaction import draw_lag

Weights = NDArray[np.float32]

# The living are regrouped after each stretch: often while they are young and die fast.
SHORTEST_STRETCH, LONGEST_STRETCH = 320, 2048

_NO_LOG = np.empty((0, 0), np.uint8)
_building = Lock()
source_digest("game")


def advance(
    anatomy: Anatomy | Bins,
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
    stops some way after the last crash. A `log`, (dinos, frames), receives the keys pressed.
    It is faster if the dinos need not be `observed` (see `game.world.dino.observe`).
    """
    is_table = isinstance(anatomy, Bins)
    shared = len(courses) == 1 and not is_table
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
    bench = aligned(bench_layout(anatomy, shared))
    state, tape, draws = one_lane(courses.state), courses.tape, courses.draws
    with _building:
        play = _kernel(anatomy, shared, courses.rules.noise > 0, courses.rules.delay > 0)
    play(weights, one_lane(dinos), state, tape, draws, frames, bench, track, log, observed)


@cache
def _kernel(anatomy: Anatomy | Bins, shared: bool, noisy: bool, late: bool) -> Callable[..., None]:
    """Numba leaves out the branches that these constants rule out."""
    plan_json = msgspec.json.encode((anatomy, noisy)).decode()
    is_table, further, sensors = (
        isinstance(anatomy, Bins),
        looks_further(anatomy.sensors),
        len(anatomy.sensors),
    )
    gauges, axes = anatomy.cuts() if isinstance(anatomy, Bins) else (np.empty((0, 0)),) * 2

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
        if not shared and not is_table:
            for lane in range(bench.weights.shape[1]):
                seat_brain(bench, weights, 0, lane)
        played, anyone_played = 0, True
        while anyone_played and played < frames:
            stretch = min(max(played // 2, SHORTEST_STRETCH), LONGEST_STRETCH, frames - played)
            if shared:
                for at in range(stretch):
                    if further or noisy or late:
                        _foresee(courses[0], track[at], further, sensors * noisy, late)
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
                        if further or noisy or late:
                            _foresee(bench.courses, frame, further, sensors * noisy, late)
                        unfold(bench.courses, frame, tape, draws)
                    if is_table:
                        look_up(Cuts(gauges, axes), weights[0], frame, bench)
                    else:
                        decide(bench, frame, plan_json)
                    if late:
                        delay_actions(bench, frame)
                    if len(log):
                        log_actions(bench, log, played + at)
                    at += 1
                    if act(bench, frame, observed) | (at == stretch):
                        seated -= unseat(bench, frame, dinos, courses, at, at == stretch)
            played += stretch

    return compiled(play, plan_json, shared, late)


@rule
def _foresee(
    courses: Record, frames: Record, further: bool, noisy_sensors: int, late: bool
) -> None:
    if further:
        look_further(courses, frames)
    blur(courses, frames, noisy_sensors)
    if late:
        draw_lag(courses, frames)
