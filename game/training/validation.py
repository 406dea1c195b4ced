"""Judging one policy on fresh courses."""

from collections.abc import Callable

import msgspec
import numpy as np

from game.engine.batches import ENDING
from game.evaluation.outcomes import OUTCOME_FIELDS
from game.policies.interface import Policy
from game.training.drills import DRILL, crash_drills
from game.training.fitness import Measure
from game.world.challenges import on_screens, screens
from game.world.courses import Courses, course_seeds
from game.world.lanes import Records
from game.world.unfolding import score

VALIDATION_FRAMES = 20_000
MASTERY_COURSES = 2400
FIRST_BATCH, LARGEST_BATCH = 16, 128
MEASURED_COURSES = 768  # for a leader's mean of a user's own fitness


class Validation(msgspec.Struct, frozen=True):
    """`dino eval` with this `hz`, seed and number of courses plays the same ones."""

    seed: int
    courses: int
    survived: int
    steps: int
    mean_score: float
    hz: str = "mixed"  # what a version-1 checkpoint leaves unsaid
    fitness: float | None = None  # the mean of a user's own, if there is one

    def __str__(self) -> str:
        return f"{self.survived:,} of {self.courses:,}"

    @property
    def flawless(self) -> bool:
        return self.survived == self.courses

    @property
    def mastered(self) -> bool:
        return is_mastery(self.survived, self.courses)

    @property
    def merit(self) -> float:
        """A user's own fitness, or else the frames between crashes, as if the next were one."""
        if self.fitness is not None:
            return self.fitness
        return self.steps / (self.courses - self.survived + 1)


def is_mastery(survived: int, courses: int) -> bool:
    return survived == courses >= MASTERY_COURSES


def mastered_on(hz: str) -> str:
    """The claim that mastery earns, which is no wider than the screens that were played."""
    return f"Mastered {on_screens(hz)}"


def validate(
    policy: Policy,
    seed: int,
    threads: int | None,
    hz: str,
    goes_on: Callable[[Validation], bool] = lambda so_far: so_far.flawless,
    measure: Measure | None = None,
) -> tuple[Validation, Records]:
    """Play growing batches of courses while it `goes_on`. Returns some crashes as drills."""
    seeds, chosen = course_seeds(seed, MASTERY_COURSES), screens(hz, policy.rules)
    runs, measures = [], []
    fields, played = OUTCOME_FIELDS if measure else ENDING, 0
    while True:
        batch = seeds[played : played + min(max(played, FIRST_BATCH), LARGEST_BATCH)]
        courses, played = Courses.from_seeds(batch, chosen, policy.rules), played + len(batch)
        runs.append(policy.run(courses, VALIDATION_FRAMES, threads, fields))
        measures += [measure(runs[-1], courses)] if measure else []
        dinos = np.concatenate(runs)
        crashed = np.flatnonzero(dinos["crashed"])
        steps, mean_score = int(dinos["frames"].sum()), float(score(dinos["distance"]).mean())
        fitness = float(np.concatenate(measures).mean()) if measure else None
        facts = played, played - len(crashed), steps + len(crashed), mean_score
        validation = Validation(seed, *facts, hz, fitness)
        if played == MASTERY_COURSES or not goes_on(validation):
            break
    places = np.zeros(played, DRILL)
    places["seed"] = seeds[:played]
    return validation, crash_drills(places, dinos)


def while_it_may_lead(
    record: Validation | None, confirming_steps: float
) -> Callable[[Validation], bool]:
    """A policy plays only for as long as it may yet beat the champion's `record`.

    A lucky start must not crown a champion that better brains then cannot beat. So even after a
    crash, a policy that may lead plays on for `confirming_steps`.
    """

    def goes_on(so_far: Validation) -> bool:
        if so_far.fitness is not None:
            leads = record is None or so_far.merit > record.merit
            return leads and (so_far.flawless or so_far.courses < MEASURED_COURSES)
        crashes = so_far.courses - so_far.survived
        may_lead = record is None or so_far.steps > crashes * record.merit
        return may_lead and (so_far.flawless or so_far.steps < confirming_steps)

    return goes_on
