"""Charts and bars that several pages draw."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from pygame import FRect

from game.evaluation.survival import Evaluation
from game.ui import theme
from game.ui.canvas import Canvas, Point
from game.ui.theme import Colour

MOST_POINTS = 60


class Chart:
    """Axes for generations from 1 on, and for a round span that holds 0, 100 and `values`."""

    def __init__(self, canvas: Canvas, rect: FRect, generations: int, values: ArrayLike) -> None:
        self._canvas, self._generations = canvas, max(generations, 2)
        self._span = least, most = _span(values)
        left = max(canvas.width_of(f"{level:,.0f}") for level in self._span) + 8
        self.plot = plot = FRect(
            rect.left + left, rect.top + 8, rect.width - left - 6, rect.height - 28
        )
        for level in (least, (least + most) / 2, most):
            y = self.place(1, level)[1]
            canvas.line([(plot.left, y), (plot.right, y)], theme.RAISED)
            canvas.text(f"{level:,.0f}", (plot.left - 6, y), colour=theme.MUTED, anchor="midright")
        for text, x, anchor in (
            ("1", plot.left, "topleft"),
            ("generation", plot.centerx, "midtop"),
            (f"{self._generations:,}", plot.right, "topright"),
        ):
            canvas.text(text, (x, plot.bottom + 4), colour=theme.MUTED, anchor=anchor)

    def place(self, generation: float, value: float) -> Point:
        across, up = (
            (generation - 1) / (self._generations - 1),
            float(np.interp(value, self._span, (0, 1))),
        )
        return self.plot.left + self.plot.width * across, self.plot.bottom - self.plot.height * up

    def curve(self, values: ArrayLike, colour: Colour, width: float = 2.5) -> None:
        points = [self.place(index + 1, value) for index, value in _thinned(values)]
        self._canvas.line(points, colour, width)
        if points and width > 1:
            self._canvas.circle(points[-1], 4, colour)

    def error_bar(self, generation: float, low: float, high: float, colour: Colour) -> None:
        (x, bottom), (_, top) = self.place(generation, low), self.place(generation, high)
        self._canvas.line([(x, bottom), (x, top)], colour, 2)
        for y in (bottom, top):
            self._canvas.line([(x - 4, y), (x + 4, y)], colour, 2)


def draw_sparkline(canvas: Canvas, rect: FRect, values: Sequence[float], colour: Colour) -> None:
    (least, most), last = _span(values), max(len(values) - 1, 1)
    points = [
        (
            rect.left + rect.width * index / last,
            rect.bottom - rect.height * (value - least) / (most - least),
        )
        for index, value in _thinned(values)
    ]
    canvas.line(points, colour, 1.5)
    canvas.circle(points[-1], 2.5, colour)


def percent(share: float) -> str:
    """With a decimal near the ends, where one crash in a thousand matters."""
    share = round(share, 3)
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def draw_survival(
    canvas: Canvas, rect: FRect, label: str, exam: Evaluation | None, colour: Colour
) -> None:
    """With a line on scores and crashes under the bar, if there is room."""
    has_room = rect.height >= 66
    y = rect.centery - (22 if has_room else 9)
    canvas.text(label, (rect.left, y), theme.NORMAL, room=rect.width - 80)
    bar = FRect(rect.left, y + 17, rect.width, 8)
    canvas.box(bar, theme.RAISED, 4)
    if exam is None:
        return
    canvas.text(percent(exam.survival), (rect.right, y), theme.LARGE, anchor="midright")
    if exam.survived:
        canvas.box(FRect(bar.topleft, (bar.width * exam.survival, bar.height)), colour, 4)
    killers = Counter[str]()
    for deaths in exam.deaths:
        killers[deaths.obstacle] += deaths.count
    mean = f"{exam.score['mean']:,.0f}"
    crashes = "".join(f" {n:,} hit: {name}." for name, n in killers.most_common(3))
    finished = f"It finished {exam.survived:,} of {exam.courses:,} courses"
    canvas.hint(rect, f"{finished}, with a mean score of {mean}.{crashes}")
    if has_room:
        worst = "".join(f". Top killer: {name}" for name, _ in killers.most_common(1))
        canvas.text(
            f"Score {mean}{worst}", (rect.left, y + 39), colour=theme.MUTED, room=rect.width
        )


def _span(values: ArrayLike) -> tuple[float, float]:
    def round_above(size: float) -> float:
        unit = 10 ** np.floor(np.log10(size or 1))
        return float(next(unit * n for n in (0, 1, 2, 3, 4, 5, 6, 8, 10) if unit * n >= size))

    array = np.asarray(values, np.float64)
    return 0 - round_above(-array.min(initial=0)), round_above(array.max(initial=100))


def _thinned(values: ArrayLike) -> list[tuple[int, float]]:
    array = np.asarray(values, np.float64)
    kept = np.linspace(0, len(array) - 1, min(len(array), MOST_POINTS)).round().astype(int)
    return list(zip(kept.tolist(), array[kept].tolist(), strict=True))
