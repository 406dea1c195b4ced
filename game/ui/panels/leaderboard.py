"""This generation by how far each has run so far."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from pygame import FRect

from game.ui.canvas import Canvas
from game.ui.lab.lineage import Cast
from game.ui.panels.standings import Row, draw_rows, rows_that_fit, shown_ranks

HINT = (
    "The dinos by their score so far; a cross marks one that has fallen. Dino 7-12 was born in "
    "generation 7 as number 12, and its colour is its family's. Click one to follow it."
)


def draw_leaderboard(
    canvas: Canvas,
    rect: FRect,
    cast: Cast,
    order: NDArray[np.intp],
    scores: NDArray[np.float64],
    fallen: NDArray[np.bool_],
    followed: int,
    follow: Callable[[int], object],
) -> None:
    body, members, rows = canvas.panel(rect, "Leaderboard"), order.tolist(), []
    canvas.hint(rect, HINT)
    for rank in shown_ranks(members, followed, rows_that_fit(body)):
        one = members[rank]
        figures = [f"{scores[one]:,.0f}"]
        rows.append(Row(one, rank, cast.name(one), cast.colours[one], bool(fallen[one]), figures))
    draw_rows(canvas, body, ("score",), rows, followed, follow)
