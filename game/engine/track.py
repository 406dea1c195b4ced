"""A track: the frames of one course, laid out ahead of the dinos that share it."""

import numpy as np
from numpy.typing import NDArray

from brain.compiling import compiled, inlined
from game.engine.codegen import scroller
from game.engine.frame import Extras
from game.engine.jit import call
from game.world.courses import Courses
from game.world.lanes import Record, Records, copy_lane, one_lane
from game.world.shapes import FIELD_WIDTH
from game.world.unfolding import COURSE, FRAME, Tape, spawn


def lay(course: Courses, extras: Extras, track: Records, states: Records) -> None:
    """Advance one course, filling in FRAME records and its COURSE record after each."""
    code, tapes = scroller(extras, one_course=True), (course.tape, course.draws)
    logs = one_lane(track), one_lane(states)
    lay_track(code.address, one_lane(course.state), *tapes, *logs)


def wind(courses: Courses, starts: NDArray[np.int64], room: float) -> None:
    """Advance each to its frame in `starts`, and on until nothing is within `room` frames."""
    code, tapes = scroller(Extras(), one_course=True), (courses.tape, courses.draws)
    scratch = one_lane(np.empty(1, FRAME)), one_lane(np.empty(1, COURSE))
    _wind(code.address, one_lane(courses.state), *tapes, *scratch, starts, room)


@compiled
def lay_track(
    scroller: int, courses: Records, tape: Tape, draws: Tape, track: Records, states: Records
) -> None:
    """Advance the first of `courses` through all of `track`. `states` may be empty."""
    for at in range(len(track)):
        _unfold(scroller, courses[0], track[at], tape, draws)
        if len(states):
            copy_lane(courses[0], 0, states[at], 0)


@compiled
def _wind(
    scroller: int,
    courses: Records,
    tape: Tape,
    draws: Tape,
    track: Records,
    copies: Records,
    starts: NDArray[np.int64],
    room: float,
) -> None:
    frame, ahead = track[0], copies[0]  # a copy goes one frame further, to see what is in the way
    for index in range(len(courses)):
        copy_lane(courses[index], 0, ahead, 0)
        while True:
            has_arrived = ahead.frame[0] >= starts[index]
            if has_arrived:
                copy_lane(ahead, 0, courses[index], 0)
            _unfold(scroller, ahead, frame, tape, draws)
            distance = frame.distance[0]
            if has_arrived & ((distance >= room * frame.speed[0]) | (distance >= FIELD_WIDTH)):
                break


@inlined
def _unfold(scroller: int, course: Record, frame: Record, tape: Tape, draws: Tape) -> None:
    if call(scroller, course, frame, tape, tape, 1):
        spawn(course, 0, frame.speed[0], draws)
