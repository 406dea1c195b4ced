"""The figures across the top of a scene."""

from collections.abc import Sequence

from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas, columns

HEADER_HEIGHT = 50
HINTS = {
    "Score": "The game's score, which counts the distance run.",
    "Speed": "How fast the ground moves, in pixels a frame.",
    "Frame": "A dino decides once in each frame, and a second has about 60.",
    "Last action": "The key that it pressed in this frame: none (idle), jump or duck.",
    "Following": "The runner whose brain and sensors are shown.",
}


def draw_header(canvas: Canvas, rect: FRect, figures: Sequence[tuple[str, str, float]]) -> None:
    """Each figure is a label, a value, and its share of the width."""
    cells = columns(rect.inflate(-8, 0), [share for _, _, share in figures])
    for (label, value, _), cell in zip(figures, cells, strict=True):
        canvas.text(label, cell.topleft, theme.SMALL, theme.MUTED, "topleft", cell.width)
        canvas.text(value, (cell.left, cell.bottom - 15), theme.LARGE, room=cell.width)
        canvas.hint(cell, HINTS.get(label, ""))
