"""What a brain would do at other distances and speeds, all else being as it is now."""

from functools import lru_cache

import numpy as np
import pygame
from pygame import FRect, Surface

from game.arena.brains import Brain
from game.ui import theme
from game.ui.canvas import Canvas, take_bottom
from game.ui.thought import Thought, network_of
from game.world.course import FRAME
from game.world.dino import ACTIONS, new_dinos
from game.world.sensors import readings
from game.world.shapes import FLOOR, SHAPES

NEAREST, FARTHEST = -50, 600
_FINEST, _MULTIPLIES = 130, 1_500_000  # columns, and the most work that a map may take


def draw_decision_map(canvas: Canvas, rect: FRect, thought: Thought) -> None:
    seen, rules = thought.seen[0], thought.brain.rules
    legend, body = take_bottom(canvas.panel(rect, "Decision map", _obstacle(thought)), 16, 4)
    canvas.legend(legend, list(zip(ACTIONS, theme.ACTION_COLOURS, strict=True)))
    plot = FRect(body.left + 24, body.top + 20, body.width - 24, body.height - 58)
    image = _map(thought.brain, _obstacle_size(thought), float(thought.dino["y"]))
    pixels = canvas.pixels(plot)
    canvas.surface.blit(pygame.transform.scale(image, pixels.size), pixels)

    def place(distance: float, speed: float) -> tuple[float, float]:
        across = (distance - NEAREST) / (FARTHEST - NEAREST)
        up = (speed - rules.start_speed) / (rules.top_speed - rules.start_speed or 1)
        return plot.left + plot.width * min(max(across, 0), 1), plot.bottom - plot.height * min(
            max(up, 0), 1
        )

    canvas.text("speed", (body.left, body.top + 7), colour=theme.MUTED)
    for speed, anchor in ((rules.start_speed, "bottomright"), (rules.top_speed, "topright")):
        canvas.text(
            f"{speed:.0f}", (plot.left - 6, place(0, speed)[1]), colour=theme.MUTED, anchor=anchor
        )
    for distance in range(0, FARTHEST + 1, 200):
        anchor = "topright" if distance == FARTHEST else "midtop"
        canvas.text(
            str(distance),
            (place(distance, 0)[0], plot.bottom + 3),
            colour=theme.MUTED,
            anchor=anchor,
        )
    canvas.text(
        "distance, px", (plot.centerx, plot.bottom + 20), colour=theme.MUTED, anchor="midtop"
    )
    now = place(float(seen["distance"]), float(seen["speed"]))
    for radius, colour in ((8, theme.BACKGROUND), (6, theme.WHITE), (3, theme.BACKGROUND)):
        canvas.circle(now, radius, colour)
    label = canvas.text("now", legend.midright, colour=theme.MUTED, anchor="midright")
    canvas.circle((label.left - 9, legend.centery), 5, theme.WHITE, 2)


def _obstacle_size(thought: Thought) -> tuple[float, float, float]:
    seen = thought.seen[0]
    return float(seen["width"]), float(seen["height"]), float(seen["clearance"])


def _obstacle(thought: Thought) -> str:
    width, height, clearance = _obstacle_size(thought)
    outline = width, height, FLOOR - height - clearance
    return next((s.name for s in SHAPES if (s.width, s.height, s.y) == outline), "nothing ahead")


@lru_cache(maxsize=256)
def _map(brain: Brain, obstacle: tuple[float, float, float], dino_y: float) -> Surface:
    cells = _MULTIPLIES / brain.anatomy.parameter_count
    across = int(min(_FINEST, (cells * 3) ** 0.5))
    down = max(across // 3, 1)
    frames, dino = np.zeros((across, down), FRAME), new_dinos(1)
    frames["width"], frames["height"], frames["clearance"] = obstacle
    dino["y"] = dino_y
    frames["distance"] = _centres(NEAREST, FARTHEST, across)[:, None]
    frames["speed"] = _centres(brain.rules.top_speed, brain.rules.start_speed, down)
    inputs = readings(brain.anatomy.sensors, frames.ravel(), dino)
    actions = network_of(brain).predict(inputs).argmax(axis=1).reshape(across, down)
    return pygame.surfarray.make_surface(np.array(theme.ACTION_COLOURS, np.uint8)[actions])


def _centres(start: float, end: float, count: int) -> np.ndarray:
    return start + (end - start) * (np.arange(count) + 0.5) / count
