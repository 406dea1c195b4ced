"""Courses ready to be played, from seeds or from a recording's draws and frame times."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.world.clocks import STANDARD, TAPE_FRAMES, clock_tape
from game.world.course import COURSE, Tape
from game.world.draws import scramble, seeded_draw
from game.world.lanes import Records
from game.world.rules import CHROME, Rules
from game.world.shapes import STANDARD_X

# Draw numbers that no course reaches, which settle the rest of a seed's course.
_SCREEN_DRAW, _TAPE_DRAW, _DINO_X_DRAW = (np.array([2**62 + n], np.uint64) for n in range(3))


@dataclass(frozen=True)
class Courses:
    """The state of some courses, with the tapes that they read. Playing advances `state`."""

    state: Records
    tape: Tape
    draws: Tape = field(default_factory=lambda: np.empty(0))

    @classmethod
    def from_seeds(
        cls, seeds: ArrayLike, screens: tuple[int, ...] = (STANDARD,), rules: Rules = CHROME
    ) -> Self:
        """One course a seed. The seed picks one of `screens` and, on a real one, the dino's x."""
        seeds = np.asarray(seeds, np.uint64)
        screen = _pick(seeds, _SCREEN_DRAW, len(screens))
        is_standard = np.array(screens)[screen] == STANDARD
        state = np.zeros(len(seeds), COURSE)
        state["seed"] = seeds
        state["dino_x"] = np.where(is_standard, STANDARD_X, _pick(seeds, _DINO_X_DRAW, 26))
        state["tape_start"] = screen * TAPE_FRAMES
        state["tape_end"] = state["tape_start"] + TAPE_FRAMES
        state["tape_at"] = state["tape_start"] + _pick(seeds, _TAPE_DRAW, TAPE_FRAMES)
        for name in ("top_speed", "acceleration", "gap_coefficient", "bird_speed"):
            state[name] = getattr(rules, name)
        state["speed"] = rules.start_speed + rules.acceleration  # a restart runs one empty frame
        state["figure"] = -1
        state["dt"] = clock_tape(screens)[state["tape_at"]]
        return cls(state, clock_tape(screens))

    def with_frame_times(self, frame_times: Tape) -> Self:
        state = self.state.copy()
        state["tape_start"] = state["tape_at"] = 0
        state["tape_end"], state["dt"] = len(frame_times), frame_times[0]
        return replace(self, state=state, tape=frame_times)

    def typical_frame_ms(self) -> NDArray[np.float64]:
        """For each course, the median of the first frames on its tape."""
        sample = self.tape[self.state["tape_start"][:, None] + np.arange(31, dtype=np.uint64)]
        return np.asarray(np.median(sample, axis=1))

    def copy(self) -> Self:
        return replace(self, state=self.state.copy())

    def __len__(self) -> int:
        return len(self.state)

    def __getitem__(self, part: slice) -> Self:
        """A view: advancing it advances these."""
        return replace(self, state=self.state[part])


def course_seeds(series: int, count: int) -> NDArray[np.uint64]:
    """The first `count` seeds of a numbered series of courses."""
    first = scramble(np.array([series], np.uint64) + np.uint64(1))
    seeds: NDArray[np.uint64] = first + np.arange(count, dtype=np.uint64)
    return seeds


def _pick(seeds: NDArray[np.uint64], draw: NDArray[np.uint64], choices: int) -> NDArray[np.uint64]:
    return np.asarray(seeded_draw(seeds, draw) * choices).astype(np.uint64)
