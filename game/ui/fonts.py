"""Which font draws a letter: the one that pygame ships, or else one of the system's."""

import unicodedata
from functools import cache
from typing import NamedTuple

import pygame
import pygame.freetype

_DEFAULT_FONT_SHRINK = 0.6875  # pygame's own, for the font that it ships

# By pygame's names, which on macOS are those of the files.
_WINDOWS = "segoeui microsoftyahei microsoftjhenghei yugothic malgungothic nirmalaui leelawadeeui"
_MACOS = "geezapro pingfang hiraginosansgb stheitimedium applesdgothicneo arialunicode"
_LINUX = "notosans notosanscjksc wenquanyimicrohei droidsansfallback dejavusans"
# Scripts whose letters change shape with their neighbours, by Unicode's name and ISO's.
_SHAPED = {
    "arabic": "Arab",
    "hebrew": "Hebr",
    "devanagari": "Deva",
    "bengali": "Beng",
    "tamil": "Taml",
    "thai": "Thai",
}


class Face(NamedTuple):
    file: str | None = None  # None is pygame's own
    script: str = ""

    @property
    def is_right_to_left(self) -> bool:
        return self.script in ("Arab", "Hebr")


@cache
def face_of(letter: str) -> Face:
    """With no font for it, a letter is an empty box."""
    script = unicodedata.name(letter, "?").split()[0].lower()
    # pygame's font has a few letters of some shaped scripts, and a word must be in one font.
    if letter.isascii() or (script not in _SHAPED and _has(None, letter)):
        return Face()
    for name in f"notosans{script} {_WINDOWS} {_MACOS} {_LINUX}".split():
        file = pygame.font.match_font(name, bold=True)
        if file and _has(file, letter):
            return Face(file, _SHAPED.get(script, ""))
    return Face()


@cache
def font(face: Face, pixels: int) -> pygame.Font:
    pygame.font.init()
    if face.file is None:
        return pygame.Font(None, int(pixels / _DEFAULT_FONT_SHRINK) + 1)
    loaded = pygame.Font(face.file, pixels)
    if face.script:
        loaded.set_script(face.script)
    if face.is_right_to_left:
        loaded.set_direction(pygame.DIRECTION_RTL)
    return loaded


def _has(file: str | None, letter: str) -> bool:
    """`pygame.Font` would answer with the measures of its empty box."""
    pygame.freetype.init()
    try:
        return pygame.freetype.Font(file, 16).get_metrics(letter) != [None]
    except (OSError, pygame.error):  # the system lists fonts that FreeType cannot read
        return False
