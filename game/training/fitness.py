"""Fitness: the points that a dino earns on its generation's course and in each drill."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from brain.errors import InputError, check_finite
from brain.files import naming
from brain.formulas import Formula
from game.evaluation.outcomes import OUTCOME, outcomes_of
from game.training.drills import DrillResults
from game.world.courses import Courses
from game.world.lanes import Records

FitnessFunction = Callable[[NDArray[np.void]], ArrayLike]

COURSE_WORTH = 4  # the whole course counts as so many drills
# Costs are shares of a drill's points.
# Passing is rarely in doubt for a good brain, so the room that it had to spare tells more.
NEAR_MISS_COST, NEAR_PIXELS = 0.5, 15
FLYING_COST = 0.5  # without it, many runs settle on endless hopping
STUCK_COST = 0.1  # getting stuck kills too rarely for selection to notice


class Points(NamedTuple):
    run: NDArray[np.float64]  # (members,)
    drills: NDArray[np.float64]  # (members, drills)

    @property
    def total(self) -> NDArray[np.float64]:
        return np.asarray(self.run + self.drills.sum(axis=1))


def survival_points(
    runs: Records, frames: int, drills: DrillResults, ducking_cost: float
) -> Points:
    """Out of 100 in all: for the share of the course's `frames` survived, and the drills passed."""
    unit, dinos = 100 / (COURSE_WORTH + len(drills.drills)), drills.dinos
    safety = 1 - NEAR_MISS_COST * np.exp(-dinos["margin"] / NEAR_PIXELS)
    safety *= 1 - STUCK_COST * (dinos["stuck"] > 0)
    effort = ducking_cost * dinos["frames_ducked"] + FLYING_COST * dinos["frames_airborne"]
    earned = drills.passes * safety * (1 - effort / drills.lengths)
    return Points(unit * COURSE_WORTH * runs["frames"] / frames, unit * earned)


class Measure:
    """A user's own fitness: a formula over an outcome's names, or a function of the outcomes."""

    def __init__(self, source: str | FitnessFunction) -> None:
        self._function = _formula_function(source) if isinstance(source, str) else source

    def __call__(self, dinos: Records, courses: Courses) -> NDArray[np.float64]:
        outcomes = outcomes_of(dinos, courses).ravel()
        if not len(outcomes):
            return np.zeros(dinos.shape)
        values = check_finite("what the fitness function returns", self._function(outcomes))
        if values.shape != outcomes.shape:
            raise InputError(
                f"the fitness function must return a number for each of the {len(outcomes)} "
                f"outcomes that it is given, not shape {values.shape}"
            )
        return values.reshape(dinos.shape)

    def points(self, runs: Records, course: Courses, drills: DrillResults) -> Points:
        """Its value for the course, and for each drill."""
        return Points(self(runs, course), self(drills.dinos, drills.courses))


def _formula_function(text: str) -> FitnessFunction:
    with naming("the fitness"):
        formula = Formula(text, OUTCOME.names or ())
    return lambda outcomes: formula({name: outcomes[name].astype(float) for name in formula.names})
