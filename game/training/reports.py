"""What a trainer knows and tells."""

from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from game.engine.kernel import Weights
from game.training.drills import DrillResults
from game.training.settings import Settings
from game.training.validation import Validation, is_mastery
from game.world.courses import Courses
from game.world.lanes import Records


class Champion(msgspec.Struct, frozen=True):
    """The brain that has done best on validation courses."""

    weights: list[float]
    generation: int
    validation: Validation


class Summary(msgspec.Struct, frozen=True):
    """One row of a run's history. Fitness is from 0 to 100."""

    generation: int
    best_fitness: float
    median_fitness: float
    low_fitness: float  # the 10th percentile
    high_fitness: float  # the 90th
    finishers: int
    drills: int
    best_drills_passed: int
    champion_generation: int
    champion_courses: int
    champion_survived: int
    champion_score: float
    agent_steps: int  # in the whole run so far

    @property
    def mastered(self) -> bool:
        return is_mastery(self.champion_survived, self.champion_courses)

    @property
    def stalled_for(self) -> int:
        """Generations since the champion was born."""
        return self.generation - self.champion_generation

    @property
    def champion_record(self) -> str:
        return f"{self.champion_survived:,} of {self.champion_courses:,}"


@dataclass(frozen=True, eq=False)
class Report:
    """One generation, member by member."""

    summary: Summary
    settings: Settings  # as in force for this generation
    weights: Weights
    parents: NDArray[np.intp]  # rows of the last generation, or -1
    course: Courses  # not yet begun
    runs: Records  # each dino as it left that course
    drills: DrillResults
    fitness: NDArray[np.float64]
    started_over: bool


@dataclass(frozen=True)
class Progress:
    """All that a checkpoint holds. The strategy has not been told `fitness` yet."""

    history: list[Summary]
    champion: Champion | None
    strategy: dict[str, NDArray[Any]]
    fitness: NDArray[np.float64]
    crashes: Records

    @property
    def mastered(self) -> bool:
        return bool(self.history) and self.history[-1].mastered

    @property
    def generation(self) -> int:
        return len(self.history)

    @property
    def agent_steps(self) -> int:
        return self.history[-1].agent_steps if self.history else 0
