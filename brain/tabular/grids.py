"""Grid worlds. x runs right and y down; a cell's state is `y * width + x`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from brain.errors import InputError, check_count, check_finite, check_number
from brain.tabular.model import MDP
from brain.tabular.solution import Solution

ARROWS, STAY = "←→↑↓", "↻"
MOVES = np.array([(-1, 0), (1, 0), (0, -1), (0, 1)])
MAX_CELLS = 1_000_000
_SIDEWAYS = np.array([(2, 3), (2, 3), (0, 1), (0, 1)])


@dataclass(frozen=True, eq=False, init=False)
class Grid:
    """`rewards[y][x]` is paid on arriving in a cell, and on staying there by walking into an edge.

    A move slips to each side with probability `slip`, unless that would leave the grid. With a
    `terminal_goal`, cells with a positive reward have no actions.
    """

    rewards: NDArray[np.float64]
    slip: float
    terminal_goal: bool

    def __init__(self, rewards: ArrayLike, slip: float = 0, terminal_goal: bool = False) -> None:
        cells = check_finite("a grid's rewards", rewards).copy()
        if cells.ndim != 2:
            raise InputError("a grid's rewards must be a list of rows")
        check_count("the number of cells", cells.size, 1, MAX_CELLS)
        cells.flags.writeable = False
        slip = check_number("slip", slip, 0, 0.5)
        vars(self).update(rewards=cells, slip=slip, terminal_goal=bool(terminal_goal))

    @classmethod
    def from_cells(
        cls, width: int, height: int, rewards: Mapping[tuple[int, int], float], **options: Any
    ) -> Self:
        """`rewards` maps `(x, y)` to a reward; other cells have 0."""
        count = check_count("width", width) * check_count("height", height)
        cells = np.zeros(check_count("the number of cells", count, 1, MAX_CELLS)).reshape(
            height, -1
        )
        for (x, y), reward in rewards.items():
            if x not in range(width) or y not in range(height):
                raise InputError(f"cell ({x}, {y}) is outside the {width} by {height} grid")
            cells[int(y), int(x)] = check_finite(f"the reward of cell ({x}, {y})", reward)
        return cls(cells, **options)

    @property
    def width(self) -> int:
        return int(self.rewards.shape[1])

    @property
    def height(self) -> int:
        return int(self.rewards.shape[0])

    @cached_property
    def mdp(self) -> MDP:
        """Its actions are 0 left, 1 right, 2 up and 3 down."""
        rewards = self.rewards.ravel()
        states = np.flatnonzero(~(self.terminal_goal & (rewards > 0)))
        x, y = (
            (states % self.width)[:, None] + MOVES[:, 0],
            (states // self.width)[:, None] + MOVES[:, 1],
        )
        is_inside = (x >= 0) & (x < self.width) & (y >= 0) & (y < self.height)
        arrivals = np.where(is_inside, y * self.width + x, states[:, None])
        slips = self.slip * is_inside[:, _SIDEWAYS]  # (states, actions, sides)
        chances = np.dstack([1 - slips.sum(axis=2), slips]).ravel()
        targets = np.dstack([arrivals, arrivals[:, _SIDEWAYS]]).ravel()
        kept = np.flatnonzero(chances)
        outcomes = kept // 3, targets[kept], chances[kept], rewards[targets[kept]]
        model = _GridModel.from_columns(len(rewards), states.repeat(4), *outcomes)
        model.width = self.width
        return model

    def arrows(self, solution: Solution) -> list[str]:
        """A string for each row: the best action, or ↻ on a cell with a positive reward."""
        choices = np.where(
            self.rewards > 0, len(ARROWS), solution.policy.reshape(self.rewards.shape)
        )
        return ["".join(row) for row in np.array([*ARROWS, STAY])[choices].tolist()]


class _GridModel(MDP):
    """Messages name a state by its cell."""

    width = 1

    def place(self, state: int) -> str:
        return f"cell ({state % self.width}, {state // self.width})"


def short(value: float) -> str:
    """A value in a few characters: two decimals, and for small ones two or three digits."""
    if abs(value) >= 1e9:
        return f"{value:.2e}"
    if abs(value) >= 0.995 or value == 0:
        return f"{value + 0.0:.2f}"
    return f"{value:#.2g}" if abs(value) >= 0.001 else f"{value:.2e}"
