"""The automatic speed: which generations are shown, and where a run slows down."""

from enum import Enum

import numpy as np

from game.ui.lab.generation import Generation

BEFORE, AFTER = 10, 115  # frames around a death, which takes a while to pass through the herd
LEAST_HURRY = 3
# The generations from which one more may be shown in brief. They thin out, so any run fits.
SHOWINGS = (2, 5, 11, 24)
LONGEST_LAPSE = 25.0  # seconds without a generation shown


class Tempo(Enum):
    FULL = "every act, slowly enough to be read"
    BRIEF = "every act, quickly"
    LAPSE = "only the outcome"


class Programme:
    """It looks only at what has happened, as the trainer must not run ahead of the viewer."""

    def __init__(self) -> None:
        self._seen = self._shown = 0
        self._lapsed = 0.0

    def tempo(self, generation: Generation, is_last: bool) -> Tempo:
        self._seen += 1
        if self._seen == 1:
            return Tempo.FULL
        allowed = sum(self._seen >= start for start in SHOWINGS)
        has_first = any(milestone.frame is not None for milestone in generation.milestones)
        has_news = bool(generation.milestones) or self._seen == 2
        if (
            is_last
            or (has_first and self._shown <= allowed)
            or (has_news and self._shown < allowed)
            or self._lapsed > LONGEST_LAPSE
        ):
            self._shown, self._lapsed = self._shown + 1, 0.0
            return Tempo.BRIEF
        self._lapsed += self.glimpse(generation)
        return Tempo.LAPSE

    def glimpse(self, generation: Generation) -> float:
        """The seconds for a generation in a time-lapse."""
        seconds = min(max(4 / self._seen, 0.05), 0.5)
        return max(2 * seconds, 0.7) if generation.milestones else seconds


class RunPacing:
    """Normal speed around the firsts and the deaths that matter most, and fast in between."""

    def __init__(self, generation: Generation, length: int, tempo: Tempo) -> None:
        runs, is_full = generation.report.runs, tempo is Tempo.FULL
        firsts = [each.frame for each in generation.milestones if each.frame is not None]
        self._spans = [(frame - 60, frame + 30) for frame in firsts]
        frames, counts = np.unique(runs["frames"][runs["crashed"] == 1], return_counts=True)
        # Many deaths are worth seeing, and so are those of dinos that got far.
        worth = np.sqrt(counts) * (1 + 3 * frames / length)
        while len(self._spans) < (3 if is_full else 1) and worth.any():
            frame = int(frames[worth.argmax()])
            self._spans.append((frame - BEFORE, frame + AFTER))
            worth[(frames > frame - AFTER) & (frames < frame + AFTER)] = 0
        self._spans += [(0, 300 if is_full else 20)]
        self._spans.sort()
        self._hurry = max(LEAST_HURRY, length / (60 * (3 if is_full else 1.6)))

    def speed(self, frame: int) -> float:
        """Never so fast that one tick jumps into the middle of a highlight."""
        for start, end in self._spans:
            if frame < end:
                return min(self._hurry, max(1, (start - frame) / 4))
        return self._hurry
