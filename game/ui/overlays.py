"""What the shell draws over a scene: a hint, a message, and the list of controls."""

from collections.abc import Callable, Sequence

import pygame
from pygame import FRect

from game.ui import theme
from game.ui.canvas import GAP, RADIUS, Canvas, columns, take_top
from game.ui.controls import Control, draw_button

_HINT_WIDTH, _TALLEST_TARGET = 340, 60
_SHEET_WIDTH, _SHEET_MARGIN, _HEADING_HEIGHT, _ROW_PADDING = 1080, 20, 36, 5


def draw_hint(canvas: Canvas) -> None:
    """The hint under the mouse, if there is one: clear of a small target, or by the pointer."""
    under = [hint for hint in canvas.hints if hint[0].collidepoint(canvas.mouse)]
    if not under:
        return
    target, text = under[-1]
    if target.height > _TALLEST_TARGET:
        target = FRect(canvas.mouse, (0, 20))
    plate = FRect((0, 0), canvas.size_of(text, _HINT_WIDTH)).inflate(20, 14)
    plate.midtop = canvas.mouse[0], target.bottom + 6
    if plate.bottom > canvas.whole.bottom - 4:
        plate.bottom = target.top - 6
    plate.clamp_ip(canvas.whole.inflate(-8, -8))
    canvas.box(plate.inflate(2, 2), theme.BACKGROUND, 7)
    canvas.box(plate, theme.TEXT, 6)
    lines = FRect(plate.left + 10, plate.top + 7, _HINT_WIDTH, 0)
    canvas.paragraph(text, lines, theme.SMALL, theme.BACKGROUND)


def draw_message(canvas: Canvas, area: FRect, message: str) -> None:
    room = area.width - 64
    note = FRect((0, 0), canvas.size_of(message, room, theme.NORMAL)).inflate(32, 18)
    note.midbottom = area.centerx, area.bottom - 8
    canvas.box(note, theme.TEXT, 8)
    lines = FRect(note.left + 16, note.top + 9, room, 0)
    canvas.paragraph(message, lines, theme.NORMAL, theme.BACKGROUND)


def draw_help(
    canvas: Canvas,
    controls: Sequence[Control],
    close: Callable[[], object],
    turn: Control,
    page: int,
) -> None:
    """Every control, each of which can be clicked here. `turn` leads to the next page, if any."""
    canvas.surface.fill((90, 90, 90), special_flags=pygame.BLEND_RGB_MULT)
    canvas.texts.clear()
    canvas.hints.clear()
    canvas.hotspots[:] = [(canvas.whole, close)]
    size = theme.SMALL if canvas.large else theme.NORMAL
    width = min(_SHEET_WIDTH, canvas.area.width)
    frame = 2 * _SHEET_MARGIN + _HEADING_HEIGHT + GAP
    indent = max(canvas.width_of(control.key_names, size) for control in controls) + 24
    room = (width - 2 * _SHEET_MARGIN - GAP) / 2 - indent - 4
    heights = [canvas.size_of(c.help, room, size)[1] + 2 * _ROW_PADDING for c in controls]
    stacks = _stacked(heights, canvas.area.height - frame)
    tallest = max(sum(heights[index] for index in stack) for stack in stacks)
    sheet = FRect(0, 0, width, tallest + frame).move_to(center=canvas.area.center)
    canvas.box(sheet, theme.PANEL, RADIUS)
    heading, body = take_top(sheet.inflate(-2 * _SHEET_MARGIN, -2 * _SHEET_MARGIN), _HEADING_HEIGHT)
    title = canvas.text("Controls", heading.move(8, 0).midleft, theme.LARGE)
    canvas.text("Press the key or click the line", heading.midright, size, theme.MUTED, "midright")
    pages = (len(stacks) + 1) // 2
    page %= pages
    if pages > 1:
        button = FRect(title.right + 24, heading.top, 190, heading.height)
        draw_button(canvas, button, turn, f"More (page {page + 1} of {pages})")
    for half, stack in zip(columns(body, [1, 1]), stacks[2 * page :], strict=False):
        for index in stack:
            control = controls[index]
            row, half = take_top(half, heights[index], 0)
            if canvas.clickable(row, lambda action=control.action: (close(), action())):  # type: ignore[misc]
                canvas.box(row, theme.RAISED, 6)
            keys = row.move(8, _ROW_PADDING)
            canvas.paragraph(control.key_names, keys, size, theme.ACCENT)
            canvas.paragraph(control.help, FRect(row.left + indent, keys.top, room, 0), size)


def _stacked(heights: Sequence[float], room: float) -> list[list[int]]:
    """Rows by column: two columns of like height, or as many full ones as it takes."""
    limit = min(room, (sum(heights) + max(heights)) / 2 + 1)  # the 1 outweighs rounding
    stacks: list[list[int]] = [[]]
    for index, height in enumerate(heights):
        if stacks[-1] and sum(heights[other] for other in stacks[-1]) + height > limit:
            stacks.append([])
        stacks[-1].append(index)
    return stacks
