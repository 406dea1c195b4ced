"""Text as pictures, measured in pixels."""

import re
from bisect import bisect
from functools import cache, lru_cache
from itertools import accumulate

import pygame
from pygame import Surface

from game.ui import theme
from game.ui.theme import Colour

_DEFAULT_FONT_SHRINK = 0.6875  # pygame's own, for the font that it ships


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
def lettering(text: str, pixels: int, colour: Colour, limit: int | None) -> tuple[str, Surface]:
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


def width(text: str, pixels: int) -> int:
    return lettering(text, pixels, theme.TEXT, None)[1].width


@lru_cache(maxsize=256)
def wrapped(text: str, pixels: int, limit: int) -> tuple[str, ...]:
    """Lines break at spaces, and within a word only if it is longer than a line."""
    lines = []
    for paragraph in text.split("\n"):
        line = ""
        for word in paragraph.split(" "):
            if line and width(f"{line} {word}", pixels) <= limit:
                line += f" {word}"
                continue
            lines += [line] if line else []
            line = word
            while len(line) > 1 and width(line, pixels) > limit:
                lengths = range(1, len(line))
                fitting = bisect(lengths, limit, key=lambda n: width(line[:n], pixels)) or 1
                lines.append(line[:fitting])
                line = line[fitting:]
        lines.append(line)
    return tuple(lines)
