"""The sizes and collision boxes of the dino and of the nine obstacles."""

from typing import NamedTuple

FIELD_WIDTH = 600
FLOOR = 140  # the y of the dino's feet
STANDING_Y = 93  # the y of its top on the ground, ducking or not
STANDARD_X = 25
DINO_WIDTH = 44

SMALL_CACTUS, LARGE_CACTUS, BIRD = 0, 1, 2


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Shape(NamedTuple):
    """An obstacle. Its `boxes` are relative to its outer box, one pixel inside the sprite."""

    name: str
    kind: int
    size: int
    y: int
    width: int
    height: int
    boxes: tuple[Box, ...]

    @property
    def outer_box(self) -> Box:
        return Box(1, 1, self.width - 2, self.height - 2)


DINO_OUTER_BOX = Box(1, 1, 42, 45)
STANDING_BOXES = (
    Box(22, 0, 17, 16),
    Box(1, 18, 30, 9),
    Box(10, 35, 14, 8),
    Box(1, 24, 29, 5),
    Box(5, 30, 21, 4),
    Box(9, 34, 15, 4),
)
DUCKING_BOXES = (Box(1, 18, 55, 25),)


def _small_cacti(size: int) -> Shape:
    width = 17 * size
    middle = 6 if size == 1 else width - 12
    boxes = (Box(0, 7, 5, 27), Box(4, 0, middle, 34), Box(width - 7, 4, 7, 14))
    name = "small cactus" if size == 1 else f"{size} small cacti"
    return Shape(name, SMALL_CACTUS, size, 105, width, 35, boxes)


def _large_cacti(size: int) -> Shape:
    width = 25 * size
    middle, right = (7, 13) if size == 1 else (width - 17, width - 10)
    boxes = (Box(0, 12, 7, 38), Box(8, 0, middle, 49), Box(right, 10, 10, 38))
    name = "large cactus" if size == 1 else f"{size} large cacti"
    return Shape(name, LARGE_CACTUS, size, 90, width, 50, boxes)


def _bird(name: str, y: int) -> Shape:
    body = (Box(15, 15, 16, 5), Box(18, 21, 24, 6))
    head = (Box(2, 14, 4, 3), Box(6, 10, 4, 7), Box(10, 8, 6, 9))
    return Shape(name, BIRD, 1, y, 46, 40, body + head)


# A shape's index is 3 * kind + variant; the variant is a group's size less one or a bird's level.
SHAPES = (
    *(_small_cacti(size) for size in (1, 2, 3)),
    *(_large_cacti(size) for size in (1, 2, 3)),
    _bird("low bird", 100),
    _bird("middle bird", 75),
    _bird("high bird", 50),
)
