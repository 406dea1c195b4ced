"""The panels under a grid world: how to read it, and how far from the truth it is."""

import math
from collections.abc import Sequence

from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas, take_bottom
from game.ui.panels.grid_map import GAIN, LOSS, WALL


def draw_key(canvas: Canvas, rect: FRect, is_exact: bool, has_walls: bool) -> None:
    title = "The exact solution" if is_exact else "What the dino has learnt"
    legend, body = take_bottom(canvas.panel(rect, title), 16, 4)
    canvas.legend(
        legend,
        [
            ("positive value", GAIN),
            ("negative value", LOSS),
            ("reward", theme.YELLOW),
            ("penalty", theme.ORANGE),
            *[("wall", WALL)] * has_walls,
        ],
    )
    lines = (
        "A cell's value is the discounted sum of the rewards that can be had from there.",
        "Each step moves the value of one action towards its reward, plus the discount",
        "times the value of the cell that it led to. An arrow shows the best action.",
    )
    for number, line in enumerate(lines):
        canvas.text(line, (body.left, body.top + 8 + 18 * number), colour=theme.MUTED)


def draw_errors(canvas: Canvas, rect: FRect, errors: Sequence[tuple[int, float]]) -> None:
    body = canvas.panel(rect, "Largest error", "by steps, as a share of the largest exact value")
    plot = FRect(body.left + 44, body.top + 6, body.width - 84, body.height - 26)
    decades = max(4, len(str(errors[-1][0])))
    for level, y in (("100%", plot.top), ("0%", plot.bottom)):
        canvas.line([(plot.left, y), (plot.right, y)], theme.RAISED)
        canvas.text(level, (plot.left - 8, y), colour=theme.MUTED, anchor="midright")
    for decade in range(0, decades + 1, 1 + decades // 7):
        label = f"{10 ** (decade % 3)}{['', ' k', ' M', ' G', ' T'][decade // 3]}"
        place = plot.left + plot.width * decade / decades, plot.bottom + 5
        canvas.text(label, place, colour=theme.MUTED, anchor="midtop")
    points = [
        (
            plot.left + plot.width * math.log10(max(steps, 1)) / decades,
            plot.bottom - plot.height * min(error, 1),
        )
        for steps, error in errors
    ]
    canvas.line(points, theme.SKY, 2)
    canvas.circle(points[-1], 3.5, theme.SKY)
