"""A generation in a moment: only how it lined up, and what the champions have learnt."""

from pygame import FRect

from game.ui.acts.act import LOWER_HEIGHT, Act, View
from game.ui.canvas import Canvas, take_bottom
from game.ui.lab.generation import Generation, Story
from game.ui.lab.milestones import Milestone
from game.ui.lab.pacing import Tempo
from game.ui.panels.champions import draw_champions
from game.ui.panels.line_up import LineUp

STALE_AT = 1.5  # times its own generation, a milestone leaves the caption: the later, the faster


class TimeLapse(Act):
    title = "Time-lapse"

    def __init__(self, generation: Generation, story: Story, seconds: float) -> None:
        super().__init__(generation, Tempo.LAPSE)
        self._story, self._seconds = story, seconds

    @property
    def is_news(self) -> bool:
        return self._news is not None

    @property
    def caption(self) -> str:
        if news := self._news:
            return f"Time-lapse. In generation {news.generation}: {news.sentence}"
        return (
            "Time-lapse: each generation runs, drills and breeds as before. None has yet beaten "
            f"the champion of generation {self._story.crowned_in(self.generation.report.summary)}."
        )

    def advance(self, seconds: float, speed: float | None) -> None:
        self.progress = min(self.progress + seconds / self._seconds, 1) if self._seconds else 1

    def draw(self, canvas: Canvas, rect: FRect, view: View) -> None:
        row, top = take_bottom(rect, 176 if canvas.large else LOWER_HEIGHT)
        draw_champions(canvas, row, self._story.milestones)
        canvas.still(top, self.generation, lambda: self._paint(canvas, top))

    def _paint(self, canvas: Canvas, rect: FRect) -> None:
        body = canvas.panel(
            rect, "Time-lapse: the dinos, lined up by fitness", "click an act to see it"
        )
        canvas.hint(rect, "Each bar is a dino, as tall as its fitness. A colour is a family.")
        LineUp(canvas, body, self.generation).draw()

    @property
    def _news(self) -> Milestone | None:
        latest = self._story.milestones[-1:]
        return next((m for m in latest if self.generation.number <= STALE_AT * m.generation), None)
