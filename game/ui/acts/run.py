"""Act one: the whole generation runs one course."""

import numpy as np
from numpy.typing import NDArray
from pygame import FRect

from game.training.stages import NEW_STARTS, Origin
from game.ui.acts.act import LOWER_HEIGHT, Act, View, neighbour
from game.ui.canvas import Canvas, columns, take_bottom
from game.ui.herd_stage import HerdStage
from game.ui.lab.generation import Generation
from game.ui.lab.milestones import Milestone, furthest_runner
from game.ui.lab.pacing import RunPacing, Tempo
from game.ui.lab.playback import Herd, Runner
from game.ui.panels.deaths import commonest_death
from game.ui.panels.decision_map import draw_decision_map
from game.ui.panels.leaderboard import draw_leaderboard
from game.ui.panels.network import draw_network
from game.ui.panels.tally import measure
from game.ui.stage import Moment
from game.ui.timing import Metronome
from game.ui.words import counted
from game.world.unfolding import score

PANELS = {"leaderboard": 230, "brain": 420, "decision map": 270}  # with each one's share of the row
NEWS_SECONDS = 2.5
NIGHT_PACE = 8  # any faster and the night would be a flash


class RunAct(Act):
    title = "Run"
    purpose = "Every dino runs the same new course, steered by its own brain, until it crashes."
    seconds = (1.8, 0.5)  # on the last frame

    def __init__(self, generation: Generation, tempo: Tempo, picked: int | None = None) -> None:
        super().__init__(generation, tempo, picked)
        self.herd, self._metronome = Herd(generation.report), Metronome()
        self._pacing = RunPacing(generation, self.herd.length, tempo)
        self._firsts = [each for each in generation.milestones if each.frame is not None]
        self._furthest = furthest_runner(generation.report)
        self._runner: Runner | None = None
        self._lingered = self._news_seconds = 0.0
        self._news: Milestone | None = None

    @property
    def is_over(self) -> bool:
        return self._lingered >= 1

    @property
    def is_judged(self) -> bool:
        return self.herd.is_over and not len(self.generation.report.drills.drills)

    @property
    def is_night(self) -> bool:
        is_steady = self.is_full and self.pace <= NIGHT_PACE
        return is_steady and bool(self.herd.course.state["night"][0] > 0)

    @property
    def followed(self) -> int:
        """Unless one is picked: the one about to do something new, or else the last to fall."""
        if self.picked is not None:
            return self.picked
        stars = [each for each in self._firsts if self.herd.frame < (each.frame or 0) + 60]
        return min(stars, key=lambda each: each.frame or 0).member if stars else self._furthest

    @property
    def runner(self) -> Runner:
        if not self._runner or self._runner.member != self.followed:
            self._runner = Runner(self.generation.report, self.followed)
        self._runner.go_to(self.herd.frame)
        return self._runner

    @property
    def fallen(self) -> NDArray[np.bool_]:
        fallen: NDArray[np.bool_] = self.herd.fallen.copy()
        fallen[self.followed] = self.runner.dinos["crashed"][0]
        return fallen

    @property
    def is_news(self) -> bool:
        return self._news_seconds > 0

    @property
    def caption(self) -> str:
        generation, report, fallen = self.generation, self.generation.report, self.fallen
        if self._news and self.is_news:
            return self._news.sentence
        if fallen.all() or self.herd.is_over:
            return self._outcome() + f" {measure(report.settings)}" * self.is_judged
        if fallen.any():
            return f"A dino that crashes is out. {commonest_death(report.runs[fallen])}"
        dinos = counted(generation.size, "dino")
        if report.origin is not Origin.PARENTS:
            return NEW_STARTS[report.origin]
        if generation.number > 1:
            return f"Generation {generation.number}: {dinos}, bred from the last, try a new course."
        return (
            f"{dinos} set off, each steered by its own small brain. Nobody has told them when to "
            "jump, so at first they can only guess."
        )

    def has_shown(self, milestone: Milestone) -> bool:
        return self.is_judged if milestone.frame is None else milestone.frame <= self.herd.frame

    def advance(self, seconds: float, speed: float | None) -> None:
        self._news_seconds -= seconds
        if self.herd.is_over:
            length = self.seconds[0] / speed if speed else self.seconds[not self.is_full]
            self._lingered, self.pace = self._lingered + seconds / length, 1
        else:
            self.pace = speed or self._pacing.speed(self.herd.frame)
            self._play(self._metronome.frames(seconds, self.pace))

    def step(self) -> None:
        self._lingered, self.pace = float(self.herd.is_over), 1
        self._play(1)

    def finish(self) -> None:
        self._play(self.herd.length)
        self._lingered = 1

    def pick_next(self, direction: int) -> None:
        self.pick(neighbour(self.standings()[0].tolist(), self.followed, direction))

    def standings(self) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The order and the scores so far. Those still running are level, so go by their number."""
        runs, fallen = self.generation.report.runs, self.fallen
        scores = score(np.where(fallen, runs["distance"], self.herd.course.state["distance"][0]))
        is_other = np.arange(len(runs)) != self.followed
        return np.lexsort((is_other, -scores, fallen)), scores

    def draw(self, canvas: Canvas, rect: FRect, view: View) -> None:
        cast, runner, followed = self.generation.cast, self.runner, self.followed
        decision = runner.decision(cast.name(followed))
        painters = {
            "leaderboard": lambda place: draw_leaderboard(
                canvas, place, cast, *self.standings(), self.fallen, followed, self.pick
            ),
            "brain": lambda place: draw_network(canvas, place, decision),
            "decision map": lambda place: draw_decision_map(canvas, place, decision),
        }
        if (shown := [name for name in PANELS if name in view.panels]) and not canvas.large:
            row, rect = take_bottom(rect, max(LOWER_HEIGHT, rect.height * 0.37))
            for name, place in zip(
                shown, columns(row, [*map(PANELS.__getitem__, shown)]), strict=True
            ):
                painters[name](place)
        colours = cast.colours[followed : followed + 1]
        moment = Moment(self.herd.course, runner.dinos, colours, 0, cast.name(followed), decision)
        herd_stage = HerdStage(canvas, rect, view.stage, self.generation, self.herd)
        herd_stage.draw(moment, followed, self.pick)
        herd_stage.draw_figures(int((~self.fallen).sum()), self.pace)

    def _play(self, frames: int) -> None:
        before = self.herd.frame
        if frames:
            self.herd.play(frames)
        self.progress = self.herd.frame / self.herd.length
        for first in self._firsts:
            if before < (first.frame or 0) <= self.herd.frame:
                self._news, self._news_seconds = first, NEWS_SECONDS

    def _outcome(self) -> str:
        generation, report = self.generation, self.generation.report
        if finishers := report.summary.finishers:
            return f"{finishers:,} of {generation.size:,} reached the finish of this course."
        best = report.runs[self._furthest]
        record = ", a new record" * bool(0 < generation.record < best["frames"])
        return (
            f"All have fallen. Dino {generation.cast.name(self._furthest)} got furthest, "
            f"with a score of {score(best['distance']):,.0f}{record}."
        )
