"""Frame durations: the standard frame, and a model of a browser's clock on a real screen."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

STANDARD = 0  # in place of a refresh rate: every frame lasts exactly STANDARD_DT
STANDARD_DT = 1000 / 60
# For drills and validation. Standard frames, on which brains are compared, count for half.
SCREEN_MIX = (STANDARD, STANDARD, STANDARD, 60, 120, 144)

TAPE_FRAMES = 1 << 16  # a course starts anywhere on its screen's tape, and loops
_STRETCH = 1 << 10  # frames for which the machine stays equally busy
_JITTER_MS = (0.08, 0.6)  # Chromium showed about 0.1 with no window, and 0.5 with one
_STALL_SHARE, _STALL_MS = 0.001, 33.3


@cache
def clock_tape(screens: tuple[int, ...]) -> NDArray[np.float64]:
    """TAPE_FRAMES durations in ms for each screen, end to end."""
    return np.concatenate([_frame_times(hz) for hz in screens])


@cache
def _frame_times(hz: int) -> NDArray[np.float64]:
    if hz == STANDARD:
        return np.full(TAPE_FRAMES, STANDARD_DT)
    rng = np.random.default_rng(hz)
    jitter = rng.uniform(*_JITTER_MS, TAPE_FRAMES // _STRETCH).repeat(_STRETCH)
    times = rng.normal(1000 / hz, jitter).clip(min=0.1)
    times[rng.random(TAPE_FRAMES) < _STALL_SHARE] = max(_STALL_MS, 2000 / hz)
    return times.round(1)  # browsers coarsen their clock to 0.1 ms
