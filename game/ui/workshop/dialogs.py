"""Cards that cover a page until they are answered, or their work is done."""

import time
from functools import partial

import pygame
from pygame import FRect

from game.ui import theme
from game.ui.canvas import RADIUS, columns, take_bottom, take_top
from game.ui.workshop.desk import Desk, Naming, Task
from game.ui.workshop.editor import Editor
from game.ui.workshop.widgets import BUTTON, ERROR, Choice, Widgets

WIDTH, MARGIN = 560, 24
PATIENCE_SECONDS = 0.3  # quicker work needs no card


def draw_dialog(widgets: Widgets, desk: Desk) -> None:
    if desk.naming:
        _draw_naming(widgets, desk, desk.naming)
    elif desk.notice:
        title, text = desk.notice
        height = widgets.canvas.size_of(text, WIDTH - 2 * MARGIN, theme.NORMAL)[1]
        button, body = take_bottom(_card(widgets, title, height + BUTTON + 16), BUTTON)
        widgets.canvas.paragraph(text, body, theme.NORMAL)
        widgets.button(columns(button, [2, 1])[1], Choice("OK", desk.dismiss), True)
    if desk.task:
        _cover(widgets)
        if time.monotonic() - desk.task.began > PATIENCE_SECONDS and not desk.naming:
            _draw_task(widgets, desk.task)


def _draw_naming(widgets: Widgets, desk: Desk, naming: Naming) -> None:
    def rename(name: str) -> None:
        naming.name, naming.error = name, ""

    save = partial(desk.save, naming)
    box, body = take_top(_card(widgets, "Save the brain as", 2 * BUTTON + 56), BUTTON, 6)
    editor = Editor("brain", naming.name, rename, save, is_selected=True)
    widgets.editor = widgets.editor or editor
    widgets.text_box(box, editor, "a name", bool(naming.error))
    note = naming.error[:1].upper() + naming.error[1:] or "It goes into the folder called brains."
    widgets.canvas.paragraph(note, body, colour=ERROR if naming.error else theme.MUTED)
    _, cancel, confirm = columns(take_bottom(body, BUTTON)[0], [1, 1, 1])
    widgets.button(cancel, Choice("Cancel", desk.dismiss))
    widgets.button(confirm, Choice("Save", save), True)


def _draw_task(widgets: Widgets, task: Task) -> None:
    bar, _ = take_top(_card(widgets, task.label, 8), 8)
    widgets.canvas.box(bar, theme.RAISED, 4)
    share = abs((time.monotonic() - task.began) % 2 - 1)
    widgets.canvas.box(
        FRect(bar.left + share * (bar.width - 120), bar.top, 120, 8), theme.ACCENT, 4
    )


def _cover(widgets: Widgets) -> None:
    widgets.canvas.hotspots.clear()
    widgets.canvas.hints.clear()
    widgets.begin(widgets.canvas)


def _card(widgets: Widgets, title: str, height: float) -> FRect:
    canvas = widgets.canvas
    _cover(widgets)
    canvas.texts.clear()
    canvas.surface.fill((90, 90, 90), special_flags=pygame.BLEND_RGB_MULT)
    card = FRect(0, 0, WIDTH, height + 44 + 2 * MARGIN).move_to(center=canvas.area.center)
    canvas.box(card, theme.PANEL, RADIUS)
    canvas.box(card, theme.HOVER, RADIUS, 1)
    heading, body = take_top(card.inflate(-2 * MARGIN, -2 * MARGIN), 30, 14)
    canvas.text(title, heading.midleft, theme.LARGE, room=heading.width)
    return body
