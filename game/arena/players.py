"""A player is anything that maps what a dino senses to an action."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from brain.errors import InputError
from game.world.courses import Courses
from game.world.dino import new_dinos
from game.world.lanes import Records
from game.world.rules import CHROME, Rules


class Player(Protocol):
    @property
    def rules(self) -> Rules:
        """The game that it was made for."""

    def race(self, courses: Courses, frames: int, threads: int | None) -> Records:
        """The outcome for a new dino on each course."""

    def play(self, dinos: Records, courses: Courses, frames: int) -> NDArray[np.uint8]:
        """Advance one dino on each course. Returns their actions, (courses, frames)."""


def actions_on(course: Courses, players: Sequence[Player], frames: int) -> NDArray[np.uint8]:
    """What each does on one course that has not begun, (players, frames)."""
    return np.concatenate([player.play(new_dinos(1), course.copy(), frames) for player in players])


def common_rules(players: Sequence[Player]) -> Rules:
    rules = {player.rules for player in players} or {CHROME}
    if len(rules) > 1:
        raise InputError("these brains were trained under different rules, so they cannot race")
    return rules.pop()
