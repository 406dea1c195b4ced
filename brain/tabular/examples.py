"""The worked examples of Björn Hempel's js-reinforcement-learning-framework."""

from typing import Any

from brain.tabular.grids import Grid

MODELS: dict[str, list[Any]] = {
    "one-state": [[[(0, 1)], [(0, -1)], [(0, 0)]]],
    "two-states": [[[(1, -5)], [(0, 2)]], [[(0, 10)]]],
    "three-states": [
        [[(0, 1)], [(0, 0.5, -2), (1, 0.5, 0)]],
        [[(1, 0)], [(2, -50)]],
        [[(0, 0.8, 100), (1, 0.1, 0), (2, 0.1, 0)]],
    ],
}

_SMALL = {(0, 2): 100} | dict.fromkeys([(1, 2), (2, 2), (3, 2), (2, 1), (4, 0)], -10)
_LARGE = {(0, 4): 100} | dict.fromkeys([(2, 4), (3, 4), (4, 4), (3, 3), (5, 0)], -10)
GRIDS = {
    "5x3": Grid.from_cells(5, 3, _SMALL),
    "10x5": Grid.from_cells(10, 5, _LARGE),
    "10x5-slippery": Grid.from_cells(10, 5, _LARGE, slip=0.025),
}
