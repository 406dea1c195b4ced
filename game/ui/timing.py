"""From real time to game frames."""

from bisect import bisect_left, bisect_right

SPEEDS = (1, 2, 4, 8, 16, 32, 64)


class Metronome:
    """Sixty frames to the second, however often it is asked."""

    def __init__(self) -> None:
        self._owed = 0.5  # at 60 Hz, jitter then never turns one frame a tick into none or two

    def frames(self, seconds: float, speed: float = 1) -> int:
        due, self._owed = divmod(self._owed + 60 * seconds * speed, 1)
        return int(due)


def faster(speed: float) -> float:
    return SPEEDS[min(bisect_right(SPEEDS, speed), len(SPEEDS) - 1)]


def slower(speed: float) -> float:
    return SPEEDS[max(bisect_left(SPEEDS, speed) - 1, 0)]


def phase(progress: float, start: float, end: float) -> float:
    """From 0 to 1 while `progress` goes from `start` to `end`, gently at first and at last."""
    share = min(max((progress - start) / (end - start), 0.0), 1.0)
    return share * share * (3 - 2 * share)
