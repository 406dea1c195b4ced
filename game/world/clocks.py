"""Frame durations: the standard frame, and a model of a browser's clock on a real screen.

A screen is a number: a refresh rate in Hz, `steady` of one, or STANDARD. Its tape is a loop of
frame durations, on which a course starts anywhere.
"""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

STANDARD = 0  # in place of a refresh rate: every frame lasts exactly STANDARD_DT
STANDARD_DT = 1000 / 60
# A throttled page gets 30 Hz. Our script paces a faster screen down to a frame in 6.8 ms.
SLOWEST_HZ, FASTEST_HZ = 30, 147

_LONGEST_TAPE, _ALL_TAPES = 1 << 16, 1 << 20
_STRETCH = 1 << 10  # frames for which the machine stays equally busy
_JITTER_MS = (0.08, 0.6)  # Chromium showed about 0.1 with no window, and 0.5 with one
_STALL_SHARE, _STALL_MS = 0.001, 33.3


def steady(hz: int) -> int:
    """A screen of this rate whose clock never wavers."""
    return -hz


def refresh_rate(screen: int) -> int:
    return abs(screen) or 60


def _busy_and_steady(rates: Iterable[int]) -> tuple[int, ...]:
    return tuple(screen for hz in rates for screen in (hz, steady(hz)))


SCREEN_MIX = (STANDARD, STANDARD, STANDARD, 60, 120, 144)
# Nearly all of a good brain's crashes are at the two ends of the range, so those come more often.
ANY_SCREEN = (
    (STANDARD,) * 118
    + _busy_and_steady(range(SLOWEST_HZ, FASTEST_HZ + 1))
    + _busy_and_steady((30, 30, 31, 32, 33)) * 8
    + _busy_and_steady((120, 125, 140, 144, 146, 147)) * 6
)


def tape_frames(screen_count: int) -> int:
    """The length of each screen's tape. Many screens share the memory of a few."""
    return min(_LONGEST_TAPE, _ALL_TAPES // screen_count)


@lru_cache(16)
def clock_tape(screens: tuple[int, ...]) -> NDArray[np.float64]:
    """The screens' tapes, end to end, in ms."""
    frames = tape_frames(len(screens))
    return np.concatenate([_frame_times(screen, frames) for screen in screens])


def _frame_times(screen: int, frames: int) -> NDArray[np.float64]:
    if screen == STANDARD:
        return np.full(frames, STANDARD_DT)
    hz = refresh_rate(screen)
    if screen == steady(hz):
        return np.diff((np.arange(frames + 1) * 1000 / hz).round(1)).round(1)
    rng = np.random.default_rng(hz)
    jitter = rng.uniform(*_JITTER_MS, -(-frames // _STRETCH)).repeat(_STRETCH)[:frames]
    times = rng.normal(1000 / hz, jitter).clip(min=0.1)
    times[rng.random(frames) < _STALL_SHARE] = max(_STALL_MS, 2000 / hz)
    return times.round(1)  # browsers coarsen their clock to 0.1 ms
