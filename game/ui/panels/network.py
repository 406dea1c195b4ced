"""One brain at work: its inputs, weights and activations, and the path to the chosen action."""

from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np
import pygame
from pygame import FRect, Surface

from brain.network import Floats
from game.policies.interface import Wiring
from game.ui import theme
from game.ui.canvas import Canvas, Point, take_bottom
from game.ui.decision import Decision
from game.world.dino import ACTIONS
from game.world.sensors import definition

MOST_LINKS = 160  # drawn into one column: the strongest
FEW_LINKS = 60  # so few that each can be drawn boldly
FEW_SENSORS = 10  # the labels of more need the room of the legend
MOST_PATH_LINKS = 10
PATH_SHARE = 0.4  # of the strongest push on a unit
_LABELS_LEFT, _LABELS_RIGHT = 160, 66
HINT = (
    "Sensors on the left feed numbers through weighted links to three outputs, and the largest "
    "output picks the key. Blue links add and orange ones subtract, and white ones drove the "
    "choice. Only the weights, and in NEAT the shape, are inherited."
)
SENSOR_HINTS = {
    "distance": "How far ahead the next obstacle is.",
    "width": "How wide the next obstacle is.",
    "height": "How tall the next obstacle is.",
    "clearance": "The room under the next obstacle. Only birds have any.",
    "speed": "How fast the game is running.",
    "y": "How high the dino is above the ground.",
    "v": "How fast the dino is rising.",
    "time_to_contact": "How soon the next obstacle reaches the dino.",
    "arrival": "How soon the next obstacle is level with the dino, at the pace that it really has.",
    "next_arrival": "How soon the obstacle after the next one is level with the dino.",
    "next_distance": "How far ahead the obstacle after the next one is.",
    "next_width": "How wide the obstacle after the next one is.",
    "next_height": "How tall the obstacle after the next one is.",
    "next_clearance": "The room under the obstacle after the next one.",
    "recent_jumps": "How much it has lately chosen to jump. Those keys may be still on their way.",
    "recent_ducks": "How much it has lately chosen to duck. Those keys may be still on their way.",
}


def draw_network(canvas: Canvas, rect: FRect, decision: Decision) -> None:
    """A policy that is no network is drawn as its inputs and its action."""
    sensors, wiring = decision.policy.sensors, decision.policy.wiring
    body = canvas.panel(rect, "Brain", decision.caption)
    if len(sensors) <= FEW_SENSORS:
        legend, body = take_bottom(body, 16, 4)
        entries = [("positive", theme.POSITIVE), ("negative", theme.NEGATIVE)]
        canvas.legend(legend, entries + [("drove the choice", theme.WHITE)] * bool(wiring))
    canvas.hint(rect, HINT)
    web = FRect(
        body.left + _LABELS_LEFT, body.top, body.width - _LABELS_LEFT - _LABELS_RIGHT, body.height
    )
    columns = wiring.columns if wiring else (len(sensors), len(ACTIONS))
    spots, pixels = unit_spots(columns, web), canvas.pixels(web)
    if wiring:
        canvas.surface.blit(_links(wiring, pixels.size, canvas.scale), pixels)
        for source, target in driving_path(wiring, decision.values, decision.action):
            canvas.line([spots[source], spots[target]], theme.WHITE, 2)

    for first, last in pairwise(accumulate(columns[:-1], initial=0)):
        radius = min(8, body.height / (last - first) * 0.38, web.width / len(columns) * 0.4)
        for spot, value in zip(
            spots[first:last], decision.values[first:last].tolist(), strict=True
        ):
            _draw_unit(canvas, spot, radius, value)
    size = min(theme.SMALL, 0.85 * body.height / len(sensors))
    for sensor, value, (x, y) in zip(
        map(definition, sensors), decision.inputs, spots, strict=False
    ):
        reading = canvas.text(sensor.show(value), (x - 14, y), size, anchor="midright")
        room = reading.left - body.left - 4
        label = canvas.text(sensor.label, (body.left, y), size, theme.MUTED, room=room)
        formula = f"Your own sensor: {sensor.field}" * (sensor.source == "formula")
        canvas.hint(label.union(reading), SENSOR_HINTS.get(sensor.field, formula))
    for action, (x, y) in enumerate(spots[-len(ACTIONS) :]):
        chosen, colour = action == decision.action, theme.ACTION_COLOURS[action]
        canvas.circle((x, y), 13 if chosen else 10, theme.WHITE if chosen else colour)
        canvas.circle((x, y), 10 if chosen else 8, colour if chosen else theme.BACKGROUND)
        canvas.text(
            ACTIONS[action], (x + 19, y), theme.NORMAL, theme.WHITE if chosen else theme.MUTED
        )


def driving_path(wiring: Wiring, values: Floats, action: int) -> list[tuple[int, int]]:
    """The links (from, to) that pushed hardest, traced back from the chosen action."""
    path: list[tuple[int, int]] = []
    targets = {len(values) - len(ACTIONS) + action}
    while targets:
        strong: list[tuple[float, int, int]] = []
        for target in targets:
            links = np.arange(*wiring.targets.searchsorted([target, target + 1]))
            links = links[~wiring.loops[links]]  # they carry last frame's values, not these
            pushes = wiring.weights[links] * values[wiring.sources[links]]
            strongest = pushes.max(initial=-np.inf)
            kept = pushes >= min(PATH_SHARE * strongest, strongest)
            sources = wiring.sources[links][kept].tolist()
            strong += zip((-pushes[kept]).tolist(), sources, [target] * len(sources), strict=True)
        step = [(source, target) for _, source, target in sorted(strong)[:MOST_PATH_LINKS]]
        path += step
        targets = {source for source, _ in step} - {target for _, target in path}
    return path


def unit_spots(columns: tuple[int, ...], web: FRect) -> list[Point]:
    spots = []
    for column, units in enumerate(columns):
        x = web.left + web.width * column / (len(columns) - 1)
        pitch = min(web.height / units, 64)
        spots += [(x, web.centery + (unit - (units - 1) / 2) * pitch) for unit in range(units)]
    return spots


def link_line(start: Point, end: Point, is_loop: bool = False, scale: float = 1) -> list[Point]:
    """A loop bows, so that it stands apart from the links that run forwards."""
    if not is_loop:
        return [start, end]
    (x, y), (across, down) = start, np.subtract(end, start)
    turns, bow = np.linspace(0, 1, 13), 16 * scale
    xs = x + across * turns + (0 if across else bow * np.sin(np.pi * turns * (1 if down else 2)))
    ys = y + down * turns - (0 if down and not across else bow * np.sin(np.pi * turns))
    return list(zip(xs.tolist(), ys.tolist(), strict=True))


def _draw_unit(canvas: Canvas, spot: Point, radius: float, value: float) -> None:
    hue = theme.POSITIVE if value > 0 else theme.NEGATIVE
    glow = theme.mix(theme.BACKGROUND, hue, round(abs(value) / (0.5 + abs(value)) * 24) / 24)
    if radius > 4:
        image = _unit(glow, round(radius * canvas.scale), round(1.4 * canvas.scale))
        canvas.surface.blit(
            image, image.get_rect(center=canvas.pixels(FRect(spot, (0, 0))).topleft)
        )
    else:
        canvas.box(FRect(0, 0, 8, max(2 * radius, 1.5)).move_to(center=spot), glow)


@lru_cache(maxsize=256)
def _unit(glow: theme.Colour, radius: int, rim: int) -> Surface:
    image = Surface((2 * (radius + rim) + 3,) * 2, pygame.SRCALPHA)
    image.fill((*theme.MUTED, 0))
    pygame.draw.aacircle(image, theme.MUTED, image.get_rect().center, radius + rim)
    pygame.draw.aacircle(image, glow, image.get_rect().center, radius)
    return image


@lru_cache(maxsize=2)
def _links(wiring: Wiring, size: tuple[int, int], scale: float) -> Surface:
    image = Surface(size)
    image.fill(theme.PANEL)
    spots = scale * np.array(
        unit_spots(wiring.columns, FRect(0, 0, size[0] / scale, size[1] / scale))
    )
    for first, last in pairwise(wiring.targets.searchsorted([*accumulate(wiring.columns)])):
        sizes = np.abs(wiring.weights[first:last])
        strengths = sizes / (sizes.max(initial=0) or 1)
        for index in np.argsort(strengths)[-MOST_LINKS:].tolist():
            link, strength = first + index, float(strengths[index])
            hue = theme.POSITIVE if wiring.weights[link] > 0 else theme.NEGATIVE
            start, end = spots[[wiring.sources[link], wiring.targets[link]]].tolist()
            width = max(1, round(scale * (0.6 + 1.4 * strength)))
            faintest = 0.12 if len(wiring.weights) > FEW_LINKS else 0.35
            colour = theme.mix(theme.PANEL, hue, faintest + 0.6 * strength)
            for ends in pairwise(link_line(start, end, wiring.loops[link], scale)):
                pygame.draw.aaline(image, colour, *ends, width)
    return image
