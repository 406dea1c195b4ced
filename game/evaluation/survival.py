"""How well one brain does on courses that it has never seen."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np

from brain.errors import check_count
from game.evaluation.traces import trace_of
from game.limits import MAX_COURSES, MAX_SEED
from game.policies.interface import Policy
from game.world.challenges import Hz, screens
from game.world.courses import Courses, course_seeds
from game.world.rules import Rules
from game.world.shapes import SHAPES
from game.world.unfolding import score

_Z_95 = 1.959964
_LOGGED_STEPS = 1 << 24


class Deaths(msgspec.Struct, frozen=True):
    obstacle: str
    speed: int  # rounded down
    count: int


class Evaluation(msgspec.Struct, frozen=True):
    courses: int
    frames: int
    survived: int
    survival: float
    interval: tuple[float, float]  # 95%
    score: dict[str, float]
    deaths: list[Deaths]
    rules: Rules


def unseen_courses(seed: int, count: int, hz: Hz, rules: Rules) -> Courses:
    """The first courses of a numbered series. Training uses no series that a person would name."""
    seeds = course_seeds(
        check_count("seed", seed, 0, MAX_SEED), check_count("courses", count, 1, MAX_COURSES)
    )
    return Courses.from_seeds(seeds, screens(hz, rules), rules)


def evaluate_policy(
    policy: Policy, courses: Courses, frames: int, threads: int | None = None
) -> Evaluation:
    runs = policy.run(courses, frames, threads)
    crashes, scores = runs[runs["crashed"] == 1], score(runs["distance"])
    survived = len(runs) - len(crashes)
    causes = Counter(
        zip(crashes["killer"].tolist(), crashes["speed"].astype(int).tolist(), strict=True)
    )
    quantiles = np.quantile(scores, [0, 0.05, 0.25, 0.5, 0.75, 1], method="lower").tolist()
    names = ("min", "p5", "p25", "median", "p75", "max")
    return Evaluation(
        courses=len(runs),
        frames=frames,
        survived=survived,
        survival=survived / len(runs),
        interval=wilson_interval(survived, len(runs)),
        score=dict(zip(names, quantiles, strict=True)) | {"mean": float(scores.mean())},
        deaths=[Deaths(SHAPES[by].name, speed, n) for (by, speed), n in sorted(causes.items())],
        rules=courses.rules,
    )


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """A 95% interval for a share, which stays honest at 0% and 100%."""
    centre = successes + _Z_95**2 / 2
    margin = _Z_95 * math.sqrt(successes * (trials - successes) / trials + _Z_95**2 / 4)
    total = trials + _Z_95**2
    return max(0.0, (centre - margin) / total), min(1.0, (centre + margin) / total)


def traces(policy: Policy, courses: Courses, frames: int) -> Iterator[dict[str, Any]]:
    batch = max(1, _LOGGED_STEPS // frames)
    for start in range(0, len(courses), batch):
        keys = policy.start(courses[start : start + batch]).keys(frames)
        for index, actions in enumerate(keys, start):
            yield trace_of(courses[index : index + 1], actions, f"course-{index + 1:04}")
