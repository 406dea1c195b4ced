"""Evolution in four sketches, for the wait while the game first compiles."""

import math

from pygame import FRect

from game.ui import theme
from game.ui.canvas import RADIUS, Canvas, columns
from game.ui.panels.drill_stage import draw_verdict
from game.ui.sprites import CACTUS_COLOUR, put_sprite

CARD_SECONDS = 3.0
CARDS = (
    ("Run", "Every dino has a small brain that starts out random. They all run until they crash."),
    ("Drills", "Short tests try each on what is hard. The run and the drills make its fitness."),
    ("Selection", "The dinos line up by fitness, and only the fittest become parents."),
    (
        "Breeding",
        "Their children get their brains, with small random changes. Then it all repeats.",
    ),
)


def draw_introduction(canvas: Canvas, area: FRect, seconds: float) -> None:
    row = FRect(0, 0, min(area.width, 1100), 270).move_to(center=area.center).move(0, 20)
    canvas.text(
        "Nobody teaches these dinos to jump", (row.centerx, row.top - 72), 34, anchor="center"
    )
    subtitle = "They evolve, and each generation has four acts."
    canvas.text(subtitle, (row.centerx, row.top - 32), theme.CAPTION, theme.MUTED, "center")
    sketches = (_run, _drills, _selection, _breeding)
    for number, card in enumerate(columns(row, [1] * len(CARDS))):
        (title, text), is_lit = CARDS[number], number == int(seconds / CARD_SECONDS) % len(CARDS)
        canvas.box(card, theme.RAISED, RADIUS, outline=0 if is_lit else 2)
        body = card.inflate(-32, -28)
        sketches[number](canvas, FRect(body.topleft, (body.width, 110)), seconds)
        ink = theme.ACCENT if is_lit else theme.TEXT
        canvas.text(f"{number + 1}  {title}", (body.left, body.top + 134), theme.CAPTION, ink)
        canvas.paragraph(text, body.move(0, 152), theme.NORMAL)


def _run(canvas: Canvas, rect: FRect, seconds: float) -> None:
    cactus = rect.right - 12 - (seconds * 110) % (rect.width - 24)
    put_sprite(canvas, "cactus-small", CACTUS_COLOUR, (cactus, rect.bottom), 1.5)
    for number in range(3):
        x = rect.left + 30 + 38 * number
        lift = max(0.0, 58 * (1 - ((x - cactus) / 46) ** 2))
        pose = "jump" if lift else f"run-{int(seconds * 10 + number) % 2 + 1}"
        put_sprite(canvas, pose, theme.family_colour(number), (x, rect.bottom - lift), 1.5)
    canvas.line([rect.bottomleft, rect.bottomright], theme.MUTED, 2)


def _drills(canvas: Canvas, rect: FRect, seconds: float) -> None:
    for number in range(6):
        cell = FRect(0, 0, rect.width / 3 - 4, 50)
        cell.topleft = rect.left + number % 3 * rect.width / 3, rect.top + 6 + number // 3 * 54
        canvas.box(cell, theme.HOVER, 4)
        put_sprite(canvas, "jump", theme.ORANGE, (cell.left + 17, cell.bottom - 4), 1)
        if seconds * 2 % 9 > number + 1:
            draw_verdict(canvas, (cell.right - 14, cell.top + 14), 9, number not in (1, 5))


def _selection(canvas: Canvas, rect: FRect, seconds: float) -> None:
    for number in range(6):
        bar = FRect(0, 0, rect.width / 6 - 4, 76 - 13 * number)
        bar.bottomleft = rect.left + number * rect.width / 6, rect.bottom
        colour, shown = theme.family_colour(number), 1 if number < 2 else 0.3
        canvas.box(bar, theme.mix(theme.PANEL, colour, 0.7 * shown))
        hop = 6 * abs(math.sin(4 * seconds + number)) * (number < 2)
        put_sprite(canvas, "jump", colour, (bar.centerx, bar.top - hop), 1, shown)


def _breeding(canvas: Canvas, rect: FRect, seconds: float) -> None:
    for number in range(min(int(seconds * 2 % 8) + 1, 5)):
        x = rect.left + (number + 0.5) * rect.width / 5
        canvas.line([(rect.centerx, rect.top + 50), (x, rect.bottom - 28)], theme.MUTED)
        put_sprite(canvas, "jump", theme.ORANGE, (x, rect.bottom), 1)
    put_sprite(canvas, "jump", theme.ORANGE, (rect.centerx, rect.top + 50), 2)
