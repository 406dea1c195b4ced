"""A generation that the trainer has judged, played again for the eye by the same kernel."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from game.engine.simulation import Simulation
from game.policies.interface import Policy
from game.training.reports import Report
from game.ui.decision import Decision


class GenerationPlayback:
    def __init__(self, report: Report) -> None:
        self.report = report
        self._simulation = report.settings.spec.start(report.weights, report.course)
        self.course, self.dinos = self._simulation.courses, self._simulation.dinos
        self.length = int((report.runs["frames"] + report.runs["crashed"]).max())
        # Equals so far are listed as they will end up, so the leader does not keep changing.
        self._final_order = np.argsort(-report.fitness, kind="stable")
        self.fitness = report.fitness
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
            self._simulation.advance(frames)
            self._rank()

    def skip_to_end(self) -> None:
        self.course = _alone(
            self.report, int(self.report.runs["frames"].argmax()), self.length
        ).courses
        self.dinos = self.report.runs
        self._rank()

    def brain(self, index: int) -> Policy:
        return _brain(self.report, index)

    def decision(self, index: int, name: str) -> Decision:
        """What it is about to do, or if it has crashed, its last decision."""
        dino = self.dinos[index]
        if not (dino["crashed"] or self.is_over):
            return Decision.of(self.brain(index), self._simulation, index, name)
        before = _alone(self.report, index, int(dino["frames"]))
        return Decision.of(self.brain(index), before, 0, name + ", as it crashed" * dino["crashed"])

    def _rank(self) -> None:
        final = self._final_order
        self.order: NDArray[np.intp] = final[
            np.argsort(-self.dinos["frames"][final], kind="stable")
        ]


@lru_cache(maxsize=1)
def _brain(report: Report, index: int) -> Policy:
    return report.policy(index)


@lru_cache(maxsize=2)
def _alone(report: Report, index: int, frames: int) -> Simulation:
    simulation = report.settings.spec.start(report.weights[index : index + 1], report.course)
    simulation.advance(frames)
    return simulation
