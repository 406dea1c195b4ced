"""Drawing in layout units, of which every window is at least 1280 by 720, at its own sharpness."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from typing import TypeAlias

import pygame
from pygame import FRect, Rect, Surface

from game.ui import theme
from game.ui.theme import Colour

Point: TypeAlias = tuple[float, float]

LEAST_SIZE, GREATEST_SIZE = (1280, 720), (1440, 860)
GAP, PADDING, RADIUS = 10, 12, 8
_DEFAULT_FONT_SHRINK = 0.6875  # pygame's own, for the font that it ships

_stills: dict[object, tuple[object, Surface, list[tuple[str, Rect]]]] = {}  # one for each painter


class Canvas:
    """One picture in the making. It notes what can be clicked, and where text went."""

    def __init__(self, surface: Surface, mouse: Point = (-1, -1), scale: float = 0) -> None:
        self.surface = surface
        width, height = surface.size
        self.scale = scale or min(width / LEAST_SIZE[0], height / LEAST_SIZE[1])
        self.whole = FRect(0, 0, width / self.scale, height / self.scale)
        content = FRect(0, 0, *map(min, self.whole.size, GREATEST_SIZE))
        self.area = content.move_to(center=self.whole.center).inflate(-2 * GAP, -2 * GAP)
        self.mouse = self.point(mouse)
        self.hotspots: list[tuple[FRect, Callable[[], object]]] = []
        self.texts: list[tuple[str, Rect]] = []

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
        shown, image = _lettering(text, self._font_size(size), colour, limit)
        rect = image.get_rect(**{anchor: (round(at[0] * scale), round(at[1] * scale))})
        self.surface.blit(image, rect)
        self.texts.append((shown, rect))
        return FRect(rect.x / scale, rect.y / scale, rect.width / scale, rect.height / scale)

    def width_of(self, text: str, size: float = theme.SMALL) -> float:
        return _lettering(text, self._font_size(size), theme.TEXT, None)[1].width / self.scale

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
        pixels, first_text = self.pixels(rect), len(self.texts)
        kept = _stills.get(paint.__code__)
        if kept and kept[0] == (pixels, state):
            self.surface.blit(kept[1], pixels)
            self.texts += kept[2]
        else:
            paint()
            picture = self.surface.subsurface(pixels).copy()
            _stills[paint.__code__] = (pixels, state), picture, self.texts[first_text:]

    def clickable(self, rect: FRect, action: Callable[[], object]) -> bool:
        """Returns whether the mouse is over it."""
        self.hotspots.append((rect, action))
        return rect.collidepoint(self.mouse)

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


@cache
def _font(pixels: int) -> pygame.Font:
    pygame.font.init()
    return pygame.Font(None, int(pixels / _DEFAULT_FONT_SHRINK) + 1)


def _render(text: str, pixels: int, colour: Colour) -> Surface:
    try:
        return _font(pixels).render(text, True, colour)
    except pygame.error:  # other code has quit pygame: surfaces outlive that, but fonts do not
        _font.cache_clear()
        return _font(pixels).render(text, True, colour)


@lru_cache(maxsize=1024)
def _piece(text: str, pixels: int, colour: Colour) -> Surface:
    # Small letters are spaced unevenly, so they are set large and then shrunk.
    zoom = 3 if pixels < 32 else 1
    image = _render(text, zoom * pixels, colour)
    return pygame.transform.smoothscale(image, (round(image.width / zoom), image.height // zoom))


@lru_cache(maxsize=1024)
def _lettering(text: str, pixels: int, colour: Colour, limit: int | None) -> tuple[str, Surface]:
    """Digits are set one by one, so a number that keeps changing costs no more than a few blits."""
    text = "".join(letter if letter.isprintable() else "?" for letter in text)
    while True:
        pieces = [_piece(piece, pixels, colour) for piece in re.findall(r"\d|\D+", text) or [" "]]
        lefts = [0, *accumulate(piece.width for piece in pieces)]
        if limit is None or lefts[-1] <= limit or len(text) < 2:
            break
        text = text[:-2] + "…"
    image = Surface((lefts[-1], max(piece.height for piece in pieces)), pygame.SRCALPHA)
    image.fblits([(piece, (left, 0)) for piece, left in zip(pieces, lefts, strict=False)])
    return text, image
