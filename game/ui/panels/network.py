"""One brain at work: its inputs, weights and activations, and the path to the chosen action."""

from functools import lru_cache

import numpy as np
import pygame
from pygame import FRect, Surface

from brain.network import Floats
from game.arena.brains import Brain
from game.ui import theme
from game.ui.canvas import Canvas, Point, take_bottom
from game.ui.thought import Thought, matrices_of
from game.world.dino import ACTIONS
from game.world.sensors import SENSORS

MOST_EDGES = 160  # drawn between two layers: the strongest
MOST_PATH_EDGES = 10
PATH_SHARE = 0.4  # of the strongest push on a unit
_LABELS_LEFT, _LABELS_RIGHT = 160, 66


def draw_network(canvas: Canvas, rect: FRect, thought: Thought) -> None:
    legend, body = take_bottom(canvas.panel(rect, "Brain", thought.caption), 16, 4)
    entries = [
        ("positive", theme.POSITIVE),
        ("negative", theme.NEGATIVE),
        ("drove the choice", theme.WHITE),
    ]
    canvas.legend(legend, entries)
    web = FRect(
        body.left + _LABELS_LEFT, body.top, body.width - _LABELS_LEFT - _LABELS_RIGHT, body.height
    )
    sizes, pixels = thought.brain.anatomy.sizes, canvas.pixels(web)
    canvas.surface.blit(_edges(thought.brain, pixels.size, canvas.scale), pixels)
    spots = _spots(sizes, web)
    for layer, source, target in driving_path(matrices_of(thought.brain), thought.values):
        canvas.line([spots[layer][source], spots[layer + 1][target]], theme.WHITE, 2)

    for layer_spots, values in zip(spots[:-1], thought.values, strict=False):
        radius = min(8, body.height / len(values) * 0.38, web.width / len(sizes) * 0.4)
        for spot, value in zip(layer_spots, values.tolist(), strict=True):
            hue = theme.POSITIVE if value > 0 else theme.NEGATIVE
            glow = theme.mix(
                theme.BACKGROUND, hue, round(abs(value) / (0.5 + abs(value)) * 24) / 24
            )
            if radius > 4:
                image = _unit(glow, round(radius * canvas.scale), round(1.4 * canvas.scale))
                canvas.surface.blit(
                    image, image.get_rect(center=canvas.pixels(FRect(spot, (0, 0))).topleft)
                )
            else:
                canvas.box(FRect(0, 0, 8, max(2 * radius, 1.5)).move_to(center=spot), glow)
    size = min(theme.SMALL, 0.85 * body.height / sizes[0])
    for name, value, (x, y) in zip(
        thought.brain.anatomy.sensors, thought.inputs, spots[0], strict=True
    ):
        sensor = SENSORS[name]
        reading = canvas.text(sensor.show(value), (x - 14, y), size, anchor="midright")
        canvas.text(
            sensor.label, (body.left, y), size, theme.MUTED, room=reading.left - body.left - 4
        )
    for action, (x, y) in enumerate(spots[-1]):
        chosen, colour = action == thought.action, theme.ACTION_COLOURS[action]
        canvas.circle((x, y), 13 if chosen else 10, theme.WHITE if chosen else colour)
        canvas.circle((x, y), 10 if chosen else 8, colour if chosen else theme.BACKGROUND)
        canvas.text(
            ACTIONS[action], (x + 19, y), theme.NORMAL, theme.WHITE if chosen else theme.MUTED
        )


def driving_path(matrices: list[Floats], values: list[Floats]) -> list[tuple[int, int, int]]:
    """Edges (layer, from, to) that pushed hardest, traced back from the largest output."""
    path: list[tuple[int, int, int]] = []
    targets = np.array([values[-1].argmax()])
    for layer in reversed(range(len(matrices))):
        pushes = matrices[layer][targets] * values[layer]
        strongest = pushes.max(axis=1, keepdims=True)
        rows, sources = np.nonzero(pushes >= np.minimum(PATH_SHARE * strongest, strongest))
        kept = np.argsort(-pushes[rows, sources], kind="stable")[:MOST_PATH_EDGES]
        path += [(layer, int(sources[edge]), int(targets[rows[edge]])) for edge in kept]
        targets = np.unique(sources[kept])
    return path


def _spots(sizes: tuple[int, ...], web: FRect) -> list[list[Point]]:
    spots = []
    for layer, units in enumerate(sizes):
        x = web.left + web.width * layer / (len(sizes) - 1)
        pitch = min(web.height / units, 64)
        spots.append([(x, web.centery + (unit - (units - 1) / 2) * pitch) for unit in range(units)])
    return spots


@lru_cache(maxsize=256)
def _unit(glow: theme.Colour, radius: int, rim: int) -> Surface:
    image = Surface((2 * (radius + rim) + 3,) * 2, pygame.SRCALPHA)
    image.fill((*theme.MUTED, 0))
    pygame.draw.aacircle(image, theme.MUTED, image.get_rect().center, radius + rim)
    pygame.draw.aacircle(image, glow, image.get_rect().center, radius)
    return image


@lru_cache(maxsize=2)
def _edges(brain: Brain, size: tuple[int, int], scale: float) -> Surface:
    image = Surface(size)
    image.fill(theme.PANEL)
    spots = _spots(brain.anatomy.sizes, FRect(0, 0, size[0] / scale, size[1] / scale))
    for layer, matrix in enumerate(matrices_of(brain)):
        strengths = np.abs(matrix) / (np.abs(matrix).max() or 1)
        for edge in np.argsort(strengths, axis=None)[-MOST_EDGES:].tolist():
            target, source = divmod(edge, matrix.shape[1])
            strength = float(strengths[target, source])
            hue = theme.POSITIVE if matrix[target, source] > 0 else theme.NEGATIVE
            ends = [
                (x * scale, y * scale) for x, y in (spots[layer][source], spots[layer + 1][target])
            ]
            width = max(1, round(scale * (0.6 + 1.4 * strength)))
            colour = theme.mix(theme.PANEL, hue, 0.12 + 0.6 * strength)
            pygame.draw.aaline(image, colour, ends[0], ends[1], width)
    return image
