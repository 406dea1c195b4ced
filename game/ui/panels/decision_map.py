"""What a brain would do at other distances and speeds, all else being as it is now."""

from functools import lru_cache

import numpy as np
import pygame
from pygame import FRect, Surface

from brain.network import Floats
from game.arena.anatomy import Anatomy
from game.arena.brains import Brain
from game.arena.sight import readings
from game.ui import theme
from game.ui.canvas import Canvas, take_bottom
from game.ui.thought import Thought, network_of
from game.world.course import FRAME
from game.world.dino import ACTIONS, new_dinos
from game.world.perception import time_to_contact
from game.world.rules import Rules
from game.world.shapes import FLOOR, SHAPES

NEAREST, FARTHEST = -50, 600
_FINEST, _MULTIPLIES = 130, 1_500_000  # columns, and the most work that a map may take
_VARIED = ("distance", "speed", "time_to_contact")


def draw_decision_map(canvas: Canvas, rect: FRect, thought: Thought) -> None:
    seen, rules = thought.seen[0], thought.brain.rules
    legend, body = take_bottom(canvas.panel(rect, "Decision map", _obstacle(thought)), 16, 4)
    canvas.legend(legend, list(zip(ACTIONS, theme.ACTION_COLOURS, strict=True)))
    plot = FRect(body.left + 24, body.top + 20, body.width - 24, body.height - 58)
    image = _map(thought.brain, _held_inputs(thought))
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


def _obstacle(thought: Thought) -> str:
    width, height, clearance = thought.seen[["width", "height", "clearance"]].item()
    outline = width, height, FLOOR - height - clearance
    return next((s.name for s in SHAPES if (s.width, s.height, s.y) == outline), "nothing ahead")


def _held_inputs(thought: Thought) -> tuple[float, ...]:
    """Without noise, and 0 for those that the map varies, so that a map is seldom drawn anew."""
    sensors, clear = thought.brain.anatomy.sensors, thought.seen.copy()
    clear["noise"] = 0
    inputs = readings(sensors, clear, thought.dino)[0].tolist()
    return tuple(0 if name in _VARIED else x for name, x in zip(sensors, inputs, strict=True))


@lru_cache(maxsize=256)
def _map(brain: Brain, held_inputs: tuple[float, ...]) -> Surface:
    varied = _varied_inputs(brain.anatomy, brain.rules)
    inputs = (varied + held_inputs).reshape(-1, len(held_inputs))
    actions = network_of(brain).predict(inputs).argmax(axis=1).reshape(varied.shape[:2])
    return pygame.surfarray.make_surface(np.array(theme.ACTION_COLOURS, np.uint8)[actions])


@lru_cache(maxsize=2)
def _varied_inputs(anatomy: Anatomy, rules: Rules) -> Floats:
    across = int(min(_FINEST, (3 * _MULTIPLIES / anatomy.parameter_count) ** 0.5))
    frames = np.zeros((across, max(across // 3, 1)), FRAME)
    frames["distance"] = _centres(NEAREST, FARTHEST, across)[:, None]
    frames["speed"] = _centres(rules.top_speed, rules.start_speed, frames.shape[1])
    frames["time_to_contact"] = time_to_contact(frames["distance"], frames["speed"])
    inputs = readings(anatomy.sensors, frames.ravel(), new_dinos(1))
    varied: Floats = inputs * np.isin(anatomy.sensors, _VARIED)
    return varied.reshape(*frames.shape, -1)


def _centres(start: float, end: float, count: int) -> np.ndarray:
    return start + (end - start) * (np.arange(count) + 0.5) / count
