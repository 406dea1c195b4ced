"""An announcement, with what can be done next."""

from collections.abc import Sequence

from pygame import FRect

from game.ui import theme
from game.ui.canvas import RADIUS, Canvas
from game.ui.controls import Control, draw_button

_LINE, _BUTTON = 22, 42


def banner_height(lines: int, offers: int) -> float:
    return 80 + _LINE * lines + _BUTTON * offers


def draw_banner(
    canvas: Canvas,
    rect: FRect,
    title: str,
    lines: Sequence[str],
    offers: Sequence[tuple[str, Control]],
) -> None:
    canvas.box(rect, theme.PANEL, RADIUS)
    y = rect.centery - banner_height(len(lines), len(offers)) / 2 + 32
    canvas.text(title, (rect.centerx, y), theme.LARGE, theme.YELLOW, "center")
    y += 10
    for line in lines:
        y += _LINE
        canvas.text(line, (rect.centerx, y), theme.NORMAL, anchor="center")
    for number, (label, control) in enumerate(offers):
        button = FRect(rect.left + 24, y + 24 + number * _BUTTON, rect.width - 48, _BUTTON - 6)
        draw_button(canvas, button, control, f"{label} ({control.key_names.split(' or ')[0]})")
