"""The field: scenery, obstacles and dinos, with collision boxes and sensors on request."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import FRect

from game.ui import scenery, theme
from game.ui.canvas import RADIUS, Canvas
from game.ui.controls import Control
from game.ui.field import Field
from game.ui.measurements import draw_boxes, draw_sensors
from game.ui.shell import toggle
from game.ui.sprites import BIRD_COLOUR, CACTUS_COLOUR
from game.world.courses import Courses
from game.world.lanes import Record, Records
from game.world.rules import CHROME
from game.world.shapes import BIRD, SHAPES, SMALL_CACTUS

CROWD = 20
FADE_FRAMES = 24
DUSK_SECONDS = 0.6
_RUN_MS, _DUCK_MS, _WING_MS = 1000 / 12, 1000 / 8, 1000 / 6
_DINO_HEIGHT = 47


@dataclass(frozen=True)
class Moment:
    course: Courses
    dinos: Records
    colours: NDArray[np.intp]  # indices into FAMILY_COLOURS
    followed: int
    name: str = ""  # of the one followed


class Stage:
    def __init__(self, sensors: bool = False) -> None:
        self.boxes, self.sensors = False, sensors
        self.darkness = 0.0

    def controls(self) -> list[Control]:
        return [
            Control(("b",), "Show the collision boxes", toggle(self, "boxes"), "Boxes", self.boxes),
            Control(
                ("v",),
                "Show what the sensors measure",
                toggle(self, "sensors"),
                "Sensors",
                self.sensors,
            ),
        ]

    def update(self, seconds: float, is_night: bool) -> None:
        """Dusk takes real time, so no speed of play makes the screen flash."""
        change = seconds / DUSK_SECONDS * (1 if is_night else -1)
        self.darkness = min(max(self.darkness + change, 0), 1)

    def draw(
        self,
        canvas: Canvas,
        rect: FRect,
        moment: Moment,
        follow: Callable[[int], object] | None = None,
    ) -> Field:
        course, field = moment.course.state[0], Field(canvas, rect, self.darkness)
        canvas.surface.set_clip(canvas.pixels(rect))
        scenery.draw(field, course)
        for index in _visible(moment):
            place = _draw_dino(field, moment, index)
            if follow and not moment.dinos["crashed"][index]:
                canvas.clickable(place.clip(rect), partial(follow, index))
        followed = moment.dinos[moment.followed]
        is_present = _age(course, followed) <= 0
        _draw_tag(field, course, followed, moment.name if is_present else "")
        _draw_obstacles(field, course)
        if is_present:
            if self.boxes:
                draw_boxes(field, course, followed)
            if self.sensors:
                draw_sensors(field, moment.course, followed)
        if moment.course.rules != CHROME:
            corner, room = (rect.right - 14, rect.top + 16), rect.width - 28
            canvas.text(str(moment.course.rules), corner, theme.SMALL, field.ink, "midright", room)
        canvas.surface.set_clip(None)
        _round_corners(canvas, rect)
        return field


def _draw_obstacles(field: Field, course: Record) -> None:
    for figure, x in zip(course["figure"], course["x"], strict=True):
        if figure < 0:
            continue
        shape = SHAPES[int(figure)]
        if shape.kind == BIRD:
            name, colour = f"bird-{_beat(course, _WING_MS)}", BIRD_COLOUR
        else:
            name = "cactus-small" if shape.kind == SMALL_CACTUS else "cactus-large"
            colour = CACTUS_COLOUR
        for member in range(shape.size):
            left = x + member * shape.width / shape.size
            field.put(name, colour, left, shape.y + shape.height, field.outline)


def _age(course: Record, dinos: Record) -> Record:
    """Frames since the crash, or 0."""
    return dinos["crashed"] * (course["frame"] - dinos["frames"] - 1)


def _visible(moment: Moment) -> list[int]:
    """Back to front. In a crowd, one stands for all who are in nearly the same pose and place."""
    age = _age(moment.course.state[0], moment.dinos)
    shown = np.flatnonzero(age < FADE_FRAMES)
    if len(moment.dinos) > CROWD:
        y, ducking, crashed = (moment.dinos[name][shown] for name in ("y", "ducking", "crashed"))
        band = y.astype(int) // np.where(crashed, 16, 9)
        look = ((age[shown] + crashed) * 1024 + band) * 2 + ducking
        shown = shown[np.unique(look, return_index=True)[1]]
    others = [index for index in reversed(shown.tolist()) if index != moment.followed]
    return [*others, moment.followed] if age[moment.followed] < FADE_FRAMES else others


def _draw_dino(field: Field, moment: Moment, index: int) -> FRect:
    course, dino = moment.course.state[0], moment.dinos[index]
    if dino["crashed"]:
        pose = "crash"
    elif dino["ducking"]:
        pose = f"duck-{_beat(course, _DUCK_MS)}"
    else:
        pose = "jump" if dino["airborne"] else f"run-{_beat(course, _RUN_MS)}"
    crowd_opacity = 0.45 if len(moment.dinos) > CROWD else 0.7
    age, is_followed = _age(course, dino), index == moment.followed
    opacity = (1 if is_followed else crowd_opacity) * (1 - age / FADE_FRAMES)
    # The dead drift back more slowly than the ground, or they would be gone before they were seen.
    x = course["dino_x"] - 2 * age
    colour = theme.family_colour(moment.colours[index])
    return field.put(pose, colour, x, dino["y"] + _DINO_HEIGHT, field.outline, opacity)


def _draw_tag(field: Field, course: Record, dino: Record, name: str) -> None:
    if name:
        x, y = field.at(course["dino_x"] + 30, dino["y"] + 18 * dino["ducking"] - 3)
        base = field.canvas.tag(name, (x, y - 5), field.sky, field.ink, "midbottom").bottom - 1
        field.canvas.polygon([(x - 5, base), (x + 5, base), (x, base + 6)], field.ink)


def _beat(course: Record, period_ms: float) -> int:
    return int(course["clock"] / period_ms) % 2 + 1


def _round_corners(canvas: Canvas, rect: FRect) -> None:
    edge = round(4 * canvas.scale)
    frame = canvas.pixels(rect).inflate(2 * edge, 2 * edge)
    pygame.draw.rect(
        canvas.surface, theme.BACKGROUND, frame, edge, round(RADIUS * canvas.scale) + edge
    )
