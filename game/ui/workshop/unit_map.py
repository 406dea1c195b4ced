"""What a brain does, or one of its units says, at every distance and speed."""

from concurrent.futures import Executor
from functools import partial

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import FRect

from game.evaluation.sandbox import Pokes, inputs_facing
from game.ui import theme
from game.ui.canvas import Canvas, take_bottom
from game.ui.decision import Decision
from game.ui.workshop.jobs import Latest
from game.world.dino import ACTIONS
from game.world.shapes import FLOOR, SHAPES

DISTANCES, SPEEDS = (-50, 600), (6, 20)
_ACTION_CELLS, _UNIT_CELLS = (195, 84), (39, 14)  # units' values come one input at a time


class UnitMap:
    """Of a new dino on the ground, so the map holds still while the dino jumps."""

    def __init__(self, workers: Executor) -> None:
        self._actions = Latest[NDArray[np.intp]](workers)
        self._values = Latest[NDArray[np.float64]](workers)
        self._figure = 0  # the obstacle that was last ahead

    def draw(
        self,
        canvas: Canvas,
        rect: FRect,
        pokes: Pokes,
        decision: Decision,
        unit: tuple[int, str] | None,
    ) -> None:
        seen = decision.seen[0]
        outline = seen["width"], FLOOR - seen["height"] - seen["clearance"]
        ahead = (index for index, s in enumerate(SHAPES) if (s.width, s.y) == outline)
        self._figure = figure = next(ahead, self._figure)
        title = f"Map of {unit[1]:.14}" if unit else "What it does"
        legend, body = take_bottom(canvas.panel(rect, title, SHAPES[figure].name), 16, 4)
        plot = FRect(body.left + 24, body.top + 20, body.width - 24, body.height - 40)
        canvas.hint(
            rect, "For a dino on the ground. Point at a unit of the brain to see its own map."
        )
        question = pokes.brain, figure
        if unit:
            values = self._values.ask(question, partial(_values, pokes, figure))
            if values is not None:
                _draw_values(canvas, plot, legend, values[..., unit[0]])
        elif (actions := self._actions.ask(question, partial(_actions, pokes, figure))) is not None:
            image = pygame.surfarray.make_surface(np.array(theme.ACTION_COLOURS, np.uint8)[actions])
            pixels = canvas.pixels(plot)
            canvas.surface.blit(pygame.transform.scale(image, pixels.size), pixels)
            canvas.legend(legend, list(zip(ACTIONS, theme.ACTION_COLOURS, strict=True)))

        def x_of(distance: float) -> float:
            return float(np.interp(distance, DISTANCES, (plot.left, plot.right)))

        label = partial(canvas.text, colour=theme.MUTED)
        label("speed", (body.left, body.top + 7))
        label(str(SPEEDS[0]), (plot.left - 6, plot.bottom), anchor="bottomright")
        label(str(SPEEDS[1]), (plot.left - 6, plot.top), anchor="topright")
        label("0", (x_of(0), plot.bottom + 3), anchor="midtop")
        label("distance", (plot.centerx, plot.bottom + 3), anchor="midtop")
        label(str(DISTANCES[1]), (plot.right, plot.bottom + 3), anchor="topright")
        now = (
            x_of(seen["distance"]),
            float(np.interp(seen["speed"], SPEEDS, (plot.bottom, plot.top))),
        )
        for radius, colour in ((8, theme.BACKGROUND), (6, theme.WHITE), (3, theme.BACKGROUND)):
            canvas.circle(now, radius, colour)


def _draw_values(canvas: Canvas, plot: FRect, legend: FRect, values: NDArray[np.float64]) -> None:
    shares = (values / max(float(abs(values).max()), 0.25))[..., None]
    hues, dark = np.where(shares > 0, theme.POSITIVE, theme.NEGATIVE), np.array(theme.BACKGROUND)
    image = pygame.Surface(values.shape, depth=32)
    pygame.surfarray.blit_array(image, (dark + (hues - dark) * abs(shares)).astype(np.uint8))
    pixels = canvas.pixels(plot)
    canvas.surface.blit(pygame.transform.smoothscale(image, pixels.size), pixels)
    canvas.legend(legend, [("positive", theme.POSITIVE), ("negative", theme.NEGATIVE)])


def _inputs(pokes: Pokes, figure: int, cells: tuple[int, int]) -> NDArray[np.float64]:
    distances, speeds = np.linspace(*DISTANCES, cells[0]), np.linspace(*SPEEDS, cells[1])[::-1]
    return inputs_facing(pokes.brain, figure, distances, speeds)


def _actions(pokes: Pokes, figure: int) -> NDArray[np.intp]:
    return pokes.brain.actions(_inputs(pokes, figure, _ACTION_CELLS)).reshape(_ACTION_CELLS)


def _values(pokes: Pokes, figure: int) -> NDArray[np.float64]:
    memory = np.zeros(pokes.brain.spec.memory_size, np.float32)
    rows = [pokes.unit_values(row, memory) for row in _inputs(pokes, figure, _UNIT_CELLS)]
    return np.reshape(rows, (*_UNIT_CELLS, -1))
