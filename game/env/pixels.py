"""A small grey picture of the field: the shapes that can collide, on black, and nothing else."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from brain.compiling import compiled, inlined
from game.world.lanes import Records
from game.world.shapes import DUCKING_BOXES, FIELD_WIDTH, FLOOR, SHAPES, STANDING_BOXES, Box

Pictures = NDArray[np.uint8]

SCALE = 4  # the field's pixels along one side of the picture's
PICTURE = (36, FIELD_WIDTH // SCALE, 1)  # the usual network for Atari needs 36 rows or more
_TOP = FLOOR - PICTURE[0] * SCALE
_OBSTACLE_GREY, _DINO_GREY = 16, 8  # what each of the field's pixels adds


def _mask(boxes: Iterable[Box], grey: int) -> NDArray[np.int64]:
    mask = np.zeros((52, 76), np.int64)
    for x, y, width, height in boxes:
        mask[1 + y : 1 + y + height, 1 + x : 1 + x + width] = grey
    return mask


_OBSTACLES = np.array([_mask(shape.boxes, _OBSTACLE_GREY) for shape in SHAPES])
_POSES = np.array([_mask(boxes, _DINO_GREY) for boxes in (STANDING_BOXES, DUCKING_BOXES)])


@compiled
def draw(blocks: Records, pictures: Pictures) -> None:
    """Onto black `pictures`, one for each of the first lanes."""
    lanes = len(blocks[0].actions)
    for index in range(len(pictures)):
        block, lane = blocks[index // lanes], index % lanes
        courses, dinos = block.courses, block.dinos
        for slot in range(len(courses.x)):
            figure = int(courses.figure[slot, lane])
            if figure >= 0:
                x, y = courses.x[slot, lane], courses.y[slot, lane]
                _add(pictures[index], _OBSTACLES[figure], int(x), int(y))
        pose = _POSES[dinos.ducking[lane]]
        _add(pictures[index], pose, int(courses.dino_x[lane]), int(dinos.y[lane]))


@inlined
def _add(picture: Pictures, mask: NDArray[np.int64], left: int, top: int) -> None:
    for y in range(max(top, _TOP), min(top + mask.shape[0], FLOOR)):
        for x in range(max(left, 0), min(left + mask.shape[1], FIELD_WIDTH)):
            cell = (y - _TOP) // SCALE, x // SCALE, 0
            picture[cell] = min(picture[cell] + mask[y - top, x - left], 255)
