"""The library's grid worlds."""

import secrets
from functools import partial

from pygame import FRect

from brain.tabular import GRIDS, Grid, Solution, solve
from game.ui import theme
from game.ui.canvas import columns, take_bottom, take_top
from game.ui.panels.grid_map import GridMap
from game.ui.scenes.grid_world import GridWorld
from game.ui.workshop.desk import Desk, Page
from game.ui.workshop.jobs import Latest
from game.ui.workshop.widgets import BUTTON, Choice, Widgets


class GridsShelf(Page):
    title, purpose = "Grid worlds", "One dino learns by trial and reward, with no evolution"

    def __init__(self, desk: Desk) -> None:
        self._desk, self._solutions = desk, Latest[list[Solution]](desk.workers)

    def open(self, grid: Grid) -> None:
        seed = secrets.randbits(32)
        self._desk.open(partial(GridWorld, self._desk.shell, grid, grid.discount, seed))

    def update(self, seconds: float) -> None:
        self._solutions.ask(None, lambda: [solve(g.mdp, g.discount) for g in GRIDS.values()])

    def draw(self, widgets: Widgets, area: FRect) -> None:
        canvas, solutions = widgets.canvas, self._solutions.result
        cards = [
            card for row in take_top(area, area.height / 2 - 5) for card in columns(row, [1, 1])
        ]
        for index, ((name, grid), card) in enumerate(zip(GRIDS.items(), cards, strict=True)):
            body = canvas.panel(card, name)
            picture, side = columns(body, [body.width - 170, 160])
            if solutions:
                solution = solutions[index]
                GridMap(canvas, picture, grid).draw(solution, float(abs(solution.v).max()))
            button, words = take_bottom(side, BUTTON)
            slip = (
                f"{2 * grid.slip:.0%} of moves slip to a side." if grid.slip else "No move slips."
            )
            text = f"{slip} The arrows are the best moves, which the dino must find out."
            canvas.paragraph(text, words, colour=theme.MUTED)
            widgets.button(button, Choice("Watch it learn", partial(self.open, grid)))
