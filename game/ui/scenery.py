"""Sky, hills and ground. They follow from the course's state alone, so a replay can be scrubbed."""

import random
from collections.abc import Iterator
from functools import lru_cache

from pygame import FRect

from game.ui.field import Field
from game.ui.theme import Colour
from game.world.lanes import Record

HORIZON = 132
SAND = (240, 224, 188), (47, 48, 72)  # by day and by night
TRACK = (230, 208, 164), (56, 57, 84)


def draw(field: Field, course: Record) -> None:
    canvas, travelled = field.canvas, course["ground"]
    sky_height = field.at(0, HORIZON)[1] - field.rect.top
    canvas.box(FRect(field.rect.topleft, (field.rect.width, sky_height + 1)), field.sky)
    if field.darkness:
        starlight = field.tint(field.sky, (235, 238, 210))
        for x, (height, _, _) in _scatter(field, "stars", 31, course["frame"] * 0.05):
            canvas.box(field.place(x, 90 - 130 * height, 2, 2), starlight)
        field.put("moon", starlight, 520 - course["night"] * 0.015, 44)
    cloud = field.tint((255, 255, 255), (44, 54, 92))
    for x, (height, _, _) in _scatter(field, "clouds", 190, travelled * 0.12):
        field.put("cloud", cloud, x, 20 + 50 * height)
    hill = field.tint((203, 221, 232), (28, 37, 72))
    for x, (height, width, _) in _scatter(field, "hills", 170, travelled * 0.25):
        for terrace in range(2 + int(height * 4)):
            inset = terrace * (8 + 2 * int(width * 4))
            canvas.box(field.place(x + inset, HORIZON - 6 * terrace - 6, 170 - 2 * inset, 6), hill)

    draw_ground(field, course, HORIZON, SAND)


def draw_ground(field: Field, course: Record, edge: float, colours: tuple[Colour, Colour]) -> None:
    """From the field's y of `edge` down."""
    canvas, top = field.canvas, field.at(0, edge)[1]
    sand = FRect(field.rect.left, top, field.rect.width, field.rect.bottom - top)
    canvas.box(sand, field.tint(*colours))
    grit = field.tint((200, 174, 126), (84, 86, 118))
    canvas.box(FRect(sand.topleft, (sand.width, 2 * field.zoom)), grit)
    for x, (depth, length, _) in _scatter(
        field, "pebbles", int(23 / min(field.zoom, 1) ** 2), course["ground"]
    ):
        y = edge + 4 + 2 * int(depth * sand.height / field.zoom / 2)
        canvas.box(field.place(x, y, 2 + 2 * int(length * 3), 2), grit)


def _scatter(
    field: Field, layer: str, spacing: int, scrolled: float
) -> Iterator[tuple[float, tuple[float, float, float]]]:
    """One thing somewhere in each cell of an endless strip: its x, and dice to shape it by."""
    left, right = field.span
    for cell in range(
        int((left + scrolled) // spacing) - 2, int((right + scrolled) // spacing) + 1
    ):
        dice = _dice(layer, cell % 251)
        yield (cell + 0.8 * dice[2]) * spacing - scrolled, dice


@lru_cache(maxsize=1024)
def _dice(layer: str, cell: int) -> tuple[float, float, float]:
    roll = random.Random(f"{layer} {cell}").random
    return roll(), roll(), roll()
