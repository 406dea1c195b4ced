"""What a trainer knows and tells."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from game.engine.kernel import Weights
from game.policies.interface import Policy
from game.training.drills import DrillResults
from game.training.fitness import Points
from game.training.settings import Settings
from game.training.validation import Validation, is_mastery
from game.world.courses import Courses
from game.world.lanes import Records

if TYPE_CHECKING:
    from game.training.stages import Origin


class Champion(msgspec.Struct, frozen=True):
    """The brain that has done best on validation courses."""

    weights: list[float]
    generation: int
    validation: Validation


class Summary(msgspec.Struct, frozen=True):
    """One row of a run's history. Fitness is from 0 to 100, unless it is a user's own."""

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
    champion_fitness: float | None = None  # only with a user's own: its mean on fresh courses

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

    @property
    def champion_claim(self) -> str:
        """Words to follow "the champion"."""
        claim = f"survived {self.champion_record} fresh courses"
        if self.champion_fitness is None:
            return claim
        return f"{claim}, with a mean fitness of {self.champion_fitness:,.1f}"


@dataclass(frozen=True, eq=False)
class Report:
    """One generation, member by member."""

    summary: Summary
    settings: Settings  # as in force for this generation
    weights: Weights
    parents: NDArray[np.intp]  # rows of the last generation, or -1
    mates: NDArray[np.intp]  # the second parents of a crossover, or -1
    centre: Weights | None  # the weights around which an evolution strategy drew them
    species: NDArray[np.int64] | None  # a lasting number for each member's, if there are species
    course: Courses  # not yet begun
    runs: Records  # each dino as it left that course
    drills: DrillResults
    points: Points
    average: int | None  # the member that is the running average of the parents
    contender: int  # the member that practised, and was perhaps validated
    origin: "Origin"

    @cached_property
    def fitness(self) -> NDArray[np.float64]:
        return self.points.total

    def policy(self, member: int) -> Policy:
        fitness = float(self.fitness[member])
        return self.settings.policy(self.weights[member], self.summary.generation, fitness=fitness)


@dataclass(frozen=True)
class Progress:
    """All that a checkpoint holds. The strategy has not been told `fitness` yet."""

    history: list[Summary]
    champion: Champion | None
    strategy: dict[str, NDArray[Any]]
    fitness: NDArray[np.float64]
    crashes: Records
    started_in: int = 1  # the generation in which this population was new

    @property
    def mastered(self) -> bool:
        return bool(self.history) and self.history[-1].mastered

    @property
    def generation(self) -> int:
        return len(self.history)

    @property
    def age(self) -> int:
        """The generations that this population has had."""
        return self.generation - self.started_in + 1

    @property
    def agent_steps(self) -> int:
        return self.history[-1].agent_steps if self.history else 0

    def next_summary(
        self,
        runs: Records,
        drills: DrillResults,
        fitness: NDArray[np.float64],
        champion: Champion,
        steps: int,
    ) -> Summary:
        """Of the generation after these, which played so many `steps`."""
        low, median, high = np.percentile(fitness, [10, 50, 90]).round(3).tolist()
        record = champion.validation
        return Summary(
            generation=self.generation + 1,
            best_fitness=round(float(fitness.max()), 3),
            median_fitness=median,
            low_fitness=low,
            high_fitness=high,
            finishers=int((runs["crashed"] == 0).sum()),
            drills=len(drills.drills),
            best_drills_passed=int(drills.passed[fitness.argmax()]),
            champion_generation=champion.generation,
            champion_courses=record.courses,
            champion_survived=record.survived,
            champion_score=round(record.mean_score, 1),
            agent_steps=self.agent_steps + steps,
            champion_fitness=None if record.fitness is None else round(record.fitness, 3),
        )
