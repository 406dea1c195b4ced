"""Buttons, sliders, text boxes and lists, drawn anew in every picture.

They are our own because those of pygame_gui and pygame-menu-ce are lasting objects, sized in pixels
and set in their own fonts, which would have to be rebuilt whenever the canvas changes its scale.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate

import pygame
from pygame import FRect, Surface

from game.ui import theme
from game.ui.canvas import Canvas, Point
from game.ui.workshop.editor import Editor

ERROR = theme.mix(theme.VERMILION, theme.WHITE, 0.4)
FAINT = theme.mix(theme.MUTED, theme.PANEL, 0.4)
CHIP, BUTTON, SPACE = 26, 36, 5  # two heights, and the room between neighbours

Action = Callable[[], object]
Drag = Callable[[Point], object]


@dataclass(frozen=True)
class Choice:
    label: str
    action: Action | None  # None while it cannot be chosen
    hint: str = ""
    on: bool = False


@dataclass
class Scroll:
    first: int = 0  # the row at the top
    wanted: int | None = None  # a row to bring into view

    def by(self, rows: int) -> None:
        self.first += rows


class Widgets:
    """Draws on the canvas that `begin` gives it, and knows who has the keys and the mouse."""

    def __init__(self) -> None:
        self.editor: Editor | None = None
        self._drag: Drag | None = None
        self.begin(Canvas(Surface((1, 1))))

    def begin(self, canvas: Canvas) -> None:
        """Whatever was drawn before no longer answers the mouse."""
        self.canvas = canvas
        self._handles: list[tuple[FRect, Callable[[Point], Drag | None]]] = []
        self._scrolls: list[tuple[FRect, Scroll]] = []

    @property
    def is_dragging(self) -> bool:
        return self._drag is not None

    def release(self) -> None:
        self.editor = self._drag = None

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            point = self.canvas.point(event.pos)
            grabs = [grab for rect, grab in self._handles if rect.collidepoint(point)]
            self._drag = grabs[-1](point) if grabs else None
            self.editor = self.editor if grabs and not self._drag else None
        elif event.type == pygame.MOUSEBUTTONUP:
            self._drag = None
        elif event.type == pygame.MOUSEMOTION and self._drag:
            self._drag(self.canvas.point(event.pos))
        elif event.type == pygame.MOUSEWHEEL:
            for rect, scroll in self._scrolls:
                scroll.by(-event.y * rect.collidepoint(self.canvas.mouse))
        elif self.editor:
            self.editor.handle(event)

    def grabbable(self, rect: FRect, grab: Callable[[Point], Drag | None]) -> None:
        """`grab` gets the point of a press, and may return what follows the mouse from then on."""
        self._handles.append((rect, grab))

    def clickable(self, rect: FRect, action: Action) -> bool:
        def act() -> None:
            self.editor = None
            action()

        return self.canvas.clickable(rect, act) and not self._drag

    def button(self, rect: FRect, choice: Choice, is_main: bool = False) -> None:
        """The main one of a page stands out."""
        paper, ink = theme.RAISED, theme.TEXT
        if choice.action is None:
            paper, ink = theme.mix(theme.RAISED, theme.PANEL, 0.5), FAINT
        elif is_main or choice.on:
            paper, ink = theme.YELLOW if is_main else theme.ACCENT, theme.BACKGROUND
        if choice.action and self.clickable(rect, choice.action):
            paper = theme.HOVER if paper == theme.RAISED else theme.mix(paper, theme.WHITE, 0.3)
        self.canvas.hint(rect, choice.hint)
        self.canvas.box(rect, paper, 6)
        size = theme.NORMAL if rect.height > CHIP + 4 else theme.SMALL
        self.canvas.text(choice.label, rect.center, size, ink, "center", rect.width - 6)

    def flow(self, rect: FRect, choices: Sequence[Choice]) -> list[FRect]:
        """Where `chips` puts each: in a line, and in further lines when that is full."""
        places, (x, y) = [], rect.topleft
        for choice in choices:
            width = min(max(self.canvas.width_of(choice.label) + 16, 32), rect.width)
            if x + width > rect.right + 1:
                x, y = rect.left, y + CHIP + SPACE
            places.append(FRect(x, y, width, CHIP))
            x += width + SPACE
        return places

    def chips(self, rect: FRect, choices: Sequence[Choice]) -> FRect:
        """Small buttons. Returns the place of the last."""
        places = self.flow(rect, choices)
        for place, choice in zip(places, choices, strict=True):
            self.button(place, choice)
        return places[-1] if places else FRect(rect.left - SPACE, rect.top, 0, CHIP)

    def tick_box(self, rect: FRect, is_ticked: bool, action: Action, hint: str) -> None:
        canvas, (x, y), hovered = self.canvas, rect.center, self.clickable(rect, action)
        canvas.hint(rect, hint)
        box = FRect(x - 9, y - 9, 18, 18)
        if is_ticked:
            canvas.box(box, theme.ACCENT, 4)
            canvas.line([(x - 5, y), (x - 2, y + 4), (x + 5, y - 5)], theme.BACKGROUND, 2.5)
        else:
            canvas.box(box, theme.TEXT if hovered else FAINT, 4, 2)

    def slider(
        self, rect: FRect, value: float, span: Point, step: float, slide: Callable[[float], object]
    ) -> None:
        canvas, (least, most), bar = self.canvas, span, rect.inflate(-16, 6 - rect.height)

        def drag(point: Point) -> Drag:
            share = min(max((point[0] - bar.left) / bar.width, 0), 1)
            slide(round(round((least + share * (most - least)) / step) * step, 6))
            return drag

        self.grabbable(rect, drag)
        filled = bar.width * min(max((value - least) / (most - least), 0), 1)
        canvas.box(bar, theme.HOVER, 3)
        canvas.box(FRect(bar.topleft, (filled, bar.height)), theme.ACCENT, 3)
        radius = 9 if rect.collidepoint(canvas.mouse) else 8
        canvas.circle((bar.left + filled, bar.centery), radius, theme.WHITE)

    def text_box(self, rect: FRect, idle: Editor, example: str, is_wrong: bool = False) -> None:
        """A click makes `idle` the editor, unless one of the same name is at work."""
        canvas, inner = self.canvas, rect.inflate(-16, -6)
        editor = self.editor if self.editor and self.editor.name == idle.name else idle
        text, is_active, first = editor.text, editor is self.editor, 0
        size = theme.NORMAL if rect.height > CHIP + 4 else theme.SMALL

        def x_of(cursor: int) -> float:
            return inner.left + (canvas.width_of(text[first:cursor], size) if cursor > first else 0)

        def click(point: Point) -> None:
            if is_active or not editor.is_selected:
                places = range(first, len(text) + 1)
                editor.move_to(min(places, key=lambda cursor: abs(x_of(cursor) - point[0])))
            self.editor = editor

        while is_active and x_of(editor.cursor) > inner.right - 16:
            first += max((editor.cursor - first) // 8, 1)
        self.grabbable(rect, click)
        canvas.box(rect, theme.BACKGROUND, 6)
        edge = ERROR if is_wrong else theme.ACCENT if is_active else theme.HOVER
        canvas.box(rect, edge, 6, 2 if is_wrong or is_active else 1)
        if is_active and editor.is_selected and text:
            canvas.box(
                FRect(inner.topleft, (x_of(len(text)) - inner.left, inner.height)), theme.BLUE
            )
        ink = theme.TEXT if text else FAINT
        canvas.text(text[first:] or example, inner.midleft, size, ink, room=inner.width)
        if is_active:
            canvas.box(FRect(x_of(editor.cursor) - 1, inner.top, 2, inner.height), theme.WHITE)

    def rows(
        self, rect: FRect, scroll: Scroll, heights: Sequence[float]
    ) -> Iterator[tuple[int, FRect]]:
        """The rows in view, each with its place. The scroll bar stands just right of `rect`."""
        tops = [0.0, *accumulate(heights)]

        def top_row_to_show(end: int) -> int:
            return next((n for n in range(end) if tops[end] - tops[n] <= rect.height), end - 1)

        last = max(top_row_to_show(len(heights)), 0)
        if scroll.wanted is not None and scroll.wanted < len(heights):
            scroll.first = min(max(scroll.first, top_row_to_show(scroll.wanted + 1)), scroll.wanted)
        scroll.first, scroll.wanted = min(max(scroll.first, 0), last), None
        if last:
            self._scrolls.append((rect, scroll))
            self._scroll_bar(rect, scroll, last, rect.height / tops[-1])
        for row in range(scroll.first, len(heights)):
            top = rect.top + tops[row] - tops[scroll.first]
            if top + heights[row] <= rect.bottom + 1:
                yield row, FRect(rect.left, top, rect.width, heights[row])

    def _scroll_bar(self, rect: FRect, scroll: Scroll, last: int, share: float) -> None:
        track = FRect(rect.right + 3, rect.top, 6, rect.height)
        length = max(track.height * share, 30)

        def drag(point: Point) -> Drag:
            scroll.first = round(
                last * (point[1] - track.top - length / 2) / (track.height - length)
            )
            return drag

        self.grabbable(track.inflate(10, 0), drag)
        top = track.top + (track.height - length) * scroll.first / last
        self.canvas.box(track, theme.RAISED, 3)
        self.canvas.box(FRect(track.left, top, track.width, length), theme.MUTED, 3)


def setter(owner: object, attribute: str, value: object) -> Action:
    return partial(setattr, owner, attribute, value)
