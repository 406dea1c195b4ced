"""Act two: every dino takes the same short tests, and the points add up to its fitness."""

import math
from functools import partial

from pygame import FRect

from game.training.drills import DRILL_MS
from game.ui import theme
from game.ui.acts.act import LOWER_HEIGHT, Act, View
from game.ui.canvas import RADIUS, Canvas, columns, take_bottom
from game.ui.lab.drill_films import MOST_SHOWN, DrillFilms, most_telling, origin
from game.ui.lab.generation import Generation
from game.ui.lab.pacing import Tempo
from game.ui.panels.drill_stage import DrillStage
from game.ui.panels.tally import draw_tally, measure
from game.ui.words import addition, counted, points

BEGINS, PLAYED, ADDED = 0.06, 0.52, 0.66  # shares of the act
DRILL_SECONDS, ENLARGED_LOOP = DRILL_MS / 1000, 1.4
FILMS_A_PICTURE = 3
STAGE_SHAPE = 1.8  # width over height


class DrillsAct(Act):
    title = "Drills"
    purpose = "Every dino takes the same short tests, so that rare dangers count too."
    seconds = (9.0, 3.2)

    def __init__(self, generation: Generation, tempo: Tempo, picked: int | None = None) -> None:
        super().__init__(generation, tempo, picked)
        self._drills = generation.report.drills
        self._films = DrillFilms(generation, self.followed)
        self.enlarged: int | None = None
        self._enlarged_share = 0.0
        self._pictures = 0
        # For what share of each drill each dino lasted.
        self._lasted = (self._drills.dinos["frames"] / self._drills.lengths)[:, :MOST_SHOWN]
        self._telling = most_telling(generation, self.followed)

    @property
    def share(self) -> float:
        """Of the drills' time."""
        return min(max((self.progress - BEGINS) / (PLAYED - BEGINS), 0), 1)

    @property
    def is_judged(self) -> bool:
        return self.progress >= ADDED

    @property
    def caption(self) -> str:
        report, member, count = self.generation.report, self.followed, len(self._drills.drills)
        name = self.generation.cast.name(member)
        if self.share < 1 or self.enlarged is not None:
            crashes = int((self._drills.drills["generation"] > 0).sum())
            if crashes and not self.is_full:
                return f"In {crashes} of the {count} drills, they face what killed earlier dinos."
            why = (
                f"Of these, {crashes} replay the crashes of earlier dinos, so that their "
                "mistakes get bred out."
                if crashes
                else "One course can be luck, so drills try each brain in other situations."
            )
            drills = counted(count, "drill")
            return f"Every dino now takes {drills}, tests of {DRILL_SECONDS:g} seconds. {why}"
        own = report.settings.fitness and measure(report.settings)
        run, drills, total = addition(report.points.run[member], report.fitness[member])
        return (
            f"Dino {name} passes {self._drills.passed[member]} of {count}. Its {run} "
            f"points from the run and {drills} from drills make a fitness of {total}"
            f"{'' if self.generation.ranks[member] else ', the best of all'}. "
            f"{own or 'Fitness decides who has children.'}"
        )

    def advance(self, seconds: float, speed: float | None) -> None:
        """An enlarged drill plays over and over, and the act waits for it to be closed."""
        if self.enlarged is None:
            super().advance(seconds, speed)
        else:
            self._enlarged_share += seconds * (speed or 1) / DRILL_SECONDS
            self._enlarged_share %= ENLARGED_LOOP

    def step(self) -> None:
        if self.enlarged is not None:
            self.advance(1 / 60, 1)
        elif BEGINS <= self.progress < PLAYED:
            self.progress += (PLAYED - BEGINS) / (60 * DRILL_SECONDS)
        else:
            super().step()

    def enlarge(self, drill: int | None) -> None:
        self.enlarged, self._enlarged_share = drill, 0.0
        self.progress = min(self.progress, 0.99)

    def draw(self, canvas: Canvas, rect: FRect, view: View) -> None:
        if self._films.member != self.followed:
            self._films = DrillFilms(self.generation, self.followed)
            self._telling = most_telling(self.generation, self.followed)
        row, top = take_bottom(rect, 128 if canvas.large else LOWER_HEIGHT - 30)
        if self.enlarged is None:
            self._draw_grid(canvas, top)
            drill, share = self._telling, self.share
        else:
            drill, share = self.enlarged, min(self._enlarged_share, 1)
            self._draw_stage(DrillStage(canvas, top), top, drill, share)
            canvas.clickable(top, partial(self.enlarge, None))
            canvas.tag(
                "Click to go back",
                (top.left + 10, top.top + 10),
                theme.TEXT,
                theme.PANEL,
                "topleft",
            )
        left, right = columns(row, [1, 1])
        self._draw_close_up(canvas, left, drill, share)
        added = min(max((self.progress - PLAYED) / (ADDED - PLAYED), 0), 1)
        draw_tally(canvas, right, self.generation, self.followed, added, self.pick)

    def _draw_grid(self, canvas: Canvas, rect: FRect) -> None:
        count, name = len(self._drills.drills), self.generation.cast.name(self.followed)
        shown, share = min(count, MOST_SHOWN), self.share
        title = f"Dino {name} in {counted(shown, 'drill')}{f' of {count:,}' * (shown < count)}"
        body = canvas.panel(rect, title, "bar: how many of all the dinos get through")
        canvas.hint(rect, measure(self.generation.report.settings))
        across = min(math.ceil(math.sqrt(shown * body.width / body.height / STAGE_SHAPE)), shown)
        across = math.ceil(shown / math.ceil(shown / across))
        width, height = (body.width + 5) / across, (body.height + 7) / math.ceil(shown / across)
        through = (self._lasted >= share).mean(axis=0).tolist()
        self._pictures += 1
        stages = DrillStage(canvas, FRect(0, 0, width - 5, height - 10))
        for drill in range(shown):
            down, along = divmod(drill, across)
            cell = FRect(body.left + along * width, body.top + down * height, width - 5, height - 5)
            bar, stage = take_bottom(cell, 4, 1)
            # The stages light up one after another, so no one picture has all their films to make.
            if self.progress < BEGINS and drill > max(
                self.progress / BEGINS * shown, self._pictures * FILMS_A_PICTURE
            ):
                canvas.box(cell, theme.RAISED)
                continue
            self._draw_stage(stages, stage, drill, share)
            canvas.box(bar, theme.RAISED)
            canvas.box(FRect(bar.topleft, (bar.width * through[drill], bar.height)), theme.PASS)
            if canvas.clickable(cell, partial(self.enlarge, drill)):
                canvas.box(cell.inflate(4, 4), theme.WHITE, 2, 2)
                words = origin(self.generation, drill)
                canvas.hint(cell, f"Drill {drill + 1}. {words} Click to enlarge it.")

    def _draw_close_up(self, canvas: Canvas, rect: FRect, drill: int, share: float) -> None:
        generation, member = self.generation, self.followed
        canvas.box(rect, theme.PANEL, RADIUS)
        body = rect.inflate(-24, -20)
        if self.enlarged is None and not canvas.large:
            stage, body = columns(body, [1, 1], 12)
            self._draw_stage(DrillStage(canvas, stage), stage, drill, share)
            canvas.clickable(stage, partial(self.enlarge, drill))
        canvas.text(f"Drill {drill + 1}", (body.left, body.top + 10), theme.NORMAL)
        told = canvas.paragraph(origin(generation, drill), body.move(0, 24), colour=theme.MUTED)
        if self._films.verdict(drill, share) is not None:
            earned = points(generation.report.points.drills[member, drill])
            passes = self._drills.passes[:, drill].sum()
            outcome = (
                f"{generation.cast.name(member)} {self._films.outcome(drill)}, and earns {earned}. "
                f"Passed by {passes:,} of {generation.size:,} dinos."
            )
            canvas.paragraph(outcome, body.move_to(top=told.bottom + 4))

    def _draw_stage(self, stage: DrillStage, rect: FRect, drill: int, share: float) -> None:
        colour, films = self.generation.cast.colour(self.followed), self._films
        stage.draw(rect, films.at(drill, share), colour, films.verdict(drill, share))
