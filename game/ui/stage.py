"""The field: scenery, obstacles and dinos, with collision boxes and sensors on request."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import FRect

from game.ui import scenery, theme
from game.ui.canvas import RADIUS, Canvas
from game.ui.controls import Control
from game.ui.decision import Decision
from game.ui.field import Field
from game.ui.handicaps import draw_fog, draw_misreading, draw_rules
from game.ui.measurements import draw_boxes, draw_sensors
from game.ui.shell import toggle
from game.ui.sprites import BIRD_COLOUR, CACTUS_COLOUR
from game.world.courses import Courses
from game.world.lanes import Record, Records
from game.world.shapes import BIRD, FLOOR, SHAPES, SMALL_CACTUS

CROWD = 20
FADE_FRAMES = 24
DUSK_SECONDS = 0.6
_RUN_MS, _DUCK_MS, _WING_MS = 1000 / 12, 1000 / 8, 1000 / 6
DINO_HEIGHT = 47


@dataclass(frozen=True)
class Moment:
    course: Courses
    dinos: Records
    colours: NDArray[np.intp]  # indices into FAMILY_COLOURS
    followed: int
    name: str = ""  # of the one followed
    decision: Decision | None = None  # the one that a brain panel shows beside the stage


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
        draw_obstacles(field, course, zip(course["figure"], course["x"], strict=True))
        self.finish(field, moment)
        return field

    def finish(self, field: Field, moment: Moment) -> None:
        """Draw all that lies over the dinos and obstacles, and lift the canvas's clip."""
        canvas, course, followed = field.canvas, moment.course, moment.dinos[moment.followed]
        draw_fog(field, course)
        if _age(course.state[0], followed) <= 0:
            if self.boxes:
                draw_boxes(field, course.state[0], followed)
            if self.sensors:
                draw_misreading(field, course, moment.decision)
                draw_sensors(field, course, followed, moment.decision)
            _draw_tag(field, course.state[0], moment.name)
        draw_rules(field, course, moment.decision)
        canvas.surface.set_clip(None)
        round_corners(canvas, field.rect)


def draw_obstacles(field: Field, course: Record, obstacles: Iterable[tuple[float, float]]) -> None:
    """Each is a figure and its x."""
    pictures = []
    for figure, x in obstacles:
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
            pictures.append(
                field.picture(name, colour, left, shape.y + shape.height, field.outline)
            )
    field.canvas.surface.fblits(pictures)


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


def poses(course: Record, beat: int = 0) -> tuple[str, str, str, str]:
    """The sprites of the moment, in the order of `pose_numbers`."""
    run, duck = (_beat(course, _RUN_MS) + beat) % 2 + 1, (_beat(course, _DUCK_MS) + beat) % 2 + 1
    return f"run-{run}", "jump", f"duck-{duck}", "crash"


def pose_of(course: Record, dino: Record) -> str:
    return poses(course)[3 if dino["crashed"] else 2 if dino["ducking"] else dino["airborne"]]


def pose_numbers(dinos: Records) -> NDArray[np.intp]:
    return np.where(dinos["crashed"], 3, np.where(dinos["ducking"], 2, dinos["airborne"]))


def _draw_dino(field: Field, moment: Moment, index: int) -> FRect:
    course, dino = moment.course.state[0], moment.dinos[index]
    pose = pose_of(course, dino)
    crowd_opacity = 0.45 if len(moment.dinos) > CROWD else 0.7
    age, is_followed = _age(course, dino), index == moment.followed
    opacity = (1 if is_followed else crowd_opacity) * (1 - age / FADE_FRAMES)
    # The dead drift back more slowly than the ground, or they would be gone before they were seen.
    x = course["dino_x"] - 2 * age
    colour = theme.family_colour(moment.colours[index])
    return field.put(pose, colour, x, dino["y"] + DINO_HEIGHT, field.outline, opacity)


def _draw_tag(field: Field, course: Record, name: str) -> None:
    """It lies on the ground below the dino's place, where it can hide nothing."""
    if name:
        x, y = field.at(course["dino_x"] + 16, FLOOR + 8)
        paper = field.ink
        ink = theme.WHITE if field.darkness < 0.5 else theme.BACKGROUND
        top = field.canvas.tag(name, (x, y + 12), ink, paper, "midtop").top + 1
        field.canvas.polygon([(x - 5, top), (x + 5, top), (x, top - 6)], paper)


def _beat(course: Record, period_ms: float) -> int:
    return int(course["clock"] / period_ms) % 2 + 1


def round_corners(canvas: Canvas, rect: FRect) -> None:
    edge = round(4 * canvas.scale)
    frame = canvas.pixels(rect).inflate(2 * edge, 2 * edge)
    pygame.draw.rect(
        canvas.surface, theme.BACKGROUND, frame, edge, round(RADIUS * canvas.scale) + edge
    )
