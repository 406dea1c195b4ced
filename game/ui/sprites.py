"""The pixel art. One dot of it covers two pixels of the field, and `dot` pixels of the screen."""

from functools import cache, lru_cache
from importlib.resources import files

import pygame
from pygame import FRect, Surface

from game.ui.canvas import Canvas, Point
from game.ui.theme import WHITE, Colour, mix

INK: Colour = (24, 28, 40)
CACTUS_COLOUR: Colour = (58, 125, 84)
BIRD_COLOUR: Colour = (128, 112, 168)
_BLOSSOM: Colour = (245, 170, 60)


@cache
def art() -> dict[str, list[str]]:
    """Rows of letters: b body, l light, d dark, w white, k ink, f blossom or beak."""
    sheet = (files("dinoevo_assets") / "sprites.txt").read_text("utf-8")
    blocks = (block.split() for block in sheet.split("\n\n"))
    parts = {name.strip("[]"): rows for name, *rows in blocks}
    body, eye = parts["dino"], parts["crashed-eye"]
    stunned = [
        "".join(under if over == "." else over for under, over in zip(row, patch, strict=True))
        for row, patch in zip(body, eye, strict=False)
    ]
    poses = {
        "jump": body + parts["legs-jump"],
        "crash": stunned + body[len(eye) :] + parts["legs-jump"],
    }
    poses["shadow"] = ["..." + "b" * 13] * 2
    poses["fallen"] = poses["crash"][::-1]
    for step in ("1", "2"):
        poses[f"run-{step}"] = body + parts[f"legs-{step}"]
        poses[f"duck-{step}"] = parts["ducking"] + parts[f"legs-{step}"][2:]
    return parts | poses


@cache
def rim(dot: float) -> int:
    """The width of an outline, by which a sprite's surface is larger on every side."""
    return max(1, int(dot // 3))


@lru_cache(maxsize=1024)
def sprite(name: str, colour: Colour, dot: float, outline: Colour | None = INK) -> Surface:
    if dot % 1:  # drawn large, and shrunk
        large = sprite(name, colour, 3, outline)
        size = [round((side - 2) * dot / 3) + 2 * rim(dot) for side in large.size]
        return pygame.transform.smoothscale(large, size)
    return _whole_sprite(name, colour, int(dot), outline)


def fitting_dot(pixels: float) -> float:
    """Whole pixels keep the art sharp, so a dot has them unless its size would be far off."""
    whole = round(pixels)
    is_near = pixels >= 1 and abs(whole / pixels - 1) < 0.16
    return whole if is_near else max(round(pixels * 8), 3) / 8


def _whole_sprite(name: str, colour: Colour, dot: int, outline: Colour | None) -> Surface:
    palette = {"b": colour, "l": mix(colour, WHITE, 0.45), "d": mix(colour, INK, 0.35)}
    palette |= {"w": WHITE, "k": INK, "f": _BLOSSOM}
    rows, edge = art()[name], rim(dot)
    size = max(map(len, rows)) * dot + 2 * edge, len(rows) * dot + 2 * edge
    image = Surface(size, pygame.SRCALPHA)
    image.fill((*(outline or colour), 0))  # so that shrinking blends in no black
    dots = [
        (pygame.Rect(edge + x * dot, edge + y * dot, dot, dot), palette[letter])
        for y, row in enumerate(rows)
        for x, letter in enumerate(row)
        if letter != "."
    ]
    for rect, _ in dots if outline else ():
        image.fill(outline or INK, rect.inflate(2 * edge, 2 * edge))
    for rect, shade in dots:
        image.fill(shade, rect)
    return image


def put_sprite(
    canvas: Canvas, name: str, colour: Colour, feet: Point, size: float, opacity: float = 1
) -> FRect:
    """Off the field, standing on `feet`. A dot is about `size` units wide."""
    image = sprite(name, colour, fitting_dot(size * canvas.scale), INK)
    rect = image.get_rect(midbottom=(round(feet[0] * canvas.scale), round(feet[1] * canvas.scale)))
    image.set_alpha(round(255 * opacity))
    canvas.surface.blit(image, rect)
    image.set_alpha(255)
    return FRect(canvas.point(rect.topleft), canvas.point(rect.size))
