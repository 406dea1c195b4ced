"""A list of any length that scrolls, and a podium for its top."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pygame import FRect

from game.ui import theme
from game.ui.canvas import RADIUS, Canvas
from game.ui.sprites import put_sprite
from game.ui.timing import phase

ROW_HEIGHT = 24
MEDALS = (250, 204, 70), (196, 204, 216), (208, 138, 84)
PODIUM_SECONDS = 4.5


@dataclass(frozen=True)
class Line:
    name: str
    colour: theme.Colour
    place: int  # 0 while it is open
    figure: str
    bar: float = 0  # the share of the row that it fills
    is_out: bool = False
    hint: str = ""


class RankingList:
    """Lines glide to their new places."""

    def __init__(self, order: Sequence[int]) -> None:
        self._rows: NDArray[np.float64] = np.argsort(order).astype(float)
        self._top, self._room = 0.0, 1.0  # in rows

    def scroll(self, rows: float) -> None:
        self._top = max(min(self._top + rows, len(self._rows) - self._room), 0)

    def update(self, seconds: float, order: Sequence[int]) -> None:
        offsets = np.argsort(order) - self._rows
        self._rows += np.where(abs(offsets) < 0.05, offsets, offsets * min(12 * seconds, 1))

    def draw(self, canvas: Canvas, body: FRect, lines: Sequence[Line]) -> None:
        self._room = body.height // ROW_HEIGHT
        self.scroll(0)
        body = FRect(body.topleft, (body.width, self._room * ROW_HEIGHT))
        if len(lines) > self._room:
            share = body.height / len(lines)
            thumb = FRect(body.right + 4, body.top + self._top * share, 4, self._room * share)
            canvas.box(thumb, theme.MUTED, 2)
        canvas.surface.set_clip(canvas.pixels(body))
        indent = canvas.width_of(str(len(lines))) + 6
        for line, row in zip(lines, self._rows - round(self._top), strict=True):
            if -1 < row < self._room:
                rect = FRect(body.left, body.top + row * ROW_HEIGHT, body.width, ROW_HEIGHT)
                _draw_line(canvas, rect, line, indent)
                canvas.hint(rect.clip(body), line.hint)
        canvas.surface.set_clip(None)


def _draw_line(canvas: Canvas, rect: FRect, line: Line, indent: float) -> None:
    ink, x, y = theme.MUTED if line.is_out else theme.TEXT, rect.left + indent, rect.centery
    canvas.box(rect, theme.PANEL)
    if line.bar:
        bar = FRect(x + 6, rect.top + 2, (rect.right - x - 6) * line.bar, rect.height - 4)
        canvas.box(bar, theme.mix(theme.PANEL, line.colour, 0.3), 4)
    if line.place:
        canvas.text(str(line.place), (x, y), colour=theme.MUTED, anchor="midright")
    for slant in (-4, 4) if line.is_out else ():
        canvas.line([(x + 13, y - slant), (x + 21, y + slant)], line.colour, 2)
    if not line.is_out:
        canvas.circle((x + 17, y), 5, line.colour)
    figure = canvas.text(line.figure, (rect.right - 6, y), colour=ink, anchor="midright")
    canvas.text(line.name, (x + 30, y), colour=ink, room=figure.left - x - 38)


def draw_podium(canvas: Canvas, rect: FRect, lines: Sequence[Line], seconds: float) -> None:
    """The first three places, which those who tie share. The winner's step rises last."""
    canvas.box(rect, theme.PANEL, RADIUS)
    canvas.surface.set_clip(canvas.pixels(rect))
    if seconds > PODIUM_SECONDS - 1:
        _draw_confetti(canvas, rect, seconds - PODIUM_SECONDS + 1)
    width, floor = min(rect.width / 3.3, 250), rect.bottom
    for place, column in (3, 1), (2, -1), (1, 0):
        tied = [line for line in lines if line.place == place]
        start = (3 - place) * (PODIUM_SECONDS - 1.5) / 2
        risen = phase(seconds, start, start + 0.7)
        height = rect.height * (0.53 - 0.09 * place)
        block = FRect(0, 0, width - 8, height + RADIUS)
        block.midtop = rect.centerx + column * width, floor - height + (1 - risen) * rect.height
        if not (risen and tied):
            continue
        line = tied[0]
        name = (
            " and ".join(each.name for each in tied) if len(tied) < 3 else f"{len(tied)} entrants"
        )
        canvas.box(block, MEDALS[place - 1], RADIUS)
        middle = block.centerx, block.top + height / 2
        canvas.text(str(place), (middle[0], middle[1] - 14), 48, theme.BACKGROUND, "center")
        canvas.text(line.figure, (middle[0], middle[1] + 26), 18, theme.BACKGROUND, "center")
        hop = 26 * max(np.sin(5 * seconds), 0) * (place == 1)
        feet = block.centerx, block.top - hop
        dino = put_sprite(canvas, "jump", line.colour, feet, rect.height / 120)
        above = block.centerx, block.top - dino.height - 24 - 26 * (place == 1)
        size = theme.LARGE if canvas.width_of(name, theme.LARGE) < width else theme.NORMAL
        canvas.text(name, above, size, anchor="center", room=width)
    canvas.surface.set_clip(None)


def _draw_confetti(canvas: Canvas, rect: FRect, seconds: float) -> None:
    for number, (x, pace, start) in enumerate(np.random.default_rng(0).random((90, 3))):
        fallen = (0.15 + 0.2 * pace) * seconds - start
        if fallen > 0:
            turn = 4 * seconds * (0.5 + pace) + number
            left = rect.left + x * rect.width + 14 * np.sin(turn / 2)
            piece = FRect(left, rect.top + fallen % 1 * rect.height, 8, 2 + 6 * abs(np.sin(turn)))
            canvas.box(piece, theme.family_colour(number))
