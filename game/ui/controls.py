"""A control is declared once, and becomes a key, a button and a line of help."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pygame
from pygame import FRect

from game.ui import theme
from game.ui.canvas import GAP, RADIUS, Canvas, columns, take_top

TOOLBAR_HEIGHT = 36
_KEY_NAMES = {"return": "Enter", "escape": "Esc"}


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


@dataclass(frozen=True)
class Readout:
    """A value shown between buttons. The `widest` text sets its room, so buttons stay put."""

    label: str
    widest: str


Group = Sequence[Control | Readout]


def control_for(event: pygame.Event, controls: Sequence[Control]) -> Control | None:
    for key in (getattr(event, "unicode", "").lower(), pygame.key.name(event.key)):
        for control in controls:
            if key in control.keys:
                return control
    return None


def draw_button(canvas: Canvas, rect: FRect, control: Control, label: str = "") -> None:
    hovered = canvas.clickable(rect, control.action)
    canvas.box(rect, theme.ACCENT if control.on else theme.HOVER if hovered else theme.RAISED, 6)
    ink = theme.BACKGROUND if control.on else theme.TEXT
    canvas.text(label or control.label, rect.center, theme.NORMAL, ink, "center")


def draw_toolbar(canvas: Canvas, rect: FRect, groups: Sequence[Group]) -> None:
    rows = [row for group in groups if (row := [item for item in group if item.label])]
    widths = [[_width(canvas, item) for item in row] for row in rows]
    spare = rect.width - sum(sum(row) + 4 * (len(row) - 1) for row in widths)
    x = rect.left
    for number, (row, row_widths) in enumerate(zip(rows, widths, strict=True), 1):
        if number == len(rows):
            x = rect.right - sum(row_widths) - 4 * (len(row) - 1)
        for item, width in zip(row, row_widths, strict=True):
            place = FRect(x, rect.top, width, rect.height)
            if isinstance(item, Readout):
                canvas.text(item.label, place.center, anchor="center")
            else:
                draw_button(canvas, place, item)
            x += width + 4
        x += min(spare / max(len(rows) - 1, 1), 40) - 4


def _width(canvas: Canvas, item: Control | Readout) -> float:
    if isinstance(item, Readout):
        return canvas.width_of(item.widest) + 6
    return max(canvas.width_of(item.label, theme.NORMAL) + 18, 32)


def draw_help(canvas: Canvas, controls: Sequence[Control], close: Callable[[], object]) -> None:
    """Every control, each of which can be clicked here."""
    canvas.surface.fill((90, 90, 90), special_flags=pygame.BLEND_RGB_MULT)
    canvas.texts.clear()
    canvas.hotspots[:] = [(canvas.whole, close)]
    per_column, row_height = (len(controls) + 1) // 2, 34
    sheet = FRect(0, 0, 1080, per_column * row_height + 96).move_to(center=canvas.area.center)
    canvas.box(sheet, theme.PANEL, RADIUS)
    heading, body = take_top(sheet.inflate(-48, -40), 40)
    canvas.text("Controls", heading.midleft, theme.LARGE)
    canvas.text(
        "Press the key or click the line", heading.midright, theme.NORMAL, theme.MUTED, "midright"
    )
    halves = columns(body, [1, 1], 2 * GAP)
    for index, control in enumerate(controls):
        half = halves[index // per_column]
        row = FRect(
            half.left, half.top + index % per_column * row_height, half.width, row_height - 2
        )
        if canvas.clickable(row, lambda action=control.action: (close(), action())):  # type: ignore[misc]
            canvas.box(row, theme.RAISED, 6)
        canvas.text(control.key_names, (row.left + 8, row.centery), theme.NORMAL, theme.ACCENT)
        canvas.text(control.help, (row.left + 124, row.centery), theme.NORMAL, room=row.width - 128)
