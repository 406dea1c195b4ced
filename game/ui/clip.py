"""A scene as an animated GIF. It needs no display."""

import base64
import io
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import pygame
from PIL import Image

from brain.files import write_atomically
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.scenes.replay import Replay

SIZE = (960, 540)
PICTURES_A_SECOND = 30
_DELAYS_MS = (30, 30, 40)  # GIF counts in hundredths of a second
_LAST_DELAY_MS = 1200
_PALETTE_SAMPLES, _EXACT_COLOURS, _SPREAD_COLOURS = 12, 40, 80


@dataclass(frozen=True, repr=False)
class Clip:
    data: bytes
    pictures: int

    def __repr__(self) -> str:
        return f"<clip of {self.pictures} pictures, {len(self.data) / 1e6:.2f} MB>"

    def _repr_html_(self) -> str:
        return f'<img src="data:image/gif;base64,{base64.b64encode(self.data).decode()}">'


def film(scene: Replay, seconds: float, path: Path | None) -> Clip:
    """Record from where the scene stands."""
    frames = [(scene.at, float(scene.rollout.course["night"][scene.at] > 0))]
    scene.stage.darkness = frames[0][1]
    while len(frames) < seconds * PICTURES_A_SECOND and scene.at < len(scene.rollout) - 1:
        scene.update(1 / PICTURES_A_SECOND)
        frames.append((scene.at, scene.stage.darkness))

    # One palette for all, or still areas would shimmer and could not be left out of later pictures.
    samples = frames[:: len(frames) // _PALETTE_SAMPLES + 1]
    sheet = Image.new("RGB", (SIZE[0], SIZE[1] * len(samples)))
    for number, frame in enumerate(samples):
        sheet.paste(_picture(scene, *frame), (0, SIZE[1] * number))
    palette = _palette(sheet)
    pictures = (
        _picture(scene, *frame).quantize(palette=palette, dither=Image.Dither.NONE)
        for frame in frames
    )
    delays = [*islice(cycle(_DELAYS_MS), len(frames) - 1), _LAST_DELAY_MS]
    file = io.BytesIO()
    next(pictures).save(file, "GIF", save_all=True, append_images=pictures, duration=delays, loop=0)
    if path:
        write_atomically(path, file.getvalue())
    return Clip(file.getvalue(), len(frames))


def _palette(sheet: Image.Image) -> Image.Image:
    """The commonest colours exactly, and a spread of others for the edges."""
    counted: list[Any] = sorted(sheet.getcolors(1 << 24) or [], reverse=True)
    spread = sheet.quantize(_SPREAD_COLOURS, Image.Quantize.MAXCOVERAGE)
    exact = [channel for _, colour in counted[:_EXACT_COLOURS] for channel in colour]
    spread.putpalette(exact + (spread.getpalette() or []))
    return spread


def _picture(scene: Replay, frame: int, darkness: float) -> Image.Image:
    scene.seek(frame)
    scene.stage.darkness = darkness
    surface = pygame.Surface(SIZE)
    surface.fill(theme.BACKGROUND)
    canvas = Canvas(surface)
    scene.draw(canvas, canvas.area)
    return Image.frombytes("RGB", SIZE, pygame.image.tobytes(surface, "RGB"))
