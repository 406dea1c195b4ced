"""Fitness by generation, and how the champion stands."""

from collections.abc import Sequence

from pygame import FRect

from game.training.reports import Summary
from game.ui import theme
from game.ui.canvas import Canvas, Point, take_bottom

MOST_POINTS = 100
_BAND = theme.mix(theme.PANEL, theme.SKY, 0.28)


def draw_fitness(canvas: Canvas, rect: FRect, history: Sequence[Summary]) -> None:
    canvas.still(rect, history[-1:], lambda: _paint(canvas, rect, history))


def _paint(canvas: Canvas, rect: FRect, history: Sequence[Summary]) -> None:
    legend, body = take_bottom(canvas.panel(rect, "Fitness", "by generation"), 16, 4)
    canvas.legend(legend, [("best", theme.YELLOW), ("median", theme.SKY), ("middle 80%", _BAND)])
    facts, body = take_bottom(body, 54, 4)
    plot = FRect(body.left + 30, body.top + 8, body.width - 34, body.height - 28)
    last_generation = max(len(history), 5)

    def place(generation: int, fitness: float) -> Point:
        across = (generation - 1) / (last_generation - 1)
        return plot.left + plot.width * across, plot.bottom - plot.height * fitness / 100

    for level in (0, 50, 100):
        y = place(1, level)[1]
        canvas.line([(plot.left, y), (plot.right, y)], theme.RAISED)
        canvas.text(str(level), (plot.left - 6, y), colour=theme.MUTED, anchor="midright")
    canvas.text("1", (plot.left, plot.bottom + 4), colour=theme.MUTED, anchor="topleft")
    canvas.text(
        str(last_generation), (plot.right, plot.bottom + 4), colour=theme.MUTED, anchor="topright"
    )
    if not history:
        canvas.text(
            "Appears when a generation ends", facts.center, colour=theme.MUTED, anchor="center"
        )
        return

    rows = history[:: -(len(history) // MOST_POINTS + 1)]
    if len(rows) > 1:
        upper = [place(row.generation, row.high_fitness) for row in rows]
        lower = [place(row.generation, row.low_fitness) for row in reversed(rows)]
        canvas.polygon(upper + lower, _BAND)
    for field, colour in (("median_fitness", theme.SKY), ("best_fitness", theme.YELLOW)):
        points = [place(row.generation, getattr(row, field)) for row in rows]
        canvas.line(points, colour, 2)
        canvas.circle(points[0], 3.5, colour)

    last = history[-1]
    lines = [
        ("Drills the best passed", f"{last.best_drills_passed} of {last.drills}"),
        ("Champion survived", last.champion_record),
        ("Champion born in", f"generation {last.champion_generation}"),
    ]
    for number, (label, value) in enumerate(lines):
        y = facts.top + 8 + 18 * number
        canvas.text(label, (facts.left, y), colour=theme.MUTED)
        canvas.text(value, (facts.right, y), anchor="midright")
