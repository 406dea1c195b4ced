"""Training and judging one trial. It touches no file, so it can run on any machine."""

import time
from typing import Annotated, Any, NamedTuple

import msgspec

from game.policies.interface import Policy
from game.sweeps.exams import Exam, Marks, judge
from game.sweeps.plan import Trial
from game.training.trainer import Trainer
from game.world.rules import RULES_VERSION

FORMAT, VERSION = "trial", 2
Count = Annotated[int, msgspec.Meta(ge=0, le=2**62)]


class Birth(msgspec.Struct, array_like=True):
    """When a run got a new champion."""

    generation: Count
    agent_steps: Count


class Result(msgspec.Struct):
    format: str
    version: Annotated[int, msgspec.Meta(ge=2)]
    rules_version: int
    settings: dict[str, Any]
    start: str | None  # a hash of the policy that it started from
    generations: Count
    agent_steps: Count
    mastered: bool
    seconds: float
    births: Annotated[list[Birth], msgspec.Meta(min_length=1)]
    marks: list[Marks]  # of every exam so far

    def __post_init__(self) -> None:
        if any(len(marks.curve) not in (0, len(self.births)) for marks in self.marks):
            raise ValueError("a curve needs a value for each of the births")

    def marks_in(self, exam: Exam) -> Marks | None:
        return next((marks for marks in self.marks if marks.exam == exam), None)


class Trained(NamedTuple):
    result: Result
    best: Policy
    champions: list[Policy]  # one for each birth, or none if they were not kept


def run_trial(trial: Trial, trained: Trained | None) -> Trained:
    """Train it unless that has been done, and judge it in the exams that it has not had."""
    result, best, champions = trained or _train(trial)
    marks = [
        judge(exam, best, champions, trial.settings.fitness)
        for exam in dict.fromkeys(trial.exams)
        if not result.marks_in(exam)
    ]
    return Trained(msgspec.structs.replace(result, marks=result.marks + marks), best, champions)


def _train(trial: Trial) -> Trained:
    started, trainer = time.perf_counter(), Trainer(trial.settings, trial.start, threads=1)
    births, champions = [], []
    while not trainer.done:
        summary = trainer.step().summary
        if not summary.stalled_for and (champion := trainer.best()):
            births.append(Birth(summary.generation, summary.agent_steps))
            champions.append(champion)
    best, progress = trainer.best(), trainer.progress
    assert best is not None
    result = Result(
        FORMAT,
        VERSION,
        RULES_VERSION,
        msgspec.to_builtins(trial.settings.values()),
        trial.start_key,
        progress.generation,
        progress.agent_steps,
        progress.mastered,
        round(time.perf_counter() - started, 3),
        births,
        [],
    )
    return Trained(result, best, champions)
