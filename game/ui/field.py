"""Where the game's 600 by 150 field lies on the screen."""

from typing import Self

from pygame import FRect, Surface

from game.ui.canvas import Canvas, Point
from game.ui.sprites import INK, rim, sprite
from game.ui.theme import Colour, mix
from game.world.shapes import FLOOR

RIGHT_EDGE = 610  # obstacles appear just beyond it
_ABOVE, _BELOW = 146, 24  # the room needed above and below the dino's feet


class Field:
    """The scale is the largest at which the field fits with every dot of the art equally wide."""

    def __init__(self, canvas: Canvas, rect: FRect, darkness: float) -> None:
        self.canvas, self.rect, self.darkness = canvas, rect, darkness
        pixels = canvas.pixels(rect)
        self.dot: float = max(
            1, int(2 * min(pixels.width / 600, pixels.height / (_ABOVE + _BELOW)))
        )
        self.zoom = self.dot / 2 / canvas.scale
        spare = rect.height - (_ABOVE + _BELOW) * self.zoom
        self._left = max(rect.right - RIGHT_EDGE * self.zoom, rect.left)
        self._top = rect.top + spare * 0.7 + (_ABOVE - FLOOR) * self.zoom
        self.sky = self.tint((226, 240, 247), (20, 27, 56))
        self.ink = INK if darkness < 0.5 else (240, 243, 250)
        self.outline = INK if darkness < 0.5 else (190, 200, 225)

    def placed(self, dot: float, origin: Point) -> Self:
        """At another scale, with the field's x of 0 and its floor at `origin`."""
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        other.dot, other.zoom = dot, dot / 2 / self.canvas.scale
        other._left, other._top = origin[0], origin[1] - FLOOR * other.zoom
        return other

    def tint(self, day: Colour, night: Colour) -> Colour:
        return mix(day, night, round(self.darkness * 16) / 16)

    def at(self, x: float, y: float) -> Point:
        return self._left + float(x) * self.zoom, self._top + float(y) * self.zoom

    def place(self, x: float, y: float, width: float, height: float) -> FRect:
        return FRect(self.at(x, y), (width * self.zoom, height * self.zoom))

    @property
    def span(self) -> tuple[float, float]:
        """The field's x at the left and right of the stage."""
        return (self.rect.left - self._left) / self.zoom, (self.rect.right - self._left) / self.zoom

    def put(
        self,
        name: str,
        colour: Colour,
        left: float,
        bottom: float,
        outline: Colour | None = None,
        opacity: float = 1,
    ) -> FRect:
        image, corner = self.picture(name, colour, left, bottom, outline)
        if opacity < 1:
            image = image.copy()
            image.set_alpha(round(255 * opacity))
        scale = self.canvas.scale
        self.canvas.surface.blit(image, corner)
        return FRect(
            corner[0] / scale, corner[1] / scale, image.width / scale, image.height / scale
        )

    def picture(
        self, name: str, colour: Colour, left: float, bottom: float, outline: Colour | None
    ) -> tuple[Surface, tuple[int, int]]:
        """A sprite, and the pixel at which to blit it."""
        image, edge, scale = (
            sprite(name, colour, self.dot, outline),
            rim(self.dot),
            self.canvas.scale,
        )
        x, y = (self._left + left * self.zoom) * scale, (self._top + bottom * self.zoom) * scale
        return image, (int(x + 0.5) - edge, int(y + 0.5) + edge - image.height)
