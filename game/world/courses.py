"""Courses ready to be played, from seeds or from a recording's draws and frame times."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from brain.compiling import inlined
from brain.errors import check_count
from game.world.clocks import STANDARD, clock_tape, refresh_rate, tape_frames
from game.world.draws import SETTING_DRAWS, scramble, seeded_draw
from game.world.lanes import Record, Records
from game.world.rules import CHROME, Rules
from game.world.shapes import STANDARD_X
from game.world.unfolding import COURSE, Tape

_SCREEN_DRAW, _TAPE_DRAW, _DINO_X_DRAW = range(SETTING_DRAWS, SETTING_DRAWS + 3)
_tape_frames = inlined(tape_frames)  # here, so that reading settings need not load numba


@dataclass(frozen=True)
class Courses:
    """The state of some courses, with the tapes that they read. Playing advances `state`."""

    state: Records
    tape: Tape
    draws: Tape = field(default_factory=lambda: np.empty(0))
    rules: Rules = CHROME

    @classmethod
    def from_seeds(
        cls, seeds: ArrayLike, screens: tuple[int, ...] = (STANDARD,), rules: Rules = CHROME
    ) -> Self:
        """One course a seed. The seed picks one of `screens` and, on a real one, the dino's x."""
        seeds, (blanks, is_real, tape) = np.asarray(seeds, np.uint64), blank_courses(screens, rules)
        screen, dino_x, tape_at = pick_screen(seeds, is_real)
        state = blanks.take(screen)
        seed_course(state.view(np.recarray), slice(None), seeds, dino_x, tape_at, tape)
        return cls(state, tape, rules=rules)

    def with_frame_times(self, frame_times: Tape) -> Self:
        state = self.state.copy()
        state["tape_start"] = state["tape_at"] = 0
        state["tape_end"], state["dt"] = len(frame_times), frame_times[0]
        return replace(self, state=state, tape=frame_times)

    def typical_frame_ms(self) -> NDArray[np.float64]:
        """For each course, the median of the first frames on its tape."""
        sample = self.tape[self.state["tape_start"][:, None] + np.arange(31, dtype=np.uint64)]
        return np.sort(sample)[:, 15]

    def copy(self) -> Self:
        return replace(self, state=self.state.copy())

    def __len__(self) -> int:
        return len(self.state)

    def __getitem__(self, part: slice) -> Self:
        """A view: advancing it advances these."""
        return replace(self, state=self.state[part])


@lru_cache(16)
def blank_courses(
    screens: tuple[int, ...], rules: Rules
) -> tuple[Records, NDArray[np.bool_], Tape]:
    """For each screen a course without a seed, whether the screen is a real one, and their tape."""
    state, rates = np.zeros(len(screens), COURSE), np.array([*map(refresh_rate, screens)])
    state["tape_start"] = np.arange(len(screens)) * tape_frames(len(screens))
    state["tape_end"] = state["tape_start"] + tape_frames(len(screens))
    for name in ("top_speed", "acceleration", "gap_coefficient", "bird_speed", "noise"):
        state[name] = getattr(rules, name)
    state["lag"], state["lag_jitter"] = rules.delay * rates / 1000, rules.jitter * rates / 1000
    state["speed"] = rules.start_speed + rules.acceleration  # a restart runs one empty frame
    state["figure"], state["gap_share"] = -1, 1
    return state, np.array(screens, bool), clock_tape(screens)


def check_seeds(seeds: ArrayLike) -> NDArray[np.uint64]:
    listed = np.atleast_1d(np.array(seeds, object))
    return np.array([check_count("a seed", seed, 0, 2**64 - 1) for seed in listed], np.uint64)


def course_seeds(series: int, count: int) -> NDArray[np.uint64]:
    """The first `count` seeds of a numbered series of courses."""
    first = scramble(np.array([series], np.uint64) + np.uint64(1))
    seeds: NDArray[np.uint64] = first + np.arange(count, dtype=np.uint64)
    return seeds


@inlined
def pick_screen(seed: Any, is_real: NDArray[np.bool_]) -> tuple[Any, Any, Any]:
    """Which screen a seed is played on, the dino's x, and where on the tape it starts."""
    screen = _pick(seed, _SCREEN_DRAW, len(is_real))
    dino_x = STANDARD_X + is_real[screen] * (_pick(seed, _DINO_X_DRAW, 26) - STANDARD_X)
    frames = _tape_frames(len(is_real))
    return screen, dino_x, screen * frames + _pick(seed, _TAPE_DRAW, frames)


@inlined
def seed_course(blank: Record, lane: Any, seed: Any, dino_x: Any, tape_at: Any, tape: Tape) -> None:
    """Like `pick_screen`, this serves one seed in compiled code and an array of them in Python."""
    blank.seed[lane], blank.dino_x[lane] = seed, dino_x
    blank.tape_at[lane], blank.dt[lane] = tape_at, tape[tape_at]


@inlined
def _pick(seed: Any, draw: int, choices: int) -> Any:
    return np.int64(seeded_draw(seed, seed - seed + np.uint64(draw)) * choices)
