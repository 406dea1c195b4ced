"""A game that is not Chrome's, made visible: its name, its fog and its delay."""

from functools import lru_cache

import numpy as np
import pygame
from pygame import FRect, Surface

from game.ui import theme
from game.ui.decision import Decision
from game.ui.field import Field
from game.world.challenges import CHALLENGES
from game.world.courses import Courses
from game.world.dino import DUCK, IDLE, JUMP
from game.world.rules import CHROME, Rules
from game.world.sensors import SENSORS
from game.world.shapes import FLOOR

THICKEST_FOG = 0.8


def game_name(rules: Rules) -> str:
    names = [name for name, known in CHALLENGES.items() if known == rules]
    return f"The {names[0]} challenge" if names else str(rules)


def draw_rules(field: Field, course: Courses, decision: Decision | None) -> None:
    canvas, rules = field.canvas, course.rules
    if rules == CHROME:
        return
    name = _note(field, game_name(rules), 0)
    canvas.hint(name, f"This game differs from Chrome's: {rules}.")
    if rules.delay and decision:
        _draw_delay(field, round(float(course.state["lag"][0])), rules, decision)


def draw_fog(field: Field, course: Courses) -> None:
    """Noisy sensors, as a haze that thickens ahead of the dino."""
    if noise := course.rules.noise:
        left = max(field.at(course.state["dino_x"][0] + 60, 0)[0], field.rect.left)
        rect = FRect(left, field.rect.top, max(field.rect.right - left, 1), field.rect.height)
        pixels, colour = field.canvas.pixels(rect), field.tint((236, 238, 240), (88, 96, 124))
        thickness = min(0.4 + 6 * noise, THICKEST_FOG)
        field.canvas.surface.blit(_haze(pixels.size, colour, thickness), pixels)


def draw_misreading(field: Field, course: Courses, decision: Decision | None) -> None:
    """Outline the obstacle where the noisy sensors put it."""
    if not (course.rules.noise and decision and decision.seen["width"][0]):
        return
    read = dict(zip(decision.policy.sensors, decision.inputs.tolist(), strict=True))
    distance, width, height, clearance = (
        read[name] * SENSORS[name].scale if name in read else float(decision.seen[name][0])
        for name in ("distance", "width", "height", "clearance")
    )
    left, top = course.state["dino_x"][0] + distance, FLOOR - clearance - height
    field.canvas.box(field.place(left, top, max(width, 2), max(height, 2)), theme.VERMILION, 3, 2)
    key = _note(field, "where it thinks the obstacle is", 1 + (course.rules.delay > 0), 20)
    field.canvas.box(FRect(key.left - 20, key.centery - 7, 14, 14), theme.VERMILION, 3, 2)


def _note(field: Field, text: str, line: int, indent: float = 0) -> FRect:
    """A line in the top right corner, on a plate that has `indent` more room at its left."""
    canvas, room = field.canvas, field.rect.width - 28
    right, y = field.rect.right - 14, field.rect.top + 16 + 21 * line
    plate = FRect(0, 0, min(canvas.width_of(text), room) + indent + 12, 22)
    canvas.box(plate.move_to(midright=(right + 6, y)), field.sky, 5)
    return canvas.text(text, (right, y), theme.SMALL, field.ink, "midright", room)


def _draw_delay(field: Field, lag: int, rules: Rules, decision: Decision) -> None:
    """The decisions that are still on their way to the keys, the newest at the left."""
    canvas, dino = field.canvas, decision.dino
    end = _note(field, f"pressed {rules.delay:g} ms later", 1, 192)
    y = end.centery
    pipe = FRect(end.left - 128, y - 6, 120, 12)
    start = canvas.text("decided", (pipe.left - 8, y), colour=field.ink, anchor="midright")
    canvas.box(pipe.inflate(4, 4), theme.BACKGROUND, 3)
    for age in range(lag):
        jumps, ducks = (int(dino[name]) >> age & 1 for name in ("jumps_decided", "ducks_decided"))
        cell = FRect(pipe.left + age * pipe.width / lag, pipe.top, pipe.width / lag, pipe.height)
        canvas.box(cell, theme.ACTION_COLOURS[JUMP if jumps else DUCK if ducks else IDLE])
    canvas.hint(start.union(end), "Decisions on their way to the keys: yellow jumps, pink ducks.")


@lru_cache(maxsize=4)
def _haze(size: tuple[int, int], colour: theme.Colour, thickness: float) -> Surface:
    image = Surface(size, pygame.SRCALPHA)
    image.fill(colour)
    pygame.surfarray.pixels_alpha(image)[:] = (
        255 * thickness * np.linspace(0, 1, size[0])[:, None] ** 0.7
    )
    return image
