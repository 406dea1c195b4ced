"""One drill on a small stage."""

from pygame import FRect

from game.engine.rollout import Rollout
from game.ui import scenery, theme
from game.ui.canvas import Canvas, Point
from game.ui.field import Field
from game.ui.sprites import fitting_dot
from game.ui.stage import DINO_HEIGHT, draw_obstacles, pose_numbers, poses
from game.world.shapes import FLOOR

_VERDICT_SKIES = {True: (200, 238, 216), False: (250, 208, 196)}


def draw_drill(
    canvas: Canvas,
    rect: FRect,
    film: tuple[Rollout, int],
    colour: theme.Colour,
    verdict: bool | None,
) -> None:
    """A large one has scenery; a small one takes the colour of its `verdict`."""
    course, dino = film[0].course[film[1]], film[0].dinos[film[1], 0]
    dot = fitting_dot(2 * canvas.scale * min(rect.height / 125, rect.width / 210, 1.6))
    is_small, floor = rect.height < 110, rect.bottom - max(rect.height * 0.06, 4)
    left = rect.left + 8 - (course["dino_x"] * dot / 2 / canvas.scale if is_small else 0)
    field = Field(canvas, rect, 0).placed(dot, (left, floor))
    canvas.surface.set_clip(canvas.pixels(rect))
    if is_small:
        canvas.box(rect, field.sky if verdict is None else _VERDICT_SKIES[verdict])
        canvas.box(FRect(rect.left, floor - 2, rect.width, rect.height), scenery.SAND[0])
    else:
        scenery.draw(field, course)
    right = field.span[1]
    obstacles = zip(course["figure"].tolist(), course["x"].tolist(), strict=True)
    draw_obstacles(field, course, [one for one in obstacles if -80 < one[1] < right])
    # A stage too low for the whole jump keeps the dino in view at its top edge.
    bottom = max(dino["y"] + DINO_HEIGHT, FLOOR - (floor - rect.top) / field.zoom + 24)
    field.put(poses(course)[pose_numbers(dino)], colour, course["dino_x"], bottom, field.outline)
    canvas.surface.set_clip(None)
    if verdict is not None:
        radius = 9 if is_small else 15
        draw_verdict(canvas, (rect.right - radius - 4, rect.top + radius + 4), radius, verdict)


def draw_verdict(canvas: Canvas, centre: Point, radius: float, has_passed: bool) -> None:
    canvas.circle(centre, radius, theme.GREEN if has_passed else theme.VERMILION)
    tick, cross = [[(-5, 0), (-1.5, 4), (5, -4)]], [[(-4, -4), (4, 4)], [(-4, 4), (4, -4)]]
    for stroke in tick if has_passed else cross:
        line = [(centre[0] + x * radius / 10, centre[1] + y * radius / 10) for x, y in stroke]
        canvas.line(line, theme.WHITE, radius / 4.5)
