"""What has been learnt so far, the newest first."""

from collections.abc import Callable, Sequence
from functools import partial

from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas, Point
from game.ui.lab.milestones import Milestone

ROW_HEIGHT, MARK_WIDTH = 21, 12


def draw_milestones(
    canvas: Canvas, rect: FRect, milestones: Sequence[Milestone], replay: Callable[[int], object]
) -> None:
    body = canvas.panel(rect, "Learnt so far", "by generation")
    canvas.hint(rect, "Milestones, measured as they happen: firsts, champions and new starts.")
    if not milestones:
        canvas.text("Nothing yet", (body.left, body.top + 10), colour=theme.MUTED)
    room = int((body.height + 4) // ROW_HEIGHT)
    # The firsts are few and stay; champions give way to their successors.
    firsts = [each for each in milestones if each.frame is not None][-max(room - 2, 1) :]
    latest = {each.title: each for each in milestones if each.frame is None}
    champions = sorted(latest.values(), key=lambda each: -each.generation)
    kept = {*firsts, *champions[: room - len(firsts)]}
    shown = [each for each in reversed(milestones) if each in kept]
    indent = canvas.width_of(str(shown[0].generation)) if shown else 0
    for number, milestone in enumerate(shown):
        row = FRect(body.left - 6, body.top + number * ROW_HEIGHT, body.width + 12, ROW_HEIGHT)
        if canvas.clickable(row, partial(replay, milestone.generation)):
            canvas.box(row, theme.RAISED, 5)
        canvas.hint(row, f"{milestone.sentence} Click to replay that generation's best.")
        x, y = body.left + indent, row.centery
        canvas.text(str(milestone.generation), (x, y), colour=theme.MUTED, anchor="midright")
        draw_mark(canvas, (x + 12, y), milestone)
        canvas.text(milestone.title, (x + 24, y), room=row.right - x - 24)


def draw_mark(canvas: Canvas, centre: Point, milestone: Milestone) -> None:
    """A diamond for a first, a crown for a champion, and a dot for a new start."""
    x, y = centre
    if milestone.frame is not None:
        canvas.polygon([(x - 5, y), (x, y - 6), (x + 5, y), (x, y + 6)], theme.PASS)
    elif milestone.champion:
        draw_crown(canvas, centre, 1)
    else:
        canvas.circle(centre, 4, theme.SKY)


def draw_crown(canvas: Canvas, centre: Point, size: float) -> None:
    outline = ((-5, 4), (-6, -4), (-2.5, 0), (0, -5), (2.5, 0), (6, -4), (5, 4))
    canvas.polygon([(centre[0] + x * size, centre[1] + y * size) for x, y in outline], theme.ORANGE)
