"""The worked examples of Björn Hempel's js-reinforcement-learning-framework, and a textbook's."""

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
    # Russell and Norvig's, from Artificial Intelligence: A Modern Approach.
    "4x3": Grid.from_cells(
        4,
        3,
        {(3, 0): 1, (3, 1): -1},
        slip=0.1,
        terminal_goal=True,
        walls=[(1, 1)],
        exits=[(3, 1)],
        step_cost=0.04,
        bump=True,
        discount=1,
    ),
}
