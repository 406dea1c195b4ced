"""Across the top of the evolution scene: the generation, its acts, the champion and the caption."""

from functools import partial

from pygame import FRect

from game.ui import theme
from game.ui.canvas import LINE_SPACING, Canvas, columns
from game.ui.lab.session import Session
from game.ui.panels.milestones import draw_crown
from game.ui.words import points

BAR_HEIGHT, CAPTION_HEIGHT = 36, 50
CHAMPION_HINT = (
    "Now and then the average dino, or the fittest, is tried on fresh courses, which no dino has "
    "seen. The champion did best there. Mastery is 2,400 of them without a crash."
)


def draw_act_bar(canvas: Canvas, rect: FRect, session: Session, side_width: float) -> None:
    title = canvas.text(f"Generation {session.generation:,}", rect.midleft, theme.LARGE)
    canvas.hint(title, "A generation is tested, and then replaced by the children of its best.")
    left = rect.left + max(canvas.width_of("Generation 000", theme.LARGE), title.width) + 14
    tabs = FRect(left, rect.top, rect.right - side_width - 10 - left, rect.height)
    acts, current = session.acts, None if session.is_finished else session.act
    places = columns(tabs, [1] * 4, 6) if session.act else []
    for number, (act, place) in enumerate(zip(acts, places, strict=False), 1):
        is_on, is_hovered = (
            type(current) is act,
            canvas.clickable(place, partial(session.show, act)),
        )
        canvas.hint(place, f"{act.purpose} Click to see this act slowly.")
        canvas.box(place, theme.ACCENT if is_on else theme.HOVER if is_hovered else theme.PANEL, 6)
        if current and is_on:
            bar = FRect(place.left + 6, place.bottom - 6, (place.width - 12) * current.progress, 3)
            canvas.box(bar, theme.BACKGROUND)
        ink = theme.BACKGROUND if is_on else theme.MUTED
        canvas.text(f"{number}  {act.title}", place.center, theme.NORMAL, ink, "center")
    _draw_champion(canvas, FRect(tabs.right + 10, rect.top, side_width, rect.height), session)


def draw_caption(canvas: Canvas, rect: FRect, text: str, is_news: bool) -> None:
    size = float(theme.CAPTION)
    while size > 10 and len(lines := canvas.lines_of(text, rect.width, size)) > 2:
        size -= 1
    top = rect.centery - len(lines) * size * LINE_SPACING / 2
    canvas.paragraph(text, rect.move_to(top=top), size, theme.YELLOW if is_news else theme.TEXT)


def _draw_champion(canvas: Canvas, rect: FRect, session: Session) -> None:
    if not session.history:
        return
    last, x = session.history[-1], rect.left + 38
    draw_crown(canvas, (rect.left + 18, rect.centery), 2)
    record = f"survived {last.champion_record} fresh courses"
    if not last.champion_survived:
        record = f"scores {last.champion_score:,.0f} on fresh courses"
    if last.champion_fitness is not None:
        record = f"mean fitness {points(last.champion_fitness)}"
    canvas.text(
        f"Champion, from generation {session.story.crowned_in(last)}",
        (x, rect.top + 8),
        colour=theme.MUTED,
    )
    canvas.text(record, (x, rect.bottom - 9))
    canvas.hint(rect, f"{CHAMPION_HINT} This one {last.champion_claim}.")
