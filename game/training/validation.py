"""Judging one brain on fresh courses, on every kind of screen."""

import msgspec
import numpy as np

from game.arena.anatomy import Anatomy
from game.arena.kernel import Weights
from game.arena.races import race
from game.training.drills import DRILL
from game.world.clocks import SCREEN_MIX
from game.world.course import score
from game.world.courses import Courses, course_seeds
from game.world.lanes import Records

VALIDATION_FRAMES = 20_000
MASTERY_COURSES = 2400
FIRST_BATCH = 64
MOST_NEW_DRILLS = 6


class Validation(msgspec.Struct, frozen=True):
    """`dino eval --hz mixed` with this seed and number of courses plays the same ones."""

    seed: int
    courses: int
    survived: int
    steps: int
    mean_score: float

    @property
    def merit(self) -> float:
        """Frames between crashes, as if the next frame were one."""
        return self.steps / (self.courses - self.survived + 1)


def validate(
    anatomy: Anatomy, weights: Weights, seed: int, most_courses: int, threads: int | None
) -> tuple[Validation, Records]:
    """Play growing batches of courses until one has a crash. Returns the crashes as drills."""
    seeds = course_seeds(seed, most_courses)
    batches: list[Records] = []
    played = crashes = 0
    while played < most_courses and not crashes:
        batch = seeds[played : played + min(max(played, FIRST_BATCH), 4 * FIRST_BATCH)]
        courses = Courses.from_seeds(batch, SCREEN_MIX)
        batches.append(race(anatomy, weights[None], courses, VALIDATION_FRAMES, threads)[0])
        played, crashes = played + len(batch), crashes + int(batches[-1]["crashed"].sum())
    runs = np.concatenate(batches)
    crashed = np.flatnonzero(runs["crashed"])[:MOST_NEW_DRILLS]
    drills = np.empty(len(crashed), DRILL)
    drills["seed"], drills["frame"] = seeds[crashed], runs["frames"][crashed]
    steps, mean_score = int(runs["frames"].sum()), float(score(runs["distance"]).mean())
    return Validation(seed, played, played - crashes, steps + crashes, mean_score), drills
