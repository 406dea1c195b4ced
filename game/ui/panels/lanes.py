"""A lane for each runner on one course, with its name, so that nobody is hidden in a crowd."""

import math
from dataclasses import dataclass
from functools import lru_cache

import pygame
from pygame import FRect, Surface

from game.ui import scenery, theme
from game.ui.canvas import Canvas
from game.ui.field import Field
from game.ui.sprites import INK, rim, sprite
from game.ui.stage import DINO_HEIGHT, draw_obstacles, pose_numbers, poses
from game.world.lanes import Record
from game.world.shapes import FLOOR

GAP = 4
_HEIGHT, _BELOW = 188, 42  # of a lane and of its ground, in the field's pixels
_NARROWEST, _WIDEST, _TALLEST = 1.5, 3.6, 300  # times its height; and in layout units


@dataclass(frozen=True)
class Backdrop:
    """The course with no dino, drawn once for all lanes."""

    image: Surface
    zoom: float  # pixels of the screen for one of the field


def lane_places(area: FRect, count: int) -> list[FRect]:
    """The largest lanes of a pleasing shape that fit, row by row, and centred."""

    def size(columns: int) -> tuple[float, float]:
        width = (area.width + GAP) / columns - GAP
        height = (area.height + GAP) / math.ceil(count / columns) - GAP
        height = max(min(height, width / _NARROWEST, _TALLEST), 1)
        return max(min(width, height * _WIDEST), 1), height

    columns = max(range(1, count + 1), key=lambda n: size(n)[0] * size(n)[1] ** 1.5)
    (width, height), places = size(columns), []
    top = area.centery - (math.ceil(count / columns) * (height + GAP) - GAP) / 2
    for number in range(count):
        row, column = divmod(number, columns)
        left = area.centerx - (min(columns, count - row * columns) * (width + GAP) - GAP) / 2
        places.append(
            FRect(left + column * (width + GAP), top + row * (height + GAP), width, height)
        )
    return places


def draw_backdrop(canvas: Canvas, lane: FRect, course: Record) -> Backdrop:
    size = canvas.pixels(lane.move_to(topleft=(0, 0))).size
    zoom = max(size[1], 1) / _HEIGHT
    dot = math.ceil(2 * zoom)  # the art has whole dots, so it is drawn larger and then shrunk
    large = Canvas(Surface((math.ceil(size[0] / zoom * dot / 2), _HEIGHT * dot // 2)), scale=1)
    field = Field(large, large.whole, 0).placed(dot, (0, (_HEIGHT - _BELOW) * dot / 2))
    scenery.draw(field, course)
    draw_obstacles(field, course, zip(course["figure"], course["x"], strict=True))
    if noise := float(course["noise"]):
        fog = Surface(large.surface.size)
        fog.fill((214, 206, 216))
        fog.set_alpha(round(255 * min(7 * noise, 0.6)))
        large.surface.blit(fog)
    return Backdrop(pygame.transform.smoothscale(large.surface, size), zoom)


def draw_lane(
    canvas: Canvas,
    lane: FRect,
    backdrop: Backdrop,
    course: Record,
    dino: Record,
    colour: theme.Colour,
) -> None:
    pixels, zoom = canvas.pixels(lane), backdrop.zoom
    canvas.surface.set_clip(pixels)
    canvas.surface.blit(backdrop.image, pixels)
    image, edge = _dino(poses(course)[pose_numbers(dino)], colour, zoom)
    feet = (_HEIGHT - _BELOW + dino["y"] + DINO_HEIGHT - FLOOR) * zoom
    corner = pixels.left + course["dino_x"] * zoom - edge, pixels.top + feet + edge
    canvas.surface.blit(image, image.get_rect(bottomleft=corner))
    canvas.surface.set_clip(None)


def draw_name(canvas: Canvas, lane: FRect, name: str, is_out: bool) -> None:
    """On the ground, where it hides nothing."""
    ground = lane.height * _BELOW / _HEIGHT
    size = min(max(round(0.75 * ground), 11), theme.LARGE)
    at = lane.left + size / 2, lane.bottom - max(ground, size + 2) / 2
    canvas.text(name, at, size, theme.WHITE if is_out else INK, room=lane.width - size)
    canvas.hint(lane, name)


def draw_knock_out(canvas: Canvas, lane: FRect, place: str, seconds: float) -> None:
    """The lane flushes red, and then goes dark under the place that its runner took."""
    shade = theme.mix((255, 120, 100), (110, 112, 128), min(seconds / 1.2, 1))
    canvas.surface.fill(shade, canvas.pixels(lane), pygame.BLEND_RGB_MULT)
    size = round(min(lane.height * 0.28, 44))
    at = lane.right - size / 2, lane.top + 0.9 * size
    canvas.text(place, at, size, theme.WHITE, "midright")


@lru_cache(maxsize=256)
def _dino(pose: str, colour: theme.Colour, zoom: float) -> tuple[Surface, float]:
    """Its picture, and the width of the outline around that."""
    dot = math.ceil(2 * zoom)
    share = 2 * zoom / dot
    return pygame.transform.smoothscale_by(sprite(pose, colour, dot, INK), share), rim(dot) * share
