"""What killed this generation's dinos, and what they were doing."""

import numpy as np
from numpy.typing import NDArray
from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas, take_bottom
from game.ui.words import obstacle
from game.world.lanes import Records
from game.world.shapes import SHAPES

EARLY, LATE, NO_JUMP = 0, 1, 2
JUST_LANDED_MS = 200
MISTAKES = (("early", theme.SKY), ("late", theme.ORANGE), ("no jump", theme.TEXT))
HINT = (
    "What the dinos crashed into. Early means falling or just landed; late means still rising; "
    "no jump means on the ground."
)


def tally(dinos: Records) -> NDArray[np.intp]:
    """Deaths by obstacle and mistake. Early is falling or just landed; late is still rising."""
    came_down = dinos["grounded"] < JUST_LANDED_MS
    mistake = np.where(dinos["v"] < 0, LATE, np.where(came_down, EARLY, NO_JUMP))
    causes = (3 * dinos["killer"] + mistake)[dinos["crashed"] == 1]
    return np.bincount(causes, minlength=3 * len(SHAPES)).reshape(-1, 3)


def commonest_death(dinos: Records) -> str:
    counts = tally(dinos)
    shape, mistake = divmod(int(counts.argmax()), 3)
    what = obstacle(shape)
    how = (f"jumping too early at {what}", f"jumping too late at {what}", f"running into {what}")
    return f"The commonest mistake so far is {how[mistake]}."


def draw_deaths(canvas: Canvas, rect: FRect, dinos: Records) -> None:
    counts = tally(dinos)
    canvas.still(rect, counts.tobytes(), lambda: _paint(canvas, rect, counts))


def _paint(canvas: Canvas, rect: FRect, counts: NDArray[np.intp]) -> None:
    legend, body = take_bottom(canvas.panel(rect, "What killed them", "in the run"), 16, 4)
    canvas.hint(rect, HINT)
    canvas.legend(legend, MISTAKES)
    totals = counts.sum(axis=1)
    rows = int(body.height // 20)
    shown = np.argsort(-totals, kind="stable")[: min(rows, np.count_nonzero(totals))].tolist()
    pitch, most = body.height / rows, max(totals.max(), 1)
    for number, (shape, row) in enumerate((SHAPES[at], counts[at].tolist()) for at in shown):
        y, total = body.top + (number + 0.5) * pitch, sum(row)
        canvas.text(shape.name, (body.left, y))
        x, room = body.left + 98, body.width - 106 - canvas.width_of(f"{most:,}")
        canvas.box(FRect(x, y - 1, room, 2), theme.RAISED)
        for count, (_, colour) in zip(row, MISTAKES, strict=True):
            if count:
                width = max(room * count / most, 2)
                canvas.box(FRect(x, y - 7, width, 14), colour)
                x += width
        canvas.text(f"{total:,}", (body.right, y), anchor="midright")
