"""One trial. It touches no file, so it can run on any machine."""

import time
from typing import Annotated, Any

import msgspec

from game.evaluation.survival import evaluate_policy
from game.policies.interface import Policy
from game.sweeps.plan import Trial
from game.training.trainer import Trainer
from game.world.challenges import screens
from game.world.courses import Courses, course_seeds

FORMAT, VERSION = "trial", 1
CURVE_COURSES = 64  # the first of the exam's


class Point(msgspec.Struct, array_like=True):
    """A new champion."""

    generation: int
    agent_steps: int
    mean_score: float


class Result(msgspec.Struct):
    format: str
    version: Annotated[int, msgspec.Meta(ge=1)]
    settings: dict[str, Any]
    generations: int
    agent_steps: int
    mastered: bool
    courses: int
    survived: int
    survival: float
    mean_score: float
    seconds: float
    curve: Annotated[list[Point], msgspec.Meta(min_length=1)]


def run_trial(trial: Trial) -> tuple[Result, Policy]:
    started, exam, rules = time.perf_counter(), trial.exam, trial.settings.rules
    unseen = Courses.from_seeds(
        course_seeds(exam.seed, exam.courses), screens(exam.hz, rules), rules
    )
    trainer, curve = Trainer(trial.settings, trial.start, threads=1), []
    while not trainer.done:
        summary = trainer.step().summary
        if not summary.stalled_for:
            best = trainer.winner()
            scores = evaluate_policy(best, unseen[:CURVE_COURSES], exam.frames, threads=1).score
            curve.append(Point(summary.generation, summary.agent_steps, scores["mean"]))
    champion, progress = trainer.best(), trainer.progress
    assert champion is not None
    marks = evaluate_policy(champion, unseen, exam.frames, threads=1)
    result = Result(
        FORMAT,
        VERSION,
        msgspec.to_builtins(trial.settings.values()),
        progress.generation,
        progress.agent_steps,
        progress.mastered,
        marks.courses,
        marks.survived,
        marks.survival,
        marks.score["mean"],
        round(time.perf_counter() - started, 3),
        curve,
    )
    return result, champion
