"""Text as pictures, measured in pixels."""

import unicodedata
from bisect import bisect
from functools import lru_cache
from itertools import accumulate, groupby
from typing import TypeAlias

import pygame
from pygame import Surface

from game.ui import theme
from game.ui.fonts import Face, face_of, font
from game.ui.theme import Colour

Run: TypeAlias = tuple[str, Face]


@lru_cache(maxsize=1024)
def lettering(text: str, pixels: int, colour: Colour, limit: int | None) -> tuple[str, Surface]:
    """What is shown of the text within `limit`, and its picture."""
    text = "".join(c if c.isprintable() else "?" for c in unicodedata.normalize("NFC", text))
    while True:
        pieces = [_piece(*run, pixels, colour) for run in runs(text or " ")]
        lefts = [0, *accumulate(piece.width for piece in pieces)]
        if limit is None or lefts[-1] <= limit or len(text) < 2:
            break
        text = text[:-2] + "…"
    image = Surface((lefts[-1], max(piece.height for piece in pieces)), pygame.SRCALPHA)
    tops = [(image.height - piece.height) // 2 for piece in pieces]
    image.fblits(list(zip(pieces, zip(lefts, tops, strict=False), strict=True)))
    return text, image


def runs(text: str) -> list[Run]:
    """The stretches that one font draws, from left to right.

    Digits are set one by one, so a number that keeps changing costs no more than a few blits.
    """
    kinds = groupby(text, lambda letter: (face_of(letter), letter.isdigit()))
    ordered: list[Run] = []
    start, end = None, 0  # of the right-to-left words that the next such word would continue
    for (face, is_number), letters in kinds:
        run = "".join(letters)
        ordered.append((run, face))
        if face.is_right_to_left and not is_number:
            if start is None:
                start, end = len(ordered) - 1, len(ordered) - 1
            ordered[start:] = [*reversed(ordered[end:]), *ordered[start:end]]
            end = len(ordered)
        elif any(map(str.isalpha, run)):
            start = None
    return [(part, face) for run, face in ordered for part in (run if run.isdigit() else [run])]


@lru_cache(maxsize=1024)
def _piece(text: str, face: Face, pixels: int, colour: Colour) -> Surface:
    # Small letters are spaced unevenly, so they are set large and then shrunk.
    zoom = 3 if pixels < 32 else 1
    try:
        image = _render(text, face, zoom * pixels, colour)
    except pygame.error:  # other code has quit pygame: surfaces outlive that, but fonts do not
        font.cache_clear()
        image = _render(text, face, zoom * pixels, colour)
    return pygame.transform.smoothscale(image, (round(image.width / zoom), image.height // zoom))


def _render(text: str, face: Face, pixels: int, colour: Colour) -> Surface:
    """In any font, the baseline is equally far below the middle of the picture."""
    own, usual = font(face, pixels), font(Face(), pixels)
    if not own.size(text)[0]:  # a mark with no letter to sit on
        return Surface((0, usual.get_height()), pygame.SRCALPHA)
    image = own.render(text, True, colour)
    if face.file is None:
        return image
    ink, middle = image.get_bounding_rect(), own.get_ascent() - usual.get_ascent()
    middle += usual.get_height() // 2
    reach = max(middle - ink.top, ink.bottom - middle, usual.get_height() // 2)
    centred = Surface((image.width, 2 * reach), pygame.SRCALPHA)
    centred.blit(image, (0, reach - middle))
    return centred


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
