"""The passage of time in the evolution scene: which generation is on show, and at what speed."""

import math
from typing import Any, Final, Literal, TypeAlias

from game.training.reports import Summary
from game.training.run import Run
from game.training.trainer import is_done
from game.ui.lab.lineage import Lineage
from game.ui.lab.pacing import Pacing
from game.ui.lab.playback import GenerationPlayback
from game.ui.lab.trainer_thread import TrainerThread
from game.ui.timing import Metronome

Speed: TypeAlias = float | Literal["auto", "max"]

MAX: Final = "max"
LINGER_SECONDS = 0.8
GLIMPSE_SECONDS = 0.1  # between generations that are shown at all, when skipping


class Session:
    def __init__(self, run: Run, speed: Speed) -> None:
        self.run, self.speed, self.paused = run, speed, False
        self.playback: GenerationPlayback | None = None
        self.lineage = Lineage()
        self.settings = run.trainer.settings  # with changes that the trainer may not have yet
        self._history = list(run.trainer.progress.history)
        self._wanted = len(self._history) + 1
        self._trainer_thread = TrainerThread(run)
        self._metronome = Metronome()
        self._lingered = self._since_glimpse = 0.0
        self._pacing: Pacing | None = None

    @property
    def generation(self) -> int:
        return len(self._history)

    @property
    def history(self) -> list[Summary]:
        """The generations that the viewer has seen to their end."""
        return self._history[:-1] if self.playback and not self.playback.is_over else self._history

    @property
    def is_hurrying(self) -> bool:
        """Whether generations go by unplayed."""
        return (self.speed == MAX and not self.paused) or self._wanted > self.generation + 1

    @property
    def is_finished(self) -> bool:
        if self.playback and not (self.playback.is_over and self._has_lingered):
            return False
        return is_done(self.settings, self._history)

    @property
    def pace(self) -> float:
        """Frames for each sixtieth of a second."""
        if not isinstance(self.speed, str):
            return self.speed
        if self._pacing and self.playback and not self.playback.is_over:
            return self._pacing.speed(self.playback.frame)
        return 1

    def update(self, seconds: float) -> None:
        self._since_glimpse += seconds
        if not self.is_hurrying or self._since_glimpse >= GLIMPSE_SECONDS:
            self._receive()
        playback = self.playback
        if playback and not self.paused:
            if self.speed == MAX and not playback.is_over:
                playback.skip_to_end()
            elif not playback.is_over:
                playback.play(self._metronome.frames(seconds, self.pace))
            else:
                self._lingered += seconds
            if playback.is_over and self._has_lingered:
                self._wanted = max(self._wanted, self.generation + 1)
        self._trainer_thread.train_to(
            math.inf if self.speed == MAX and not self.paused else self._wanted
        )

    def step(self) -> None:
        self.paused = True
        if self.playback and self.playback.is_over:
            self.skip(1)
        elif self.playback:
            self.playback.play(1)

    def skip(self, generations: int) -> None:
        if self.playback:
            self.playback.skip_to_end()
        self._lingered = math.inf
        self._wanted = max(self._wanted - 1, self.generation) + generations

    def change(self, **values: Any) -> None:
        """From the next generation that is bred."""
        self.settings = self.settings.changed(self.generation + 1, values)
        self._trainer_thread.change(values)

    def close(self) -> None:
        self._trainer_thread.close()

    @property
    def _has_lingered(self) -> bool:
        if isinstance(self.speed, str):
            return self.speed == MAX or not self._pacing or self._lingered >= self._pacing.linger
        return self._lingered >= LINGER_SECONDS / self.speed

    def _receive(self) -> None:
        reports = self._trainer_thread.reports()
        for report in reports:
            self.lineage.add(report)
            self._history.append(report.summary)
        if not reports:
            return
        self.playback = GenerationPlayback(reports[-1])
        self._pacing = Pacing(reports[-1], self.playback.length)
        self._lingered = self._since_glimpse = 0.0
        if is_done(self.settings, self._history) and self._wanted > self.generation:
            self.skip(0)
            self._wanted = self.generation
        elif self._wanted > self.generation:
            self.playback.skip_to_end()
