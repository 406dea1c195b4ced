"""What a brain would do at other distances and speeds, all else being as it is now."""

from functools import lru_cache

import numpy as np
import pygame
from pygame import FRect, Surface

from game.policies.interface import Policy
from game.ui import theme
from game.ui.canvas import Canvas, take_bottom
from game.ui.decision import Decision
from game.world.dino import ACTIONS
from game.world.lookahead import time_to_contact
from game.world.sensors import Sensor, sense
from game.world.shapes import FLOOR, SHAPES

NEAREST, FARTHEST = -50, 600
_FINEST, _MULTIPLIES = 130, 1_500_000  # columns, and the most work that a map may take
_VARIED = ("distance", "speed", "time_to_contact")


def draw_decision_map(canvas: Canvas, rect: FRect, decision: Decision) -> None:
    seen, rules = decision.seen[0], decision.policy.rules
    legend, body = take_bottom(canvas.panel(rect, "Decision map", _obstacle(decision)), 16, 4)
    canvas.legend(legend, list(zip(ACTIONS, theme.ACTION_COLOURS, strict=True)))
    plot = FRect(body.left + 24, body.top + 20, body.width - 24, body.height - 58)
    image = _map(decision.policy, *_held(decision))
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


def _obstacle(decision: Decision) -> str:
    width, height, clearance = decision.seen[["width", "height", "clearance"]].item()
    outline = width, height, FLOOR - height - clearance
    return next((s.name for s in SHAPES if (s.width, s.height, s.y) == outline), "nothing ahead")


def _held(decision: Decision) -> tuple[tuple[tuple[Sensor, float], ...], bytes]:
    """Only what the map does not vary and the policy reads, so that a map is seldom drawn anew."""
    held: dict[Sensor, float] = {}

    def measure(sensor: Sensor) -> float:
        value = float(
            (decision.dino if sensor.source == "dino" else decision.seen[0])[sensor.field]
        )
        return value if sensor.field in _VARIED else held.setdefault(sensor, value)

    sense(decision.policy.sensors, measure, None)
    return tuple(held.items()), decision.memory.tobytes()


@lru_cache(maxsize=256)
def _map(policy: Policy, held: tuple[tuple[Sensor, float], ...], memory: bytes) -> Surface:
    across = (
        int(min(_FINEST, (3 * _MULTIPLIES / max(len(policy.weights), 1)) ** 0.5))
        if policy.wiring
        else _FINEST
    )
    distance = _centres(NEAREST, FARTHEST, across)[:, None]
    speed = _centres(policy.rules.top_speed, policy.rules.start_speed, max(across // 3, 1))
    varied = dict(zip(_VARIED, (distance, speed, time_to_contact(distance, speed)), strict=True))
    columns = sense(policy.sensors, lambda s: varied.get(s.field, dict(held).get(s)), None)
    inputs = np.stack(np.broadcast_arrays(*columns, distance, speed)[:-2]).reshape(len(columns), -1)
    actions = policy.actions(inputs.T, np.frombuffer(memory, np.float32)).reshape(across, -1)
    return pygame.surfarray.make_surface(np.array(theme.ACTION_COLOURS, np.uint8)[actions])


def _centres(start: float, end: float, count: int) -> np.ndarray:
    return start + (end - start) * (np.arange(count) + 0.5) / count
