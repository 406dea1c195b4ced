"""A control is declared once, and becomes a key, a button and a line of help."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from string import ascii_lowercase

import pygame
from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas

TOOLBAR_HEIGHT = 36
_BUTTON_GAP, _LEAST_GROUP_GAP, _GREATEST_GROUP_GAP = 4, 8, 40
_KEY_NAMES = {"return": "Enter", "escape": "Esc"}
_LATIN_BY_PLACE = dict(enumerate(ascii_lowercase, pygame.KSCAN_A)) | {
    pygame.KSCAN_COMMA: ",",
    pygame.KSCAN_PERIOD: ".",
    pygame.KSCAN_LEFTBRACKET: "[",
    pygame.KSCAN_RIGHTBRACKET: "]",
}


@dataclass(frozen=True)
class Control:
    keys: tuple[str, ...]  # the characters typed, or pygame's names for the keys
    help: str
    action: Callable[[], object]
    label: str = ""  # with one, it is a button on the toolbar too
    on: bool = False
    repeats: bool = False

    @property
    def key_names(self) -> str:
        return " or ".join(_KEY_NAMES.get(key, key.title()) for key in self.keys[:2])

    @property
    def hint(self) -> str:
        return f"{self.help} ({self.key_names})" if self.keys else self.help


@dataclass(frozen=True)
class Readout:
    """A value shown between buttons. The `widest` text sets its room, so buttons stay put."""

    label: str
    widest: str
    hint: str = ""


Group = Sequence[Control | Readout]


def control_for(event: pygame.Event, controls: Sequence[Control]) -> Control | None:
    """A key of another alphabet stands for the Latin one that shares its place."""
    typed = getattr(event, "unicode", "").lower()
    keys = [typed, pygame.key.name(event.key)]
    if not typed.isascii() or event.key > pygame.K_DELETE:
        keys.append(_LATIN_BY_PLACE.get(getattr(event, "scancode", 0), ""))
    for key in keys:
        for control in controls:
            if key in control.keys:
                return control
    return None


def draw_button(canvas: Canvas, rect: FRect, control: Control, label: str = "") -> None:
    hovered = canvas.clickable(rect, control.action)
    canvas.hint(rect, control.hint)
    canvas.box(rect, theme.ACCENT if control.on else theme.HOVER if hovered else theme.RAISED, 6)
    ink = theme.BACKGROUND if control.on else theme.TEXT
    canvas.text(label or control.label, rect.center, theme.NORMAL, ink, "center")


def draw_toolbar(canvas: Canvas, rect: FRect, groups: Sequence[Group], last: Group) -> None:
    """`last` stands at the right. Buttons that find no room before it are left to the help."""
    rows = [row for group in groups if (row := [item for item in group if item.label])]
    last = [item for item in last if item.label]

    def spare() -> float:
        return rect.width - sum(_row_width(canvas, row) for row in [*rows, last])

    while rows and spare() < _LEAST_GROUP_GAP * len(rows):
        rows[-1].pop() if _can_shorten(rows[-1]) else rows.pop()
    gap, x = min(spare() / max(len(rows), 1), _GREATEST_GROUP_GAP), rect.left
    for row in rows:
        _draw_row(canvas, rect.move_to(left=x), row)
        x += _row_width(canvas, row) + gap
    _draw_row(canvas, rect.move_to(left=rect.right - _row_width(canvas, last)), last)


def _can_shorten(row: Group) -> bool:
    """A readout and its buttons go together."""
    return len(row) > 1 and not any(isinstance(item, Readout) for item in row[-2:])


def _draw_row(canvas: Canvas, rect: FRect, row: Group) -> None:
    x = rect.left
    for item in row:
        place = FRect(x, rect.top, _width(canvas, item), rect.height)
        if isinstance(item, Readout):
            canvas.text(item.label, place.center, anchor="center")
            canvas.hint(place, item.hint)
        else:
            draw_button(canvas, place, item)
        x = place.right + _BUTTON_GAP


def _row_width(canvas: Canvas, row: Group) -> float:
    return sum(_width(canvas, item) + _BUTTON_GAP for item in row) - _BUTTON_GAP


def _width(canvas: Canvas, item: Control | Readout) -> float:
    if isinstance(item, Readout):
        return canvas.width_of(item.widest) + 6
    return max(canvas.width_of(item.label, theme.NORMAL) + 18, 32)
