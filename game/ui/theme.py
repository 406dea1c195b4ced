"""Colours and text sizes. The named hues are Okabe and Ito's, made for colour-blind viewers."""

from functools import lru_cache
from typing import TypeAlias

Colour: TypeAlias = tuple[int, int, int]

BACKGROUND: Colour = (15, 19, 28)
PANEL: Colour = (27, 33, 47)
RAISED: Colour = (44, 53, 73)
HOVER: Colour = (64, 76, 102)
TEXT: Colour = (238, 241, 247)
MUTED: Colour = (158, 169, 191)
WHITE: Colour = (255, 255, 255)

ORANGE: Colour = (230, 159, 0)
SKY: Colour = (86, 180, 233)
GREEN: Colour = (0, 158, 115)
YELLOW: Colour = (240, 228, 66)
BLUE: Colour = (0, 114, 178)
VERMILION: Colour = (213, 94, 0)
PINK: Colour = (204, 121, 167)

ACCENT = SKY
POSITIVE, NEGATIVE = SKY, ORANGE
ACTION_COLOURS = ((84, 97, 125), YELLOW, PINK)  # idle, jump, duck
PASS, FAIL = (64, 200, 140), (240, 110, 80)
_MORE_HUES = ((150, 120, 235), (120, 220, 205), (170, 200, 80), (250, 180, 160), (165, 120, 80))
FAMILY_COLOURS = (ORANGE, SKY, PINK, BLUE, VERMILION, YELLOW, GREEN, *_MORE_HUES)

SMALL, NORMAL, CAPTION, LARGE = 14, 16, 18, 26


def family_colour(family: int) -> Colour:
    return FAMILY_COLOURS[family % len(FAMILY_COLOURS)]


@lru_cache(maxsize=4096)
def mix(start: Colour, end: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue
