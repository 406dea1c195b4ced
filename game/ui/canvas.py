"""Drawing in layout units, of which every window is at least 1280 by 720, at its own sharpness.

With large text the units are larger, and a window is at least 960 by 540 of them.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TypeAlias

import pygame
from pygame import FRect, Rect, Surface

from game.ui import theme
from game.ui.lettering import lettering, wrapped
from game.ui.theme import Colour

Point: TypeAlias = tuple[float, float]

LEAST_SIZE, GREATEST_SIZE = (1280, 720), (1440, 860)
LEAST_LARGE_SIZE = (960, 540)
GAP, PADDING, RADIUS = 10, 12, 8
LINE_SPACING = 1.35

# One for each painter: its state, and the picture, texts and hints that it made.
_stills: dict[object, tuple[object, Surface, list[tuple[str, Rect]], list[tuple[FRect, str]]]] = {}


class Canvas:
    """One picture in the making. It notes what can be clicked, and where text went."""

    def __init__(
        self, surface: Surface, mouse: Point = (-1, -1), scale: float = 0, large: bool = False
    ) -> None:
        self.surface, self.large = surface, large
        least = LEAST_LARGE_SIZE if large else LEAST_SIZE
        width, height = surface.size
        self.scale = scale or min(width / least[0], height / least[1])
        self.whole = FRect(0, 0, width / self.scale, height / self.scale)
        content = FRect(0, 0, *map(min, self.whole.size, GREATEST_SIZE))
        self.area = content.move_to(center=self.whole.center).inflate(-2 * GAP, -2 * GAP)
        self.mouse = self.point(mouse)
        self.hotspots: list[tuple[FRect, Callable[[], object]]] = []
        self.texts: list[tuple[str, Rect]] = []
        self.hints: list[tuple[FRect, str]] = []

    def point(self, pixel: Point) -> Point:
        return pixel[0] / self.scale, pixel[1] / self.scale

    def pixels(self, rect: FRect) -> Rect:
        left, top = round(rect.left * self.scale), round(rect.top * self.scale)
        right, bottom = round(rect.right * self.scale), round(rect.bottom * self.scale)
        return Rect(left, top, right - left, bottom - top)

    def box(self, rect: FRect, colour: Colour, radius: float = 0, outline: float = 0) -> None:
        width = self._thickness(outline) if outline else 0
        pygame.draw.rect(self.surface, colour, self.pixels(rect), width, round(radius * self.scale))

    def circle(self, centre: Point, radius: float, colour: Colour, outline: float = 0) -> None:
        width = self._thickness(outline) if outline else 0
        pygame.draw.aacircle(
            self.surface, colour, self._scaled([centre])[0], radius * self.scale, width
        )

    def line(self, points: Sequence[Point], colour: Colour, width: float = 1) -> None:
        scaled, thickness = self._scaled(points), self._thickness(width)
        for start, end in pairwise(scaled):
            if start[0] == end[0] or start[1] == end[1]:
                pygame.draw.line(self.surface, colour, start, end, thickness)
            else:
                pygame.draw.aaline(self.surface, colour, start, end, thickness)

    def polygon(self, points: Sequence[Point], colour: Colour) -> None:
        pygame.draw.polygon(self.surface, colour, self._scaled(points))

    def text(
        self,
        text: str,
        at: Point,
        size: float = theme.SMALL,
        colour: Colour = theme.TEXT,
        anchor: str = "midleft",
        room: float | None = None,
    ) -> FRect:
        """Text that is wider than `room` is cut short."""
        scale = self.scale
        limit = None if room is None else round(room * scale)
        shown, image = lettering(text, self._font_size(size), colour, limit)
        rect = image.get_rect(**{anchor: (round(at[0] * scale), round(at[1] * scale))})
        self.surface.blit(image, rect)
        self.texts.append((shown, rect))
        return FRect(rect.x / scale, rect.y / scale, rect.width / scale, rect.height / scale)

    def paragraph(
        self, text: str, rect: FRect, size: float = theme.SMALL, colour: Colour = theme.TEXT
    ) -> FRect:
        """Text wrapped to the width of `rect`, from its top and never cut. Returns what it took."""
        used = FRect(rect.topleft, self.size_of(text, rect.width, size))
        for number, line in enumerate(self.lines_of(text, rect.width, size)):
            middle = rect.top + (number + 0.5) * size * LINE_SPACING
            self.text(line, (rect.left, middle), size, colour)
        return used

    def lines_of(self, text: str, width: float, size: float = theme.SMALL) -> tuple[str, ...]:
        return wrapped(text, self._font_size(size), round(width * self.scale))

    def size_of(self, text: str, width: float, size: float = theme.SMALL) -> Point:
        """What `paragraph` would take."""
        lines = self.lines_of(text, width, size)
        return max(self.width_of(line, size) for line in lines), len(lines) * size * LINE_SPACING

    def width_of(self, text: str, size: float = theme.SMALL) -> float:
        return lettering(text, self._font_size(size), theme.TEXT, None)[1].width / self.scale

    def panel(self, rect: FRect, title: str, note: str = "") -> FRect:
        """Draw a titled panel, and return the room left in it."""
        self.box(rect, theme.PANEL, RADIUS)
        inner = rect.inflate(-2 * PADDING, -2 * PADDING + 4)
        heading, body = take_top(inner, 20, 6)
        written = self.text(title, heading.midleft, theme.NORMAL)
        if note:
            room = heading.right - written.right - GAP
            self.text(note, heading.midright, colour=theme.MUTED, anchor="midright", room=room)
        return body

    def legend(self, rect: FRect, entries: Sequence[tuple[str, Colour]]) -> None:
        x = rect.left
        for label, colour in entries:
            self.box(FRect(x, rect.centery - 5, 10, 10), colour, 2)
            x = self.text(label, (x + 15, rect.centery), colour=theme.MUTED).right + 12

    def tag(self, text: str, at: Point, ink: Colour, paper: Colour, anchor: str) -> FRect:
        """Text on a small plate, which stays readable over anything."""
        plate = FRect(0, 0, min(self.width_of(text) + 12, 200), 19).move_to(**{anchor: at})
        clip = self.surface.get_clip()
        plate.clamp_ip(FRect(self.point(clip.topleft), self.point(clip.size)).inflate(-4, -4))
        self.box(plate, paper, 5)
        self.text(text, plate.center, colour=ink, anchor="center", room=plate.width - 6)
        return plate

    def still(self, rect: FRect, state: object, paint: Callable[[], None]) -> None:
        """Paint something that cannot be clicked, or if `state` is as it was, copy it from then."""
        pixels, first_text, first_hint = self.pixels(rect), len(self.texts), len(self.hints)
        key = pixels, self.scale, state
        kept = _stills.get(paint.__code__)
        if kept and kept[0] == key:
            self.surface.blit(kept[1], pixels)
            self.texts += kept[2]
            self.hints += kept[3]
        else:
            paint()
            picture = self.surface.subsurface(pixels).copy()
            _stills[paint.__code__] = key, picture, self.texts[first_text:], self.hints[first_hint:]

    def clickable(self, rect: FRect, action: Callable[[], object]) -> bool:
        """Returns whether the mouse is over it."""
        self.hotspots.append((rect, action))
        return rect.collidepoint(self.mouse)

    def hint(self, rect: FRect, text: str) -> None:
        """What the shell says while the mouse is over `rect`. A later hint covers an earlier."""
        if text:
            self.hints.append((FRect(rect), text))

    def _font_size(self, size: float) -> int:
        return max(1, int(size * self.scale + 0.25))

    def _thickness(self, width: float) -> int:
        return max(1, round(width * self.scale))

    def _scaled(self, points: Sequence[Point]) -> list[Point]:
        return [(x * self.scale, y * self.scale) for x, y in points]


def take_top(rect: FRect, height: float, gap: float = GAP) -> tuple[FRect, FRect]:
    """A strip off the top, and the rest."""
    rest = FRect(rect.left, rect.top + height + gap, rect.width, rect.height - height - gap)
    return FRect(rect.topleft, (rect.width, height)), rest


def take_bottom(rect: FRect, height: float, gap: float = GAP) -> tuple[FRect, FRect]:
    rest, strip = take_top(rect, rect.height - height - gap, gap)
    return strip, rest


def columns(rect: FRect, shares: Sequence[float], gap: float = GAP) -> list[FRect]:
    unit = (rect.width - gap * (len(shares) - 1)) / (sum(shares) or 1)
    lefts = [rect.left + sum(shares[:index]) * unit + index * gap for index in range(len(shares))]
    return [
        FRect(x, rect.top, share * unit, rect.height)
        for x, share in zip(lefts, shares, strict=True)
    ]
