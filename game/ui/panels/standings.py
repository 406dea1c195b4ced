"""A table of dinos, best first, whose rows can be clicked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas

ROW_HEIGHT = 22
_COLUMN_WIDTH = 60


@dataclass(frozen=True)
class Row:
    index: int
    rank: int
    name: str
    colour: int
    crashed: bool
    figures: Sequence[str]


def rows_that_fit(body: FRect) -> int:
    return int(body.height // ROW_HEIGHT) - 1


def shown_ranks(order: Sequence[int], followed: int, room: int) -> list[int]:
    """The first ranks, of which the last gives way to that of the followed dino."""
    ranks = list(range(min(room, len(order))))
    if (own := list(order).index(followed)) >= room:
        ranks[-1] = own
    return ranks


def draw_rows(
    canvas: Canvas,
    body: FRect,
    headings: Sequence[str],
    rows: Sequence[Row],
    followed: int,
    follow: Callable[[int], object] | None,
) -> None:
    def figures(y: float, texts: Sequence[str], colour: theme.Colour) -> None:
        for place, text in enumerate(reversed(texts)):
            canvas.text(
                text, (body.right - place * _COLUMN_WIDTH, y), colour=colour, anchor="midright"
            )

    figures(body.top + ROW_HEIGHT / 2 - 2, headings, theme.MUTED)
    indent = canvas.width_of(f"{max(row.rank for row in rows) + 1}")
    for number, row in enumerate(rows, 1):
        line = FRect(body.left - 6, body.top + number * ROW_HEIGHT, body.width + 12, ROW_HEIGHT)
        hovered = follow and canvas.clickable(line, partial(follow, row.index))
        if hovered or row.index == followed:
            canvas.box(line, theme.HOVER if row.index == followed else theme.RAISED, 5)
        ink, x, y = theme.MUTED if row.crashed else theme.TEXT, body.left + indent, line.centery
        canvas.text(str(row.rank + 1), (x, y), colour=theme.MUTED, anchor="midright")
        colour = theme.family_colour(row.colour)
        if row.crashed:
            for slant in (-4, 4):
                canvas.line([(x + 9, y - slant), (x + 17, y + slant)], colour, 2)
        else:
            canvas.circle((x + 13, y), 6, colour)
        room = body.right - len(headings) * _COLUMN_WIDTH - x - 16
        canvas.text(row.name, (x + 26, y), colour=ink, room=room)
        figures(y, row.figures, ink)
