"""A player is anything that maps what a dino senses to an action."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from brain.errors import InputError
from game.arena.anatomy import Anatomy
from game.arena.bins import Bins
from game.arena.games import changed_rules
from game.arena.kernel import Weights, advance
from game.arena.races import race
from game.world.courses import Courses
from game.world.dino import new_dinos
from game.world.lanes import Records
from game.world.rules import CHROME, Rules


class Player:
    """A brain or a Q table: either is an anatomy and its numbers, which the kernel plays."""

    anatomy: Anatomy | Bins
    weights: Weights
    rules: Rules  # the game that it was made for

    def race(self, courses: Courses, frames: int, threads: int | None) -> Records:
        """The outcome for a new dino on each course."""
        outcomes: Records = race(self.anatomy, self.weights[None], courses, frames, threads)[0]
        return outcomes

    def play(self, dinos: Records, courses: Courses, frames: int) -> NDArray[np.uint8]:
        """Advance one dino on each course. Returns their actions, (courses, frames)."""
        log = np.zeros((len(courses), frames), np.uint8)
        advance(self.anatomy, self.weights[None], dinos, courses, frames, log)
        return log


def actions_on(course: Courses, players: Sequence[Player], frames: int) -> NDArray[np.uint8]:
    """What each does on one course that has not begun, (players, frames)."""
    return np.concatenate([player.play(new_dinos(1), course.copy(), frames) for player in players])


def common_rules(players: Sequence[Player], changes: Mapping[str, Any]) -> Rules:
    """The game that they were all made for, with `changes` to it."""
    rules = {changed_rules(own, changes) for own in [p.rules for p in players] or [CHROME]}
    if len(rules) > 1:
        raise InputError("these were trained for different games: choose one with --challenge")
    return rules.pop()
