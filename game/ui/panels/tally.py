"""How the run and the drills add up to fitness."""

from collections.abc import Callable
from functools import partial

import numpy as np
from pygame import FRect

from game.training.settings import IN_PYTHON, Settings
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.lab.generation import Generation
from game.ui.words import addition, ordinal

ROW_HEIGHT = 22
_COLUMN_WIDTH = 58


def measure(settings: Settings) -> str:
    """What fitness is, in this run."""
    if settings.fitness:
        own = "your own function" if settings.fitness == IN_PYTHON else settings.fitness
        return f"Fitness is {own}, for the run{' and each drill' * bool(settings.drills)}."
    if not settings.drills:
        return "Fitness, from 0 to 100, is the share of the course that a dino survived."
    return (
        "Fitness, from 0 to 100, adds points for the run and for each drill passed. A drill earns "
        "less for a near miss, and for time spent ducking or in the air."
    )


def draw_tally(
    canvas: Canvas,
    rect: FRect,
    generation: Generation,
    followed: int,
    added: float,
    follow: Callable[[int], object],
) -> None:
    """The points of a few dinos from best to worst, with the share `added` of the drills."""
    room = min(int((rect.height - 42) // ROW_HEIGHT), generation.size)
    ranks = _spread(generation.size, room, int(generation.ranks[followed]))
    state = generation, followed, added
    canvas.still(rect, state, lambda: _paint(canvas, rect, generation, ranks, followed, added))
    for row, rank in enumerate(ranks):
        line = FRect(rect.left, rect.top + 36 + row * ROW_HEIGHT, rect.width, ROW_HEIGHT)
        canvas.clickable(line, partial(follow, int(generation.order[rank])))


def _paint(
    canvas: Canvas,
    rect: FRect,
    generation: Generation,
    ranks: list[int],
    followed: int,
    added: float,
) -> None:
    body = canvas.panel(rect, "Adding up")
    report, cast = generation.report, generation.cast
    canvas.hint(rect, measure(report.settings))
    headings = (("run", theme.SKY), ("+ drills", theme.PASS), ("= fitness", theme.YELLOW))
    xs = [body.right - 2 * _COLUMN_WIDTH - 14, body.right - _COLUMN_WIDTH - 12, body.right]
    for x, (heading, colour) in zip(xs, headings, strict=True):
        canvas.text(heading, (x, rect.top + 20), colour=colour, anchor="midright")

    members = generation.order[ranks]
    steps = np.column_stack(
        [np.zeros(len(ranks)), report.points.run[members], report.points.drills[members]]
    )
    ends = steps.cumsum(axis=1)
    least, most = min(ends.min(), 0), max(ends.max(), report.fitness.max())
    track = FRect(body.left + 118, 0, xs[0] - body.left - 164, 14)
    edges = track.left + track.width * (ends - least) / (most - least or 1)
    counted = 1 + round(added * (steps.shape[1] - 2))
    for row, (rank, member) in enumerate(zip(ranks, members.tolist(), strict=True)):
        line = FRect(body.left - 6, body.top + row * ROW_HEIGHT, body.width + 12, ROW_HEIGHT)
        if member == followed:
            canvas.box(line, theme.RAISED, 5)
        y, run, total = line.centery, ends[row, 1], ends[row, counted]
        canvas.circle((body.left + 6, y), 6, cast.colour(member))
        canvas.text(cast.name(member), (body.left + 17, y))
        if added >= 1:
            canvas.text(ordinal(rank + 1), (track.left - 6, y), 12, theme.MUTED, "midright")
        canvas.box(track.move_to(centery=y), theme.BACKGROUND)
        for part in np.flatnonzero(steps[row, 1 : counted + 1]).tolist():
            start, end = sorted(edges[row, part : part + 2])
            gain = theme.mix(theme.PASS, theme.BACKGROUND, part % 2 * 0.25) if part else theme.SKY
            colour = gain if steps[row, part + 1] > 0 else theme.FAIL
            canvas.box(FRect(start, y - 7, end - start, 14), colour)
        for x, figure in zip(xs, addition(run, total), strict=True):
            canvas.text(figure, (x, y), anchor="midright")


def _spread(size: int, room: int, own: int) -> list[int]:
    """Ranks from the first to the last, closer together near the top, with one's `own`."""
    shares = np.linspace(0, 1, room) ** 4
    ranks = (np.arange(room) + shares * (size - room)).round().astype(int)
    ranks[np.abs(ranks - own).argmin()] = own
    return list(ranks.tolist())
