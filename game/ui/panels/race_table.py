"""The standings of named runners on one course."""

from collections.abc import Callable, Sequence

import numpy as np
from pygame import FRect

from game.ui.canvas import Canvas, columns
from game.ui.panels.standings import Row, draw_rows, rows_that_fit, shown_ranks
from game.world.lanes import Records
from game.world.unfolding import score


def draw_race_table(
    canvas: Canvas,
    rect: FRect,
    names: Sequence[str],
    dinos: Records,
    followed: int,
    follow: Callable[[int], object] | None = None,
) -> None:
    """A wide panel holds several columns of runners."""
    body = canvas.panel(rect, "Standings", "click to follow" if follow else "")
    order = np.argsort(-dinos["frames"], kind="stable").tolist()
    per_column = rows_that_fit(body)
    tables = columns(body, [1] * max(1, int(body.width // 280)), 32)
    rows = []
    for rank in shown_ranks(order, followed, per_column * len(tables)):
        index = order[rank]
        points = [f"{score(dinos['distance'][index]):.0f}"]
        rows.append(Row(index, rank, names[index], index, bool(dinos["crashed"][index]), points))
    for table, start in zip(tables, range(0, len(rows), per_column), strict=False):
        draw_rows(canvas, table, ["score"], rows[start : start + per_column], followed, follow)
