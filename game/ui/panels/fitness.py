"""Fitness by generation, with the milestones marked."""

from collections.abc import Callable, Sequence
from functools import partial

from pygame import FRect

from game.training.reports import Summary
from game.ui import theme
from game.ui.canvas import Canvas, Point
from game.ui.lab.milestones import Milestone
from game.ui.panels.milestones import MARK_WIDTH, draw_mark
from game.ui.words import points, rounded

HINT = (
    "The band holds the middle 80% of the dinos. Each generation is judged on new obstacles, and "
    "later ones may be marked more strictly, so the lines can dip even as the dinos improve."
)
MOST_POINTS = 100
_BAND = theme.mix(theme.PANEL, theme.SKY, 0.28)


def draw_fitness(
    canvas: Canvas,
    rect: FRect,
    history: Sequence[Summary],
    milestones: Sequence[Milestone],
    measure: str,
    replay: Callable[[int], object],
) -> None:
    """`measure` says what fitness is."""
    plot = FRect(rect.left + 48, rect.top + 50, rect.width - 64, rect.height - 76)
    last = max(len(history), 5)
    state = history[-1:], [each for each in milestones if each.generation <= len(history)]
    canvas.still(rect, state, lambda: _paint(canvas, rect, plot, history, state[1], last))
    canvas.hint(rect, f"{measure} {HINT}")
    if history and plot.inflate(12, 30).collidepoint(canvas.mouse):
        share = (canvas.mouse[0] - plot.left) / plot.width
        row = history[min(max(round(share * (last - 1)), 0), len(history) - 1)]
        x = plot.left + plot.width * (row.generation - 1) / (last - 1)
        canvas.line([(x, plot.top), (x, plot.bottom)], theme.WHITE)
        news = [f"{each.title}." for each in milestones if each.generation == row.generation]
        facts = f"best {points(row.best_fitness)}, median {points(row.median_fitness)}."
        words = [f"Generation {row.generation}: {facts}", *news, "Click to replay its best."]
        canvas.hint(plot.inflate(12, 30), " ".join(words))
        canvas.clickable(plot.inflate(12, 30), partial(replay, row.generation))


def _paint(
    canvas: Canvas,
    rect: FRect,
    plot: FRect,
    history: Sequence[Summary],
    milestones: Sequence[Milestone],
    last: int,
) -> None:
    canvas.panel(rect, "Fitness")
    key = FRect(rect.right - 142, rect.top + 10, 130, 20)
    canvas.legend(key, [("best", theme.YELLOW), ("median", theme.SKY)])
    rows = history[:: -(len(history) // MOST_POINTS + 1)]
    least, most = 0.0, 100.0
    if rows and rows[0].champion_fitness is not None:  # a user's own fitness has no bounds
        least = min(0, *(row.low_fitness for row in rows))
        most = max(least + 1, *(row.best_fitness for row in rows))

    def place(generation: int, fitness: float) -> Point:
        across, up = (generation - 1) / (last - 1), (fitness - least) / (most - least)
        return plot.left + plot.width * across, plot.bottom - plot.height * up

    for level in (least, (least + most) / 2, most):
        y = place(1, level)[1]
        canvas.line([(plot.left, y), (plot.right, y)], theme.RAISED)
        canvas.text(rounded(level), (plot.left - 6, y), colour=theme.MUTED, anchor="midright")
    draw_generation_axis(canvas, plot, 1, last)
    if len(rows) > 1:
        upper = [place(row.generation, row.high_fitness) for row in rows]
        lower = [place(row.generation, row.low_fitness) for row in reversed(rows)]
        canvas.polygon(upper + lower, _BAND)
    for field, colour in (("median_fitness", theme.SKY), ("best_fitness", theme.YELLOW)):
        if line := [place(row.generation, getattr(row, field)) for row in rows]:
            canvas.line(line, colour, 2)
            canvas.circle(line[0], 3.5, colour)
    for milestone, x in spaced_marks(milestones, lambda generation: place(generation, 0)[0]):
        draw_mark(canvas, (x, plot.top - 10), milestone)


def spaced_marks(
    milestones: Sequence[Milestone], x_of: Callable[[int], float]
) -> list[tuple[Milestone, float]]:
    """Those that have room: the firsts before the others, and the later before the earlier."""
    marks: list[tuple[Milestone, float]] = []
    for milestone in sorted(milestones, key=lambda each: (each.frame is None, -each.generation)):
        x = x_of(milestone.generation)
        if all(abs(x - taken) >= MARK_WIDTH for _, taken in marks):
            marks.append((milestone, x))
    return marks


def draw_generation_axis(canvas: Canvas, plot: FRect, first: int, last: int) -> None:
    y = plot.bottom + 5
    canvas.text(str(first), (plot.left, y), colour=theme.MUTED, anchor="topleft")
    canvas.text("generation", (plot.centerx, y), colour=theme.MUTED, anchor="midtop")
    canvas.text(str(last), (plot.right, y), colour=theme.MUTED, anchor="topright")
