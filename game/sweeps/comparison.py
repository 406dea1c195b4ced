"""Two runs that differ in one setting, judged by one exam on one seed or on many."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from threading import Event
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.evaluation.survival import Evaluation, evaluate_policy, unseen_courses
from game.limits import MAX_SEED
from game.sweeps.statistics import Estimate, estimate
from game.training.reports import Report
from game.training.run import Run
from game.training.trainer import Trainer

EXAM_COURSES, EXAM_FRAMES = 100, 20_000  # those of `dino eval --courses 100`
SEEDS = 10
RARE = 0.05


def examined(source: Run | Trainer) -> Iterator[tuple[Report, Evaluation]]:
    """Train a new run, and yield each generation with the exam of the champion so far.

    Fitness would not do for comparing, since settings change its scale.
    """
    trainer = source.trainer if isinstance(source, Run) else source
    courses = unseen_courses(0, EXAM_COURSES, None, trainer.settings.rules)
    while not trainer.done:
        report = source.step()
        if not report.summary.stalled_for and (champion := trainer.best()):
            exam = evaluate_policy(champion, courses, EXAM_FRAMES, trainer.threads)
        yield report, exam


def repeated(
    sides: Sequence[Mapping[str, Any]], threads: int | None, stop: Event
) -> Iterator[list[list[float]]]:
    """For the sides' own seed and those after it: each side's score in every generation."""
    for offset in range(SEEDS):
        curves: list[list[float]] = []
        for values in sides:
            seed = (values["seed"] + offset) % (MAX_SEED + 1)
            curves.append([])
            for _, exam in examined(Trainer.of({**values, "seed": seed}, threads)):
                if stop.is_set():
                    return
                curves[-1].append(exam.score["mean"])
        yield curves


class Repeats(NamedTuple):
    scores: NDArray[np.float64]  # (seeds, 2 sides, generations)
    curves: list[Estimate]  # of each side, with a value for each generation
    lead: float  # of the second side's last score over the first's, in the mean
    chance: float  # of so large a lead for either side, if the setting made no difference

    @classmethod
    def of(cls, seeds: Sequence[Sequence[Sequence[float]]]) -> "Repeats":
        scores = np.array(seeds, np.float64)
        leads = scores[:, 1, -1] - scores[:, 0, -1]
        # An exact permutation test, since scores crowd at the top and are far from normal.
        swapped = abs((np.array([*product((1, -1), repeat=len(leads))]) * leads).sum(axis=1))
        chance = float((swapped >= swapped[0]).mean())
        curves = [estimate(scores[:, side], "mean_score") for side in range(2)]
        return cls(scores, curves, float(leads.mean()), chance)

    @property
    def winner(self) -> int | None:
        """None if luck could explain the lead."""
        return int(self.lead > 0) if self.chance < RARE else None

    def wins(self, side: int) -> int:
        return int((self.scores[:, side, -1] > self.scores[:, 1 - side, -1]).sum())
