"""A generation as the window tells it, and the story of those so far."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from game.training.reports import Report, Summary
from game.training.run import Run
from game.ui.lab.lineage import Cast, Family, Lineage
from game.ui.lab.milestones import Milestone, Milestones

MOST_FAMILIES = 200  # kept for one generation of the family tree


@dataclass(frozen=True, eq=False)
class Generation:
    report: Report
    cast: Cast
    milestones: list[Milestone]
    record: int  # the most frames that any dino had survived before
    contenders: Mapping[int, str]  # the name of each generation's, whose crashes became drills

    @property
    def number(self) -> int:
        return self.report.summary.generation

    @property
    def size(self) -> int:
        return len(self.report.weights)

    @cached_property
    def order(self) -> NDArray[np.intp]:
        """Members from the fittest down, as selection ranks them."""
        return np.argsort(-self.report.fitness, kind="stable")

    @cached_property
    def ranks(self) -> NDArray[np.intp]:
        return np.argsort(self.order)


class Chronicler:
    """Steps a run, and works out what the window says of it. It runs on the trainer's thread."""

    def __init__(self, run: Run) -> None:
        self._run, self._lineage, self._record = run, Lineage(), 0
        self._milestones = Milestones(run.trainer.progress, run.trainer.best())
        self._contenders: dict[int, str] = {}
        self._is_resumed = run.trainer.progress.generation > 0

    def step(self) -> Generation:
        report, record = self._run.step(), self._record
        cast = self._lineage.add(report)
        if not self._is_resumed:
            self._record = max(record, int(report.runs["frames"].max()))
        self._contenders[report.summary.generation] = cast.name(report.contender)
        return Generation(report, cast, self._milestones.of(report, cast), record, self._contenders)


class Story:
    """The little that is kept of every generation that the viewer has reached."""

    def __init__(self, history: list[Summary]) -> None:
        self.history = list(history)
        self.milestones: list[Milestone] = []
        self.censuses: dict[int, dict[Family, int]] = {}
        self.seeds: dict[int, int] = {}  # of each generation's course

    def crowned_in(self, summary: Summary) -> int:
        """When the champion of that time first won. Its record may be from a later try."""
        won = [each.generation for each in self.milestones if each.champion]
        earlier = [number for number in won if number <= summary.generation]
        return max(earlier, default=summary.champion_generation)

    def add(self, generation: Generation) -> None:
        number, census = generation.number, generation.cast.census
        self.history.append(generation.report.summary)
        self.milestones += generation.milestones
        largest = sorted(census, key=lambda family: -census[family])[:MOST_FAMILIES]
        self.censuses[number] = {family: census[family] for family in largest}
        self.seeds[number] = int(generation.report.course.state["seed"][0])
