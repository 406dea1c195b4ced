"""A network's wiring, laid out so that the mouse can point at a unit or a link."""

from functools import lru_cache

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import FRect, Surface

from game.policies.interface import Policy, Wiring
from game.ui import theme
from game.ui.canvas import Canvas, Point
from game.world.dino import ACTIONS
from game.world.sensors import definition

MOST_LINKS = 500  # the strongest are drawn
REACH = 10  # how near the mouse must be to a link
_LABELS_RIGHT = 58


class Diagram:
    def __init__(
        self, canvas: Canvas, rect: FRect, wiring: Wiring, sensors: tuple[str, ...]
    ) -> None:
        self.canvas, self.rect, self.wiring = canvas, rect, wiring
        self.labels = [definition(sensor).label for sensor in sensors]
        self._size = min(theme.SMALL, 0.85 * rect.height / len(sensors))
        left = min(max(canvas.width_of(label, self._size) for label in self.labels), 110) + 22
        self.web = FRect(rect.left + left, rect.top, rect.width - left - _LABELS_RIGHT, rect.height)
        spots, radii = [], []
        for x, units in zip(
            np.linspace(self.web.left, self.web.right, len(wiring.columns)).tolist(),
            wiring.columns,
            strict=True,
        ):
            pitch = min(rect.height / units, 56)
            spots += [(x, rect.centery + (unit - (units - 1) / 2) * pitch) for unit in range(units)]
            radii += [min(11, 0.4 * pitch)] * units
        self.spots: list[Point] = spots
        self.radii = radii
        self.first_action = len(spots) - len(ACTIONS)

    def name_of(self, unit: int) -> str:
        if unit < len(self.labels):
            return self.labels[unit]
        if unit >= self.first_action:
            return ACTIONS[unit - self.first_action]
        return f"unit {unit - len(self.labels) + 1}"

    def place_of(self, unit: int) -> FRect:
        """With its label, if it has one."""
        (x, y), radius = self.spots[unit], self.radii[unit] + 1
        left = self.rect.left if unit < len(self.labels) else x - radius - 3
        right = self.rect.right if unit >= self.first_action else x + radius + 3
        return FRect(left, y - radius, right - left, 2 * radius)

    def ends_of(self, link: int) -> list[Point]:
        return [self.spots[self.wiring.sources[link]], self.spots[self.wiring.targets[link]]]

    def link_at(self, point: Point) -> int | None:
        links, spots = _strongest(self.wiring), np.array(self.spots)
        if not (len(links) and self.web.inflate(40, 0).collidepoint(point)):
            return None
        starts = spots[self.wiring.sources[links]]
        spans, offsets = spots[self.wiring.targets[links]] - starts, point - starts
        along = ((offsets * spans).sum(1) / np.maximum((spans**2).sum(1), 1)).clip(0, 1)
        gaps = np.hypot(*(offsets - along[:, None] * spans).T)
        return int(links[gaps.argmin()]) if gaps.min() < REACH else None

    def draw_links(self, weights: NDArray[np.float64]) -> None:
        pixels, scale = self.canvas.pixels(self.rect), self.canvas.scale
        spots = (np.array(self.spots) * scale - pixels.topleft).tobytes()
        shown = weights[_strongest(self.wiring)].tobytes()
        self.canvas.surface.blit(_links(self.wiring, shown, spots, pixels.size, scale), pixels)

    def draw_unit(self, unit: int, value: float = 0, is_lit: bool = False) -> None:
        """An action that `is_lit` is the one chosen."""
        canvas, (x, y), radius = self.canvas, self.spots[unit], self.radii[unit]
        if unit >= self.first_action:
            colour = theme.ACTION_COLOURS[unit - self.first_action]
            canvas.circle((x, y), radius + 2 * is_lit, theme.WHITE if is_lit else colour)
            canvas.circle((x, y), radius - 2, colour if is_lit else theme.BACKGROUND)
            ink = theme.WHITE if is_lit else theme.MUTED
            canvas.text(self.name_of(unit), (x + 18, y), theme.NORMAL, ink)
            return
        hue = theme.POSITIVE if value > 0 else theme.NEGATIVE
        canvas.circle((x, y), radius + is_lit, theme.WHITE if is_lit else theme.MUTED)
        glow = theme.mix(theme.BACKGROUND, hue, abs(value) / (0.5 + abs(value)))
        canvas.circle((x, y), max(radius - 1.5, 0.6 * radius), glow)
        if unit < len(self.labels):
            room = x - 16 - self.rect.left
            canvas.text(self.labels[unit], (x - 17, y), self._size, theme.TEXT, "midright", room)

    def draw_off(self, unit: int) -> None:
        (x, y), arm = self.spots[unit], 0.75 * self.radii[unit]
        self.canvas.circle((x, y), self.radii[unit] + 1, theme.VERMILION)
        for side in (-arm, arm):
            line = [(x - 0.6 * side, y - 0.6 * arm), (x + 0.6 * side, y + 0.6 * arm)]
            self.canvas.line(line, theme.WHITE, 2)


def draw_diagram(canvas: Canvas, rect: FRect, policy: Policy) -> None:
    """A policy at rest."""
    if wiring := policy.wiring:
        diagram = Diagram(canvas, rect, wiring, policy.sensors)
        diagram.draw_links(wiring.weights)
        for unit in range(len(diagram.spots)):
            diagram.draw_unit(unit)
        canvas.hint(rect, "Blue links are positive and orange ones negative. Evolution tunes them.")
    else:
        labels = ", ".join(definition(sensor).label for sensor in policy.sensors)
        canvas.paragraph(f"It is no network. Its sensors: {labels}.", rect, colour=theme.MUTED)


@lru_cache(maxsize=4)
def _greatest(wiring: Wiring) -> NDArray[np.float64]:
    """For each link, the greatest weight into the same column. Layers differ much in scale."""
    column = np.repeat(np.arange(len(wiring.columns)), wiring.columns)[wiring.targets]
    sizes = np.full(len(wiring.columns), 1e-9)
    np.maximum.at(sizes, column, abs(wiring.weights))
    return sizes[column]


@lru_cache(maxsize=4)
def _strongest(wiring: Wiring) -> NDArray[np.intp]:
    """The links that are drawn, weakest first."""
    return np.argsort(abs(wiring.weights) / _greatest(wiring))[-MOST_LINKS:]


@lru_cache(maxsize=2)
def _links(
    wiring: Wiring, weights: bytes, spots: bytes, size: tuple[int, int], scale: float
) -> Surface:
    image, links = Surface(size), _strongest(wiring)
    image.fill(theme.PANEL)
    places, greatest = np.frombuffer(spots).reshape(-1, 2), _greatest(wiring)
    for link, weight in zip(links, np.frombuffer(weights).tolist(), strict=True):
        if weight:
            strength = min(abs(weight) / greatest[link], 1)
            hue = theme.POSITIVE if weight > 0 else theme.NEGATIVE
            colour = theme.mix(theme.PANEL, hue, 0.2 + 0.7 * strength)
            start, end = places[[wiring.sources[link], wiring.targets[link]]].tolist()
            width = max(1, round(scale * (0.6 + 2 * strength)))
            if start == end:  # a unit that feeds itself
                pygame.draw.aacircle(image, colour, (end[0], end[1] - 14 * scale), 9 * scale, width)
            else:
                pygame.draw.aaline(image, colour, start, end, width)
    return image
