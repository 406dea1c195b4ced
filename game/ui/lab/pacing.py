"""The automatic speed: normal around the deaths that matter most, and fast in between."""

import numpy as np

from game.training.reports import Report

BEFORE, AFTER = 60, 20  # frames around a death
LEAST_HURRY = 3


class Pacing:
    """Each generation gets less time than the last, so any run fits in about two minutes."""

    def __init__(self, report: Report, length: int) -> None:
        summary = report.summary
        seconds = 15 / summary.generation**0.8
        highlights = int(0.8 * seconds * 60 / (BEFORE + AFTER))
        if summary.champion_generation == summary.generation:
            highlights = max(highlights, 1)
        self.linger = min(seconds / 8, 1.0)  # on the last frame

        deaths = report.runs["frames"][report.runs["crashed"] == 1]
        frames, counts = np.unique(deaths, return_counts=True)
        # Many deaths are worth seeing, and so are those of dinos that got far.
        worth = np.sqrt(counts) * (1 + 3 * frames / length)
        self._spans: list[tuple[int, int]] = []
        while len(self._spans) < highlights and worth.any():
            frame = int(frames[worth.argmax()])
            self._spans.append((frame - BEFORE, frame + AFTER))
            worth[(frames > frame - BEFORE / 2) & (frames < frame + AFTER)] = 0
        self._spans.sort()
        self._hurry = max(LEAST_HURRY, length / (60 * max(0.3 * seconds, min(seconds, 0.6))))

    def speed(self, frame: int) -> float:
        """Never so fast that one tick jumps into the middle of a highlight."""
        for start, end in self._spans:
            if frame < end:
                return min(self._hurry, max(1, (start - frame) / 4))
        return self._hurry
