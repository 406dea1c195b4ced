"""The champion, running on by itself when training is over."""

import numpy as np

from game.policies.interface import Policy
from game.ui.decision import Decision
from game.ui.stage import Moment
from game.ui.timing import Metronome
from game.world.courses import Courses

NAME = "champion"
DAZED_FRAMES = 60


class VictoryLap:
    def __init__(self, brain: Policy, seed: int) -> None:
        self.brain, self._dice = brain, np.random.default_rng(seed)
        self._metronome = Metronome()
        self._dazed = 0
        self._start()

    def update(self, seconds: float, speed: float) -> None:
        if frames := self._metronome.frames(seconds, speed):
            self.step(frames)

    def step(self, frames: int = 1) -> None:
        if not self.dinos["crashed"][0]:
            self._simulation.advance(frames)
        elif self._dazed < DAZED_FRAMES:
            self._dazed += frames
        else:
            self._start()

    def moment(self) -> Moment:
        return Moment(self.course, self.dinos, np.zeros(1, np.intp), 0, NAME, self.decision())

    def decision(self) -> Decision:
        return Decision.of(self.brain, self._simulation, 0, NAME)

    def _start(self) -> None:
        course = Courses.from_seeds([self._dice.integers(2**63)], rules=self.brain.rules)
        self._simulation, self._dazed = self.brain.start(course), 0
        self.course, self.dinos = self._simulation.courses, self._simulation.dinos
