"""Grid worlds. x runs right and y down; a cell's state is `y * width + x`."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from brain.errors import InputError, check_count, check_finite, check_number
from brain.tabular.model import DISCOUNT, MAX_REWARD, MDP
from brain.tabular.solution import Solution

ARROWS, STAY, EXIT, WALL = "←→↑↓", "↻", "\N{MULTIPLICATION SIGN}", "#"
MOVES = np.array([(-1, 0), (1, 0), (0, -1), (0, 1)])
MAX_CELLS = 1_000_000
_SIDEWAYS = np.array([(2, 3), (2, 3), (0, 1), (0, 1)])


@dataclass(frozen=True, eq=False, init=False)
class Grid:
    """`rewards[y][x]` is paid on arriving in a cell, and on staying there after a blocked move.

    Args:
        slip: The chance that a move goes to its left instead, and also to its right.
        terminal_goal: Whether a positive reward ends the walk.
        walls, exits: Cells that block a move, and cells that end the walk. Each is a list of
            `(x, y)`, or booleans in the shape of `rewards`.
        step_cost: Is taken from the reward of every move.
        bump: Whether a slip towards a wall or an edge stays in place. If not, there is no slip.
        discount: The one that solvers use if they are given none.
    """

    rewards: NDArray[np.float64]
    slip: float
    terminal_goal: bool
    walls: NDArray[np.bool_]
    exits: NDArray[np.bool_]
    step_cost: float
    bump: bool
    discount: float

    def __init__(
        self,
        rewards: ArrayLike,
        slip: float = 0,
        terminal_goal: bool = False,
        *,
        walls: ArrayLike = (),
        exits: ArrayLike = (),
        step_cost: float = 0,
        bump: bool = False,
        discount: float = DISCOUNT,
    ) -> None:
        cells = check_finite("a grid's rewards", rewards).copy()
        if cells.ndim != 2:
            raise InputError("a grid's rewards must be a list of rows")
        check_count("the number of cells", cells.size, 1, MAX_CELLS)
        cells.flags.writeable = False
        vars(self).update(
            rewards=cells,
            slip=check_number("slip", slip, 0, 0.5),
            terminal_goal=bool(terminal_goal),
            walls=_marked("walls", walls, cells.shape),
            exits=_marked("exits", exits, cells.shape),
            step_cost=check_number("the step cost", step_cost, -MAX_REWARD, MAX_REWARD),
            bump=bool(bump),
            discount=check_number("discount", discount, 0, 1),
        )
        for y, x in np.argwhere(self.walls & (self.exits | (cells != 0))):
            raise InputError(f"cell ({x}, {y}) is a wall, so it can have no reward and be no exit")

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
    def ends(self) -> NDArray[np.bool_]:
        """The cells in which a walk ends."""
        return self.exits | (self.terminal_goal & (self.rewards > 0))

    @cached_property
    def mdp(self) -> MDP:
        """Its actions are 0 left, 1 right, 2 up and 3 down. Walls and ends have none."""
        rewards = self.rewards.ravel() - self.step_cost
        states = np.flatnonzero(~(self.ends | self.walls))
        x, y = (
            (states % self.width)[:, None] + MOVES[:, 0],
            (states // self.width)[:, None] + MOVES[:, 1],
        )
        is_open = np.pad(~self.walls, 1)[y + 1, x + 1]
        arrivals = np.where(is_open, y * self.width + x, states[:, None])
        slips = self.slip * (is_open | self.bump)[:, _SIDEWAYS]  # (states, actions, sides)
        chances = np.dstack([1 - slips.sum(axis=2), slips]).ravel()
        targets = np.dstack([arrivals, arrivals[:, _SIDEWAYS]]).ravel()
        kept = np.flatnonzero(chances)
        outcomes = kept // 3, targets[kept], chances[kept], rewards[targets[kept]]
        model = _GridModel.from_columns(len(rewards), states.repeat(4), *outcomes)
        model.width, model.discount = self.width, self.discount
        return model

    def arrows(self, solution: Solution) -> list[str]:
        """A string for each row: the best action, or the mark of a wall, a goal or an exit."""
        marks = np.select(
            [self.walls, self.rewards > 0, self.exits],
            [WALL, STAY, EXIT],
            np.array([*ARROWS])[solution.policy.reshape(self.rewards.shape)],
        )
        return ["".join(row) for row in marks.tolist()]


def _marked(name: str, cells: Any, shape: tuple[int, ...]) -> NDArray[np.bool_]:
    listed = list(cells) if isinstance(cells, Set) else cells
    given, (height, width) = check_finite(name, listed), shape
    marks = np.zeros(shape, bool)
    if given.shape == shape and np.asarray(listed).dtype == bool:
        marks[given > 0] = True
    elif given.size and (given.shape[1:] != (2,) or np.asarray(listed).dtype == bool):
        raise InputError(f"{name} must be a list of (x, y), or booleans in the shape of the grid")
    else:
        for x, y in given.reshape(-1, 2).tolist():
            if not (0 <= x < width and 0 <= y < height and x % 1 == y % 1 == 0):
                raise InputError(f"cell ({x:g}, {y:g}) is outside the {width} by {height} grid")
            marks[int(y), int(x)] = True
    marks.flags.writeable = False
    return marks


class _GridModel(MDP):
    """Messages name a state by its cell."""

    width = 1

    def place(self, state: int) -> str:
        return f"cell ({state % self.width}, {state // self.width})"


def short(value: float) -> str:
    """A value in a few characters: two decimals, and for small ones two or three digits."""
    if abs(value) >= 1e9:
        return f"{value:.2e}"
    if abs(value) >= 0.9995 or value == 0:
        return f"{value + 0.0:.2f}"
    if abs(value) >= 0.1:
        return f"{value:.3f}"
    return f"{value:#.2g}" if abs(value) >= 0.001 else f"{value:.2e}"
