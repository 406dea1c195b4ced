"""Collision as a table: for each obstacle and offset, the heights at which the dino is hit."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from brain.compiling import inlined
from game.world.lanes import at_least, at_most, cast, look_up, select, whole
from game.world.shapes import (
    DINO_OUTER_BOX,
    DUCKING_BOXES,
    SHAPES,
    STANDING_BOXES,
    STANDING_Y,
    Box,
    Shape,
)

REACH = 80  # nothing touches the dino from this far away, on either side
WIDEST_MARGIN = 36  # an obstacle at REACH leaves at least this much
_OFFSETS = np.arange(-REACH, REACH + 1)[:, None]
_HEIGHTS = np.arange(-REACH, STANDING_Y + 1)[None, :]


def _overlap(dino: Box, obstacle: Box, obstacle_y: int) -> NDArray[np.bool_]:
    """Whether the boxes share area, by the obstacle's offset and the dino's y."""
    left, top = obstacle.x + _OFFSETS, obstacle.y + obstacle_y - _HEIGHTS
    across = (left < dino.x + dino.width) & (dino.x < left + obstacle.width)
    down = (top < dino.y + dino.height) & (dino.y < top + obstacle.height)
    return across & down


def _hits(pose: tuple[Box, ...], shape: Shape) -> NDArray[np.bool_]:
    inner = [_overlap(mine, other, shape.y) for mine, other in product(pose, shape.boxes)]
    hits: NDArray[np.bool_] = np.any(inner, axis=0)
    return hits & _overlap(DINO_OUTER_BOX, shape.outer_box, shape.y)


def _hazards(shape: Shape) -> NDArray[np.float64]:
    # The heights that hit form one unbroken range, and a dino only ever ducks on the ground.
    standing = _hits(STANDING_BOXES, shape)
    top = np.where(standing, _HEIGHTS, np.inf).min(axis=1)
    bottom = np.where(standing, _HEIGHTS, -np.inf).max(axis=1)
    return np.column_stack([top, bottom, _hits(DUCKING_BOXES, shape)[:, -1]])


def _margins(shape: Shape) -> NDArray[np.uint8]:
    """How far the obstacle could shift before it hit: at each height, and last when ducking."""
    hits = np.column_stack([_hits(STANDING_BOXES, shape), _hits(DUCKING_BOXES, shape)[:, -1]])
    first = np.where(hits, _OFFSETS, 2 * REACH).min(axis=0)
    last = np.where(hits, _OFFSETS, -2 * REACH).max(axis=0)
    margins: NDArray[np.uint8] = np.maximum(first - _OFFSETS, _OFFSETS - last).clip(
        0, WIDEST_MARGIN
    )
    return margins.astype(np.uint8)


_TOPS, _BOTTOMS, _HITS_DUCKING = np.concatenate([_hazards(shape) for shape in SHAPES]).T.copy()
_MARGINS = np.concatenate([_margins(shape) for shape in SHAPES]).ravel()
_POSES = np.uint64(_HEIGHTS.size + 1)


@inlined
def contact(shape: float, offset: float) -> np.uint64:
    """The table's row for an obstacle whose x is `offset` beyond the dino's."""
    within = at_most(at_least(offset, float(-REACH)), float(REACH))
    row: np.uint64 = whole(shape * (2 * REACH + 1) + REACH + within)
    return row


@inlined
def hazard(row: np.uint64) -> tuple[float, float, float]:
    """The least and greatest y at which a standing dino is hit, and 1 if a ducking one is."""
    return look_up(row, _TOPS), look_up(row, _BOTTOMS), look_up(row, _HITS_DUCKING)


@inlined
def is_hit(y: float, ducking: bool, top: float, bottom: float, hits_ducking: float) -> bool:
    return select(ducking, hits_ducking > 0, (top <= y) & (y <= bottom))


def is_in_reach(row: np.uint64) -> Any:
    """If not, no dino can be hit, and each has the widest margin."""
    return row % np.uint64(2 * REACH + 1) != 2 * REACH


@inlined
def margin(row: np.uint64, y: float, ducking: int) -> float:
    """The pixels by which the obstacle could be nearer or farther without hitting the dino."""
    pose = whole(at_least(y + REACH, 0.0)) + cast(ducking, np.uint64)
    room: float = cast(look_up(row * _POSES + pose, _MARGINS), np.float64)
    return room
