"""What a brain would do at other distances and speeds, all else being as it is now."""

from functools import lru_cache
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import FRect

from game.policies.interface import Policy
from game.ui import theme
from game.ui.canvas import Canvas, take_bottom
from game.ui.decision import Decision
from game.world.dino import ACTIONS
from game.world.lookahead import arrival, time_to_contact
from game.world.rules import Rules
from game.world.sensors import Sensor, sense
from game.world.shapes import FLOOR, SHAPES

NEAREST, FARTHEST = -50, 600
_FINEST, _MULTIPLIES = 130, 1_500_000  # columns, and the most work that a map may take
_VARIED = ("distance", "speed", "time_to_contact", "arrival")
HINT = (
    "What this brain would do with the obstacle at any distance (across) and at any speed of the "
    "game (up), if all else stayed as it is now."
)
MEMORY_HINT = " It has a memory, which is held still here, so another past gives another map."
AXIS_WIDTH, AXIS_HEIGHT = 46, 20
LEGEND = list(zip(ACTIONS, theme.ACTION_COLOURS, strict=True))


def draw_decision_map(canvas: Canvas, rect: FRect, decision: Decision) -> None:
    seen, rules = decision.seen[0], decision.policy.rules
    legend, body = take_bottom(canvas.panel(rect, "Decision map", _obstacle(decision)), 16, 4)
    canvas.legend(legend, LEGEND)
    canvas.hint(rect, HINT + MEMORY_HINT * bool(len(decision.memory)))
    plot = FRect(
        body.left + AXIS_WIDTH, body.top, body.width - AXIS_WIDTH, body.height - AXIS_HEIGHT
    )
    draw_plot(canvas, plot, actions_map(decision))
    draw_speed_axis(canvas, plot, rules)
    draw_distance_axis(canvas, plot)
    if len(decision.memory):
        corner = plot.right - 6, plot.top + 11
        canvas.tag("memory held", corner, theme.TEXT, theme.PANEL, "midright")

    up = (seen["speed"] - rules.start_speed) / (rules.top_speed - rules.start_speed or 1)
    now = _x(plot, float(seen["distance"])), plot.bottom - plot.height * min(max(float(up), 0), 1)
    for radius, colour in ((8, theme.BACKGROUND), (6, theme.WHITE), (3, theme.BACKGROUND)):
        canvas.circle(now, radius, colour)
    label = canvas.text("now", legend.midright, colour=theme.MUTED, anchor="midright")
    canvas.circle((label.left - 9, legend.centery), 5, theme.WHITE, 2)


def actions_map(decision: Decision, like: Policy | None = None) -> NDArray[np.intp]:
    """The action at each distance, from the nearest, and each speed, from the fastest.

    A large network gets a coarser map. It is as fine as that of the policy that it is `like`.
    """
    wiring = (like or decision.policy).wiring
    links = max(len(wiring.weights), 1) if wiring else 1
    across = int(min(_FINEST, (3 * _MULTIPLIES / links) ** 0.5))
    return _map(decision.policy, *_held(decision), across)


def draw_plot(
    canvas: Canvas, plot: FRect, actions: NDArray[np.intp], before: NDArray[np.intp] | None = None
) -> None:
    """Where it differs from the map `before`, it is outlined."""
    pixels, colours = canvas.pixels(plot), np.array(theme.ACTION_COLOURS, np.uint8)
    image = pygame.surfarray.make_surface(colours[actions])
    canvas.surface.blit(pygame.transform.scale(image, pixels.size), pixels)
    if before is not None:
        differs = pygame.surfarray.make_surface((actions != before).astype(np.uint8))
        differs.set_colorkey(0)
        inside = pygame.mask.from_surface(pygame.transform.scale(differs, pixels.size))
        core, rim = inside.copy(), max(1, round(1.5 * canvas.scale))
        for shift in ((rim, 0), (-rim, 0), (0, rim), (0, -rim)):
            core = core.overlap_mask(inside, shift)
        inside.erase(core, (0, 0))
        inside.to_surface(
            canvas.surface, setcolor=theme.WHITE, unsetcolor=None, dest=pixels.topleft
        )


def draw_speed_axis(canvas: Canvas, plot: FRect, rules: Rules) -> None:
    for text, y, anchor in (
        (f"{rules.top_speed:.0f}", plot.top, "topright"),
        ("speed", plot.centery, "midright"),
        (f"{rules.start_speed:.0f}", plot.bottom, "bottomright"),
    ):
        canvas.text(text, (plot.left - 5, y), colour=theme.MUTED, anchor=anchor)


def draw_distance_axis(canvas: Canvas, plot: FRect) -> None:
    y, name = plot.bottom + 4, "distance, px" if plot.width > 170 else "distance"
    canvas.text("0", (_x(plot, 0), y), colour=theme.MUTED, anchor="midtop")
    canvas.text(name, (plot.centerx - 3, y), colour=theme.MUTED, anchor="midtop")
    canvas.text(str(FARTHEST), (plot.right, y), colour=theme.MUTED, anchor="topright")


def _x(plot: FRect, distance: float) -> float:
    return plot.left + plot.width * min(max((distance - NEAREST) / (FARTHEST - NEAREST), 0), 1)


def _obstacle(decision: Decision) -> str:
    width, height, clearance = decision.seen[["width", "height", "clearance"]].item()
    outline = width, height, FLOOR - height - clearance
    return next((s.name for s in SHAPES if (s.width, s.height, s.y) == outline), "nothing ahead")


def _held(decision: Decision) -> tuple[tuple[tuple[str, float], ...], bytes]:
    """Only what the map does not vary and the policy reads, so that a map is seldom drawn anew."""
    held, seen = dict[str, float](), decision.seen[0]

    def measure(sensor: Sensor) -> float:
        value = float((decision.dino if sensor.source == "dino" else seen)[sensor.field])
        if sensor.field == "arrival":
            held.update(width=seen["width"], pace_share=round(seen["pace"] / seen["speed"], 4))
        return value if sensor.field in _VARIED else held.setdefault(sensor.field, value)

    sense(decision.policy.sensors, measure, None)
    return tuple(held.items()), decision.memory.tobytes()


@lru_cache(maxsize=256)
def _map(
    policy: Policy, held: tuple[tuple[str, float], ...], memory: bytes, across: int
) -> NDArray[np.intp]:
    distance = _centres(NEAREST, FARTHEST, across)[:, None]
    speed = _centres(policy.rules.top_speed, policy.rules.start_speed, max(across // 3, 1))
    fields: dict[str, Any] = dict(held, distance=distance, speed=speed)
    fields["time_to_contact"] = time_to_contact(distance, speed)
    if "pace_share" in fields:
        fields["arrival"] = arrival(distance, fields["width"], fields["pace_share"] * speed)
    columns = sense(policy.sensors, lambda sensor: fields[sensor.field], None)
    inputs = np.stack(np.broadcast_arrays(*columns, distance, speed)[:-2]).reshape(len(columns), -1)
    return policy.actions(inputs.T, np.frombuffer(memory, np.float32)).reshape(across, -1)


def _centres(start: float, end: float, count: int) -> np.ndarray:
    return start + (end - start) * (np.arange(count) + 0.5) / count
