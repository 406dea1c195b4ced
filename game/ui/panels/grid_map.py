"""A grid world, each cell shaded by what it is believed to be worth."""

import numpy as np
import pygame
from pygame import FRect

from brain.tabular.grids import MOVES, Grid, short
from brain.tabular.solution import Solution
from brain.tabular.table import Floats
from game.ui import theme
from game.ui.canvas import Canvas, Point
from game.ui.sprites import CACTUS_COLOUR, sprite

LEAST_LABELLED, LEAST_WITH_ARROW = 64, 18  # the side of a cell
GAIN, LOSS, WALL = theme.BLUE, theme.VERMILION, (112, 121, 142)


class GridMap:
    def __init__(self, canvas: Canvas, rect: FRect, grid: Grid) -> None:
        self._canvas, self._grid = canvas, grid
        self.side = min(rect.width / grid.width, rect.height / grid.height, 200)
        size = self.side * grid.width, self.side * grid.height
        self._rect = FRect((0, 0), size).move_to(center=rect.center)

    def draw(self, solution: Solution, greatest: float) -> None:
        """`greatest` is the size of value that gets the full colour."""
        canvas, grid, shades = self._canvas, self._grid, _shades(solution.v / (greatest or 1))
        shades[grid.walls.ravel()] = WALL
        if self.side < LEAST_WITH_ARROW:
            shades[grid.exits.ravel()] = theme.ORANGE
            shades[grid.rewards.ravel() > 0], shades[grid.rewards.ravel() < 0] = theme.YELLOW, LOSS
            image = pygame.image.frombytes(shades.tobytes(), (grid.width, grid.height), "RGB")
            pixels = canvas.pixels(self._rect)
            canvas.surface.blit(pygame.transform.scale(image, pixels.size), pixels)
            return
        is_known = np.bincount(solution.table.state_of_pair, abs(solution.flat_q), len(shades)) > 0
        is_labelled, gap = self.side >= LEAST_LABELLED, max(self.side / 28, 1.5)
        for state, (red, green, blue) in enumerate(shades.tolist()):
            cell, reward = self.cell(*divmod(state, grid.width)[::-1]), grid.rewards.flat[state]
            cell, radius = cell.inflate(-gap, -gap), 6 * is_labelled
            canvas.box(cell, (red, green, blue), radius)
            if grid.walls.flat[state]:
                continue
            ends = grid.ends.flat[state]
            if reward or ends:
                colour = theme.YELLOW if reward > 0 else theme.ORANGE
                canvas.box(cell, colour, radius, outline=gap * 0.8)
                if is_labelled:
                    canvas.text(
                        f"{reward:+.4g}", (cell.left + 8, cell.top + 15), theme.NORMAL, colour
                    )
                if is_labelled and reward < 0:
                    image = sprite(
                        "cactus-small", CACTUS_COLOUR, max(1, round(self.side * canvas.scale / 70))
                    )
                    canvas.surface.blit(
                        image,
                        image.get_rect(topright=canvas.pixels(cell.inflate(-12, -12)).topright),
                    )
            if reward > 0:
                canvas.circle(cell.center, self.side * 0.11, theme.YELLOW)
            elif ends:
                self._cross(cell.center)
            elif is_known[state]:
                self._arrow(cell.center, MOVES[solution.policy[state]])
            if is_labelled:
                ink = theme.TEXT if is_known[state] else theme.MUTED
                canvas.text(
                    "exit" if ends else short(solution.v[state]),
                    (cell.centerx, cell.bottom - 15),
                    theme.SMALL,
                    ink,
                    "center",
                )

    def draw_dino(self, x: float, y: float, stride: int, faces_left: bool) -> None:
        canvas = self._canvas
        image = sprite(
            f"run-{stride % 2 + 1}", theme.ORANGE, max(1, round(self.side * canvas.scale / 48))
        )
        image = pygame.transform.flip(image, faces_left, False)
        canvas.surface.blit(image, image.get_rect(center=canvas.pixels(self.cell(x, y)).center))

    def cell(self, x: float, y: float) -> FRect:
        return FRect(
            self._rect.left + x * self.side, self._rect.top + y * self.side, self.side, self.side
        )

    def _cross(self, centre: Point) -> None:
        (x, y), arm = centre, self.side * (0.1 if self.side >= LEAST_LABELLED else 0.2)
        for slope in (-arm, arm):
            self._canvas.line([(x - arm, y - slope), (x + arm, y + slope)], theme.ORANGE, arm / 2)

    def _arrow(self, centre: Point, move: Floats) -> None:
        unit = self.side * (0.04 if self.side >= LEAST_LABELLED else 0.08)
        outline = [(4, 0), (0, 3.2), (0, 1), (-4, 1), (-4, -1), (0, -1), (0, -3.2)]
        (x, y), (dx, dy) = centre, move.tolist()
        points = [(x + unit * (a * dx - b * dy), y + unit * (a * dy + b * dx)) for a, b in outline]
        self._canvas.polygon(points, theme.WHITE)


def _shades(shares: Floats) -> np.ndarray:
    """The root keeps the faint edge of a spreading value visible."""
    hues = np.where(shares[:, None] >= 0, GAIN, LOSS)
    strength = np.sqrt(np.minimum(abs(shares), 1))[:, None]
    shades: np.ndarray = (theme.PANEL + (hues - theme.PANEL) * strength).astype(np.uint8)
    return shades
