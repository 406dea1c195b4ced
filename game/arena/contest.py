"""A person and some other players on one endless course, a frame at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from game.arena.film import film
from game.arena.players import Player
from game.arena.sight import ahead
from game.arena.traces import record
from game.world.courses import Courses
from game.world.dino import IDLE, new_dinos

LOOKAHEAD = 120  # frames that the others play at once; nothing the person does can affect them


class Contest:
    """The person is dino 0."""

    def __init__(self, course: Courses, others: Sequence[Player]) -> None:
        self.course, self.dinos = course.copy(), new_dinos(1 + len(others))
        self.actions = bytearray()  # the person's
        self._start = course
        self._others = [(player, new_dinos(1), course.copy()) for player in others]
        self._planned = np.zeros((len(self.dinos), LOOKAHEAD), np.uint8)
        self._plan()
        film(new_dinos(1), course.copy(), self._planned[:1, :0])  # compile before play begins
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
        film(self.dinos, self.course, self._planned[:, at : at + 1])
        if at == LOOKAHEAD - 1:
            self._plan()

    def trace(self) -> dict[str, Any]:
        return record(self._start, np.array(self.actions, np.uint8), "played")

    def _plan(self) -> None:
        for row, (player, dino, course) in enumerate(self._others, 1):
            self._planned[row] = player.play(dino, course, LOOKAHEAD)[0]
