"""The champion, running on by itself when training is over."""

import secrets

import numpy as np

from game.arena.brains import Brain
from game.arena.kernel import advance
from game.arena.sight import ahead
from game.ui.stage import Moment
from game.ui.thought import Thought
from game.ui.timing import Metronome
from game.world.courses import Courses
from game.world.dino import new_dinos

NAME = "champion"
DAZED_FRAMES = 60


class VictoryLap:
    def __init__(self, brain: Brain) -> None:
        self.brain = brain
        self._metronome = Metronome()
        self._dazed = 0
        self._start()

    def update(self, seconds: float, speed: float) -> None:
        for _ in range(self._metronome.frames(seconds, speed)):
            self.step()

    def step(self) -> None:
        if not self.dinos["crashed"][0]:
            advance(self.brain.anatomy, self.brain.weights[None], self.dinos, self.course, 1)
        elif self._dazed < DAZED_FRAMES:
            self._dazed += 1
        else:
            self._start()

    def moment(self) -> Moment:
        return Moment(self.course, self.dinos, np.zeros(1, np.intp), 0, NAME)

    def thought(self) -> Thought:
        return Thought(self.brain, ahead(self.course), self.dinos[0], NAME)

    def _start(self) -> None:
        self.course = Courses.from_seeds([secrets.randbits(63)], rules=self.brain.rules)
        self.dinos, self._dazed = new_dinos(1), 0
