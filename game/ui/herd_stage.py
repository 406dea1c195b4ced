"""A whole generation on one field: the followed dino close by, and the herd in rows beyond it.

Every row has the same obstacles.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from pygame import FRect, Rect, Surface

from game.ui import scenery, theme
from game.ui.canvas import Canvas
from game.ui.field import Field
from game.ui.lab.generation import Generation
from game.ui.lab.playback import MOST_DRAWN, ROWS, SPAN, Herd
from game.ui.sprites import fitting_dot
from game.ui.stage import DINO_HEIGHT, Moment, Stage, draw_obstacles, pose_of, poses
from game.ui.timing import phase
from game.world.shapes import DINO_WIDTH, FLOOR, STANDING_Y
from game.world.unfolding import score

SLANT = 14  # how far to the right a row stands of the one before it
FALL_FRAMES = 8
_HEADROOM, _FOOTROOM, _LANE = 144, 44, 42  # above the last row, and below and above the first


class HerdStage:
    def __init__(
        self, canvas: Canvas, rect: FRect, stage: Stage, generation: Generation, herd: Herd
    ) -> None:
        self._stage, self._generation, self._herd = stage, generation, herd
        self._canvas, self._rect, self._course = canvas, rect, herd.course.state[0]
        wanted = 2 * canvas.scale * min(rect.width / 950, rect.height / 340)
        dot, far_dot = fitting_dot(wanted), fitting_dot(0.58 * wanted)
        plain = Field(canvas, rect, stage.darkness)
        self._poses = poses(self._course), poses(self._course, 1)
        self._shade = plain.tint((208, 186, 142), (36, 37, 58))
        zoom = far_dot / 2 / canvas.scale
        left = rect.left + min(max(SPAN * zoom, rect.width * 0.52), rect.width * 0.62)
        self._front = plain.placed(dot, (left, rect.bottom - _FOOTROOM))
        floor = rect.bottom - _FOOTROOM - _LANE
        pitch = min((floor - rect.top - _HEADROOM * zoom) / (ROWS - 1), 44 * zoom)
        self._rows = [
            plain.placed(far_dot, (left + row * SLANT * zoom, floor - row * pitch))
            for row in range(ROWS)
        ]

    def draw(self, moment: Moment, followed: int, follow: Callable[[int], object]) -> None:
        canvas, herd, front, course = self._canvas, self._herd, self._front, self._course
        canvas.surface.set_clip(canvas.pixels(self._rect))
        scenery.draw(self._rows[-1], course)
        scenery.draw_ground(front, course, FLOOR - 14, scenery.TRACK)
        near, far, goals = self._rows[0], self._rows[-1], list(self._goals())
        for _, x, colour, _ in goals:
            canvas.line(
                [near.at(x - SLANT, FLOOR + 24), far.at(x + SLANT / 2, FLOOR - 8)], colour, 3
            )
        left, right = far.span[0] - 80, near.span[1]
        obstacles = [(figure, x) for figure, x, _ in herd.obstacles if left < x < right]
        is_seen = (herd.places.x > left) & (herd.members != followed)
        order = np.lexsort((-herd.places.x, herd.places.down_for < 0))
        for row in reversed(range(ROWS)):
            draw_obstacles(self._rows[row], course, obstacles)
            lanes = order[(is_seen & (herd.rows == row))[order]]
            self._draw_row(self._rows[row], lanes.tolist(), follow)
        for label, x, colour, hint in goals:
            foot, top = near.at(x - SLANT, FLOOR + 24), near.at(x - SLANT, FLOOR - 110)
            canvas.line([foot, top], front.ink, 2)
            canvas.hint(canvas.tag(label, top, theme.WHITE, colour, "topleft"), hint)
        draw_obstacles(front, course, obstacles)
        self._draw_followed(moment)
        self._stage.finish(front, moment)

    def draw_figures(self, alive: int, pace: float) -> None:
        canvas, rect, size = self._canvas, self._rect, self._generation.size
        ink, y = self._front.ink, rect.bottom - 16
        figures = [
            (f"{alive:,} of {size:,} alive", "How many dinos have not crashed yet."),
            (
                f"score {score(self._course['distance']):,.0f}",
                "The game's score: the distance run.",
            ),
        ]
        if size > MOST_DRAWN:
            figures.append((f"{MOST_DRAWN} drawn", "The ten that get furthest, and a fair sample."))
        if pace > 1.5:
            times = f"{pace:.1f}" if pace < 10 else f"{pace:.0f}"
            figures.append((f"{times}x speed", "Times the speed of the real game."))
        x = rect.left + 14
        for text, hint in figures:
            written = canvas.text(text, (x, y), theme.NORMAL, ink)
            canvas.hint(written, hint)
            x += 20 * (written.width // 20) + 36

    def _draw_row(self, field: Field, lanes: list[int], follow: Callable[[int], object]) -> None:
        canvas, herd, cast = self._canvas, self._herd, self._generation.cast
        x, y, pose, down_for = (part[lanes].tolist() for part in herd.places)
        members, dino_x = herd.members[lanes].tolist(), float(self._course["dino_x"])
        colours = map(theme.family_colour, cast.colours[members].tolist())
        mouse, pictures = (canvas.mouse[0] * canvas.scale, canvas.mouse[1] * canvas.scale), []
        for at, (member, colour) in enumerate(zip(members, colours, strict=True)):
            left = dino_x + x[at]
            if down_for[at] >= 0:
                bounce = (member * 0.618 % 1 * 90 - 20) * phase(down_for[at], FALL_FRAMES, 24)
                pictures.append(_fallen(field, colour, left - bounce, y[at], down_for[at]))
                continue
            if y[at] < STANDING_Y:
                pictures.append(field.picture("shadow", self._shade, left, FLOOR + 1, None))
            name = self._poses[member % 2][pose[at]]
            pictures.append(field.picture(name, colour, left, y[at] + DINO_HEIGHT, field.outline))
            if (pixels := Rect(pictures[-1][1], pictures[-1][0].size)).collidepoint(mouse):
                place = FRect(canvas.point(pixels.topleft), canvas.point(pixels.size))
                canvas.clickable(place.clip(self._rect), partial(follow, member))
                canvas.hint(place, f"Dino {cast.name(member)}. Click to follow it close by.")
        canvas.surface.fblits(pictures)

    def _draw_followed(self, moment: Moment) -> None:
        field, dino, course = self._front, moment.dinos[0], self._course
        colour, left = theme.family_colour(moment.colours[0]), course["dino_x"]
        age = course["frame"] - dino["frames"] - 1
        if dino["crashed"] and age > 0:
            left -= age * np.floor(dino["speed"])
            self._canvas.surface.blit(*_fallen(field, colour, left, dino["y"], age))
            return
        pose, bottom = pose_of(course, dino), dino["y"] + DINO_HEIGHT
        field.put("shadow", self._shade, left, FLOOR + 1)
        for across, down in ((-2, -2), (2, -2), (-2, 2), (2, 2)):  # a halo sets it off
            field.put(pose, theme.WHITE, left + across, bottom + down, theme.WHITE)
        field.put(pose, colour, left, bottom, field.outline)

    def _goals(self) -> Iterator[tuple[str, float, theme.Colour, str]]:
        """Those in sight, each with its x and a hint."""
        record, finish = self._generation.record, self._generation.report.settings.frames
        goals = [(finish, "finish", theme.GREEN, "The end of the course.")]
        if 0 < record < finish:
            goals.append((record, "record", theme.VERMILION, "The furthest that any dino has run."))
        course, (left, right) = self._course, self._rows[0].span
        for frame, label, colour, hint in goals:
            x = (
                course["dino_x"]
                + DINO_WIDTH
                + (frame - course["frame"]) * np.floor(course["speed"])
            )
            if left < x < right - 120:
                yield label, x, colour, hint


def _fallen(
    field: Field, colour: theme.Colour, left: float, y: float, frames: float
) -> tuple[Surface, tuple[int, int]]:
    """It is stunned where it hit, then drops, and lies pale on its back."""
    if frames < FALL_FRAMES:
        return field.picture("crash", colour, left, y + DINO_HEIGHT, field.outline)
    y = min(y + 0.5 * (frames - FALL_FRAMES) ** 2, STANDING_Y)
    sand = scenery.SAND[field.darkness >= 0.5]
    pale, rim = theme.mix(colour, sand, 0.55), theme.mix(field.outline, sand, 0.45)
    return field.picture("fallen", pale, left, y + DINO_HEIGHT + 2, rim)
