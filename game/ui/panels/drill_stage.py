"""One drill on a small stage."""

from functools import cache

import pygame
from pygame import FRect, Surface

from game.engine.rollout import Rollout
from game.ui import scenery, theme
from game.ui.canvas import Canvas, Point
from game.ui.field import Field
from game.ui.sprites import fitting_dot
from game.ui.stage import DINO_HEIGHT, draw_obstacles, pose_of
from game.world.shapes import FLOOR

_VERDICT_SKIES = {True: (200, 238, 216), False: (250, 208, 196)}


class DrillStage:
    """Stages of one size. A large one has scenery; a small one takes the colour of its verdict."""

    def __init__(self, canvas: Canvas, rect: FRect) -> None:
        self._canvas, self._is_small = canvas, rect.height < 110
        self._dot = fitting_dot(2 * canvas.scale * min(rect.height / 140, rect.width / 210, 1.6))
        self._field, self._footroom = Field(canvas, rect, 0), max(rect.height * 0.06, 4)

    def draw(
        self, rect: FRect, film: tuple[Rollout, int], colour: theme.Colour, verdict: bool | None
    ) -> None:
        course, dino = film[0].course[film[1]], film[0].dinos[film[1], 0]
        canvas, floor, dino_x = self._canvas, rect.bottom - self._footroom, float(course["dino_x"])
        left = rect.left + 0.08 * rect.width - dino_x * self._dot / 2 / canvas.scale
        field, pixels = self._field.placed(self._dot, (left, floor)), canvas.pixels(rect)
        field.rect = rect
        canvas.surface.set_clip(pixels)
        if self._is_small:
            sand = round((self._footroom + 2) * canvas.scale)
            canvas.surface.fill(field.sky if verdict is None else _VERDICT_SKIES[verdict], pixels)
            canvas.surface.fill(scenery.SAND[0], pixels.move(0, pixels.height - sand))
        else:
            scenery.draw(field, course)
        right = field.span[1]
        obstacles = zip(course["figure"].tolist(), course["x"].tolist(), strict=True)
        draw_obstacles(field, course, [one for one in obstacles if -130 < one[1] < right])
        # A stage too low for the whole jump keeps the dino in view at its top edge.
        bottom = max(float(dino["y"]) + DINO_HEIGHT, FLOOR - (floor - rect.top) / field.zoom + 40)
        canvas.surface.blit(
            *field.picture(pose_of(course, dino), colour, dino_x, bottom, field.outline)
        )
        canvas.surface.set_clip(None)
        if verdict is not None:
            radius = 9 if self._is_small else 15
            draw_verdict(canvas, (rect.right - radius - 4, rect.top + radius + 4), radius, verdict)


def draw_verdict(canvas: Canvas, centre: Point, radius: float, has_passed: bool) -> None:
    image = _verdict(round(radius * canvas.scale), has_passed)
    x, y = centre[0] * canvas.scale, centre[1] * canvas.scale
    canvas.surface.blit(image, (x - image.width / 2, y - image.height / 2))


@cache
def _verdict(radius: int, has_passed: bool) -> Surface:
    large, colour = (
        Surface((80, 80), pygame.SRCALPHA),
        theme.GREEN if has_passed else theme.VERMILION,
    )
    large.fill((*colour, 0))
    pygame.draw.circle(large, colour, (40, 40), 40)
    tick, cross = [[(20, 40), (34, 56), (60, 24)]], [[(24, 24), (56, 56)], [(24, 56), (56, 24)]]
    for stroke in tick if has_passed else cross:
        pygame.draw.lines(large, theme.WHITE, False, stroke, 13)
    return pygame.transform.smoothscale(large, (2 * radius, 2 * radius))
