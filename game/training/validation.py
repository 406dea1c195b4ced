"""Judging one policy on fresh courses."""

import msgspec
import numpy as np

from game.policies.interface import Policy
from game.training.drills import DRILL
from game.world.challenges import on_screens, screens
from game.world.courses import Courses, course_seeds
from game.world.lanes import Records
from game.world.unfolding import score

VALIDATION_FRAMES = 20_000
MASTERY_COURSES = 2400
FIRST_BATCH = 64
MOST_NEW_DRILLS = 6


class Validation(msgspec.Struct, frozen=True):
    """`dino eval` with this `hz`, seed and number of courses plays the same ones."""

    seed: int
    courses: int
    survived: int
    steps: int
    mean_score: float
    hz: str = "mixed"  # what a version-1 checkpoint leaves unsaid

    def __str__(self) -> str:
        return f"{self.survived:,} of {self.courses:,}"

    @property
    def mastered(self) -> bool:
        return is_mastery(self.survived, self.courses)

    @property
    def merit(self) -> float:
        """Frames between crashes, as if the next frame were one."""
        return self.steps / (self.courses - self.survived + 1)


def is_mastery(survived: int, courses: int) -> bool:
    return survived == courses >= MASTERY_COURSES


def mastered_on(hz: str) -> str:
    """The claim that mastery earns, which is no wider than the screens that were played."""
    return f"Mastered {on_screens(hz)}"


def validate(
    policy: Policy, seed: int, most_courses: int, threads: int | None, hz: str
) -> tuple[Validation, Records]:
    """Play growing batches of courses until one has a crash. Returns the crashes as drills."""
    seeds, chosen = course_seeds(seed, most_courses), screens(hz, policy.rules)
    batches: list[Records] = []
    played = crashes = 0
    while played < most_courses and not crashes:
        batch = seeds[played : played + min(max(played, FIRST_BATCH), 4 * FIRST_BATCH)]
        courses = Courses.from_seeds(batch, chosen, policy.rules)
        batches.append(policy.run(courses, VALIDATION_FRAMES, threads))
        played, crashes = played + len(batch), crashes + int(batches[-1]["crashed"].sum())
    runs = np.concatenate(batches)
    crashed = np.flatnonzero(runs["crashed"])[:MOST_NEW_DRILLS]
    drills = np.empty(len(crashed), DRILL)
    drills["seed"], drills["frame"] = seeds[crashed], runs["frames"][crashed]
    steps, mean_score = int(runs["frames"].sum()), float(score(runs["distance"]).mean())
    return Validation(seed, played, played - crashes, steps + crashes, mean_score, hz), drills
