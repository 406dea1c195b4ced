"""A person and some policies on one endless course, a frame at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from game.engine.inputs import ahead
from game.engine.rollout import roll_out
from game.evaluation.traces import trace_of
from game.policies.interface import Policy
from game.world.courses import Courses
from game.world.dino import IDLE, new_dinos

LOOKAHEAD = 120  # frames that the others play at once; nothing the person does can affect them


class HumanGame:
    """The person is dino 0."""

    def __init__(self, course: Courses, others: Sequence[Policy]) -> None:
        self.course, self.dinos = course.copy(), new_dinos(1 + len(others))
        self.actions = bytearray()  # the person's
        self._start = course
        self._others = [policy.start(course) for policy in others]
        self._planned = np.zeros((len(self.dinos), LOOKAHEAD), np.uint8)
        self._plan()
        roll_out(new_dinos(1), course.copy(), self._planned[:1, :0])  # compile before play begins
        ahead(course)

    @property
    def is_over(self) -> bool:
        return bool(self.dinos["crashed"].all())

    def step(self, action: int = IDLE) -> None:
        if self.is_over:
            return
        if not self.dinos["crashed"][0]:
            self.actions.append(action)
        at = self.course.state["frame"][0] % LOOKAHEAD
        self._planned[0, at] = action
        roll_out(self.dinos, self.course, self._planned[:, at : at + 1])
        if at == LOOKAHEAD - 1:
            self._plan()

    def trace(self) -> dict[str, Any]:
        return trace_of(self._start, np.array(self.actions, np.uint8), "played")

    def _plan(self) -> None:
        for row, simulation in enumerate(self._others, 1):
            self._planned[row] = simulation.keys(LOOKAHEAD)[0]
