"""A generation that the trainer has judged, played again for the eye by the same kernel."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from game.arena.brains import Brain
from game.arena.kernel import advance
from game.arena.sight import ahead
from game.training.reports import Report
from game.training.trainer import evolved, fitness_of
from game.ui.thought import Thought
from game.world.courses import Courses
from game.world.dino import new_dinos
from game.world.lanes import Records


class Showing:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.course, self.dinos = report.course.copy(), new_dinos(len(report.weights))
        self.length = int((report.runs["frames"] + report.runs["crashed"]).max())
        # Equals so far are listed as they will end up, so the leader does not keep changing.
        self._final_order = np.argsort(-report.fitness, kind="stable")
        self._rank()

    @property
    def frame(self) -> int:
        return int(self.course.state["frame"][0])

    @property
    def is_over(self) -> bool:
        return self.frame >= self.length

    @property
    def alive(self) -> int:
        return len(self.dinos) - int(self.dinos["crashed"].sum())

    @property
    def leader(self) -> int:
        """The fittest of the living, or of all."""
        return int(self.order[self.dinos["crashed"][self.order].argmin()])

    def play(self, frames: int) -> None:
        if frames := min(frames, self.length - self.frame):
            advance(
                self.report.settings.anatomy, self.report.weights, self.dinos, self.course, frames
            )
            self._rank()

    def skip_to_end(self) -> None:
        self.course = _alone(self.report, int(self.report.runs["frames"].argmax()), self.length)[0]
        self.dinos = self.report.runs
        self._rank()

    def brain(self, index: int) -> Brain:
        return _brain(self.report, index)

    def thought(self, index: int, name: str) -> Thought:
        """What it is about to do, or if it has crashed, its last decision."""
        dino = self.dinos[index]
        if not dino["crashed"]:
            return Thought(self.brain(index), ahead(self.course), dino, name)
        course, before = _alone(self.report, index, int(dino["frames"]))
        return Thought(self.brain(index), ahead(course), before[0], f"{name}, as it crashed")

    def _rank(self) -> None:
        report, final = self.report, self._final_order
        self.fitness = fitness_of(self.dinos["frames"], report.drills.points, report.settings)
        self.order: NDArray[np.intp] = final[np.argsort(-self.fitness[final], kind="stable")]


@lru_cache(maxsize=1)
def _brain(report: Report, index: int) -> Brain:
    generation, fitness = report.summary.generation, float(report.fitness[index])
    return evolved(report.settings, report.weights[index], generation, fitness=fitness)


@lru_cache(maxsize=2)
def _alone(report: Report, index: int, frames: int) -> tuple[Courses, Records]:
    course, dino = report.course.copy(), new_dinos(1)
    advance(report.settings.anatomy, report.weights[index : index + 1], dino, course, frames)
    return course, dino
