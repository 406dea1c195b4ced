"""A generation's drills, played again frame by frame, and the words for where each came from."""

import numpy as np

from game.engine.rollout import Rollout, roll_out
from game.ui.lab.generation import Generation
from game.ui.words import obstacle
from game.world.dino import new_dinos

MOST_SHOWN = 60


class DrillFilms:
    """Those of one dino. Each is made when it is first looked at."""

    def __init__(self, generation: Generation, member: int) -> None:
        self.member, self._drills = member, generation.report.drills
        self._policy = generation.report.policy(member)
        self._films: dict[int, Rollout] = {}
        self._cruxes: dict[int, int] = {}

    def at(self, drill: int, share: float) -> tuple[Rollout, int]:
        """A film, and its frame when `share` of the time has passed. A pass ends on its crux."""
        length = int(self._drills.lengths[drill])
        if drill not in self._films:
            course = self._drills.courses[drill : drill + 1]
            keys = self._policy.start(course).keys(length)
            self._films[drill] = roll_out(new_dinos(1), course.copy(), keys)
        film = self._films[drill]
        if share >= 1 and self._drills.passes[self.member, drill]:
            return film, self._crux(drill, film)
        return film, min(int(share * length), len(film) - 1)

    def verdict(self, drill: int, share: float) -> bool | None:
        """Whether it passed, once that can be seen."""
        survived = self._drills.dinos["frames"][self.member, drill]
        if share < 1 and int(share * self._drills.lengths[drill]) < survived:
            return None
        return bool(self._drills.passes[self.member, drill])

    def outcome(self, drill: int) -> str:
        dino = self.at(drill, 1)[0].dinos[-1, 0]
        if self._drills.passes[self.member, drill]:
            return "passes"
        return f"hits {obstacle(int(dino['killer']))}"

    def _crux(self, drill: int, film: Rollout) -> int:
        """When the dino is level with the obstacle that the drill leads up to."""
        if drill not in self._cruxes:
            goal = self._drills.drills["frame"][drill] - self._drills.courses.state["frame"][drill]
            is_far = np.abs(film.frames["distance"] - 10) > film.frames["speed"] / 2 + 1
            self._cruxes[drill] = int(
                (np.abs(np.arange(len(film)) - goal) + len(film) * is_far).argmin()
            )
        return self._cruxes[drill]


def origin(generation: Generation, drill: int) -> str:
    source = int(generation.report.drills.drills["generation"][drill])
    if not source:
        return "A moment cut from a random course."
    name = generation.contenders.get(source, "a dino")
    kind = "practice" if generation.report.drills.drills["practice"][drill] else "fresh"
    return f"This is where {name} crashed in generation {source}, on a {kind} course."


def most_telling(generation: Generation, member: int) -> int:
    """The drill that the fewest pass, of those that `member` does, and from a crash if any is."""
    drills = generation.report.drills
    is_random = drills.drills["generation"] == 0
    keys = drills.passes.sum(axis=0), is_random, ~drills.passes[member]
    return int(np.lexsort([key[:MOST_SHOWN] for key in keys])[0])
