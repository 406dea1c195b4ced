"""Q-learning in a grid world: values spread as the dino explores."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from pygame import FRect

from brain.errors import InputError
from brain.tabular.exact import solve
from brain.tabular.grids import Grid
from brain.tabular.learning import EXPLORATIONS, QLearner
from game.ui.canvas import Canvas, columns, take_bottom, take_top
from game.ui.controls import Control, Group, Readout
from game.ui.panels.grid_map import GridMap
from game.ui.panels.grid_notes import draw_errors, draw_key
from game.ui.panels.header import HEADER_HEIGHT, draw_header
from game.ui.shell import Scene, Shell, toggle

MAX_CELLS = 10_000
RATES = (2, 6, 20, 60, 200, 600, 2000, 6000, 20_000, 200_000, 2_000_000)  # steps a second
DISCOUNTS = (0, 0.1, 0.5, 0.8, 0.9, 0.95, 0.99, 1)
SLIPS = (0, 0.025, 0.05, 0.1, 0.2, 0.33, 0.5)
STEP_COSTS = (0, 0.01, 0.04, 0.1, 0.4, 1, 2, 10)
_MINUS = "\N{MINUS SIGN}"


class GridWorld(Scene):
    """A change to the world or the discount changes the truth, so learning then starts afresh."""

    def __init__(self, shell: Shell, grid: Grid, discount: float, seed: int) -> None:
        if grid.rewards.size > MAX_CELLS:
            raise InputError(f"the window shows at most {MAX_CELLS:,} cells; --plot draws more")
        self._shell, self._rng = shell, np.random.default_rng(seed)
        self.rate: float = next(rate for rate in RATES if rate >= grid.rewards.size / 3)
        self.paused = self.shows_exact = False
        self._stride = 0.0  # how far the next step has got
        self._start(replace(grid, discount=discount), EXPLORATIONS[1])

    def controls(self) -> list[Group]:
        grid, following = self.grid, (EXPLORATIONS * 2)[EXPLORATIONS.index(self.exploration) + 1]
        cheaper, dearer = _neighbours(STEP_COSTS, grid.step_cost)
        return [
            [
                Control(
                    ("space", "p"), "Pause or go on", toggle(self, "paused"), "Pause", self.paused
                ),
                Control(("right", "."), "One step", self._step, "Step", repeats=True),
                Control(("r",), "Forget all, and learn again", self._change, "Forget"),
                Control(
                    ("x",),
                    "Show the exact solution",
                    toggle(self, "shows_exact"),
                    "Exact",
                    self.shows_exact,
                ),
            ],
            _dial(
                "speed",
                ("-", "+="),
                RATES,
                self.rate,
                "{:,}/s",
                partial(setattr, self, "rate"),
            ),
            _dial(
                "discount",
                ("[", "]"),
                DISCOUNTS,
                grid.discount,
                "discount {:g}",
                lambda value: self._change(discount=value),
            ),
            _dial(
                "slip",
                ("s", "d"),
                SLIPS,
                grid.slip,
                "slip {:g}",
                lambda value: self._change(slip=value),
            ),
            [
                Control(
                    ("t",),
                    "Make the goal end the walk, or not",
                    partial(self._change, terminal_goal=not grid.terminal_goal),
                    "Goal ends",
                    grid.terminal_goal,
                ),
                Control(("c",), "Less step cost", partial(self._change, step_cost=cheaper)),
                Control(("v",), "More step cost", partial(self._change, step_cost=dearer)),
                Control(
                    ("e",),
                    "Explore in another way",
                    partial(self._change, exploration=following),
                    "Explore",
                ),
            ],
        ]

    def update(self, seconds: float) -> None:
        if not self.paused:
            steps, self._stride = divmod(self._stride + seconds * self.rate, 1)
            self._walk(int(steps))

    def draw(self, canvas: Canvas, area: FRect) -> None:
        header, area = take_top(area, HEADER_HEIGHT, 8)
        figures = [
            ("Steps", f"{self.learner.steps:,}", 1.0),
            ("Exploration", self.exploration, 1.0),
            ("Step cost", f"{self.grid.step_cost:g}", 0.8),
            ("Largest error", f"{self._errors[-1][1]:.1%}", 1.0),
            (
                "Cells with a best action",
                f"{self._right_cells():,} of {len(self._walkable):,}",
                2.0,
            ),
        ]
        draw_header(canvas, header, figures)
        row, world = take_bottom(area, 124)
        shown = self.exact if self.shows_exact else self.learnt
        cells = GridMap(canvas, world, self.grid)
        cells.draw(shown, float(abs(shown.v).max()))
        if not self.shows_exact:
            (y0, x0), (y1, x1) = (
                divmod(s, self.grid.width) for s in (self._left, self.learner.state)
            )
            share = (
                min(2 * self._stride, 1)
                if abs(x1 - x0) + abs(y1 - y0) == 1 and not self.paused
                else 1
            )
            cells.draw_dino(
                x0 + (x1 - x0) * share, y0 + (y1 - y0) * share, self.learner.steps, x1 < x0
            )
        key, errors = (row, None) if canvas.large else columns(row, [1, 1])
        draw_key(canvas, key, self.shows_exact, bool(self.grid.walls.any()))
        if errors:
            draw_errors(canvas, errors, self._errors)

    def _start(self, grid: Grid, exploration: str) -> None:
        exact, discount = solve(grid.mdp, grid.discount), grid.discount
        self.grid, self.discount, self.exploration, self.exact = grid, discount, exploration, exact
        # Long walks, so that the dino is seldom seen to jump across the grid.
        self.learner = QLearner(
            grid.mdp, discount, exploration=exploration, episode_steps=500, rng=self._rng
        )
        self._walkable = np.flatnonzero(exact.policy >= 0)
        self._errors: list[tuple[int, float]] = []
        self._walk(1)

    def _change(self, exploration: str | None = None, **changes: Any) -> None:
        try:
            self._start(replace(self.grid, **changes), exploration or self.exploration)
        except InputError as error:
            self._shell.say(str(error))

    def _step(self) -> None:
        self.paused = True
        self._walk(1)

    def _walk(self, steps: int) -> None:
        if steps:
            self.learner.learn(steps - 1)
            self._left = self.learner.state
            self.learner.learn(1)
            self.learnt, truth = self.learner.solution(), self.exact.v
            error = float(abs(self.learnt.v - truth).max() / (abs(truth).max() or 1))
            if len(self._errors) > 1 and self._errors[-1][0] < 1.05 * self._errors[-2][0]:
                self._errors.pop()  # too close to the one before to be seen
            self._errors.append((self.learner.steps, error))

    def _right_cells(self) -> int:
        states = self._walkable
        pairs = self.exact.table.first_pair[states] + self.learnt.policy[states]
        is_settled = (self.learnt.v[states] != 0) | (self.exact.v[states] == 0)
        return int((self.exact.is_best[pairs] & is_settled).sum())


def _neighbours(stops: Sequence[float], now: float) -> tuple[float, float]:
    lower = max((stop for stop in stops if stop < now), default=now)
    return lower, min((stop for stop in stops if stop > now), default=now)


def _dial(
    name: str,
    keys: tuple[str, str],
    stops: Sequence[float],
    now: float,
    form: str,
    turn: Callable[[float], None],
) -> Group:
    lower, higher = _neighbours(stops, now)
    return [
        Control(tuple(keys[0]), f"Less {name}", partial(turn, lower), _MINUS),
        Readout(form.format(now), max((form.format(stop) for stop in (*stops, now)), key=len)),
        Control(tuple(keys[1]), f"More {name}", partial(turn, higher), "+"),
    ]
