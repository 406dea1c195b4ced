"""The population in a row, with a bar for each dino as tall as its fitness."""

import math
from collections.abc import Callable, Collection

import numpy as np
from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas, Point
from game.ui.lab.generation import Generation
from game.ui.sprites import put_sprite
from game.ui.words import ordinal, points, rounded

MOST_DRAWN, DINO_PITCH = 200, 17
HEAD_ROOM, AXIS_WIDTH, AXIS_HEIGHT = 26, 44, 20
AVERAGE_HINT = (
    "One dino's weights are the running average of the parents'. Unless it does poorly, it is the "
    "one that may challenge the champion."
)


class LineUp:
    """Of a large population it draws a sample, evenly by rank."""

    def __init__(self, canvas: Canvas, rect: FRect, generation: Generation) -> None:
        self._canvas, self._generation, fitness = canvas, generation, generation.report.fitness
        self.plot = FRect(
            rect.left + AXIS_WIDTH,
            rect.top + HEAD_ROOM,
            rect.width - AXIS_WIDTH - 8,
            rect.height - HEAD_ROOM - AXIS_HEIGHT,
        )
        self._least, self._most = min(float(fitness.min()), 0), float(fitness.max())
        if not generation.report.settings.fitness:
            self._most = min(100, 5 * (self._most // 5 + 1))
        count = min(generation.size, MOST_DRAWN)
        self._members = generation.order[np.linspace(0, generation.size - 1, count).astype(int)]

    def spot(self, member: int, sorted_share: float = 1) -> Point:
        """The top of its bar, on the way from its place by birth to its place by fitness."""
        generation, plot = self._generation, self.plot
        place = member + (int(generation.ranks[member]) - member) * sorted_share
        slot = plot.width / len(self._members)
        x = plot.left + slot / 2 + (plot.width - slot) * place / (generation.size - 1)
        return x, self._y(float(generation.report.fitness[member]))

    def draw(
        self,
        sorted_share: float = 1,
        kept: Collection[int] = (),
        faded: float = 0,
        gone: Collection[int] = (),
    ) -> None:
        """All but the `kept` are `faded`. Those who are `gone` leave only their bars."""
        canvas, plot, cast = self._canvas, self.plot, self._generation.cast
        for level in (self._least, self._most):
            label = rounded(level)
            canvas.text(label, (plot.left - 10, self._y(level)), 14, theme.MUTED, "midright")
        canvas.text("fitness", (plot.left - 8, plot.centery), 12, theme.MUTED, "midright")
        if sorted_share >= 1:
            y = plot.bottom + 4
            canvas.text("fittest", (plot.left, y), colour=theme.MUTED, anchor="topleft")
            canvas.text("least fit", (plot.right, y), colour=theme.MUTED, anchor="topright")
        slot, zero = plot.width / len(self._members), self._y(0)
        width = max(slot - 1.4, slot * 0.7)
        members = self._members[::-1].tolist()
        spots = [self.spot(member, sorted_share) for member in members]
        for member, (x, y) in zip(members, spots, strict=True):
            shade = 0.25 if member in kept else 0.25 + 0.55 * faded
            colour = theme.mix(cast.colour(member), theme.PANEL, shade)
            canvas.box(FRect(x - width / 2, min(y, zero), width, max(abs(zero - y), 1)), colour)
        every = math.ceil(DINO_PITCH / slot)  # any closer, and none could be made out
        while math.gcd(every, len(theme.FAMILY_COLOURS)) > 1:  # or a few colours would recur
            every += 1
        for member, (x, y) in list(zip(members, spots, strict=True))[::-every][::-1]:
            if member not in gone:
                opacity = 1 if member in kept else 1 - 0.75 * faded
                put_sprite(canvas, "jump", cast.colour(member), (x, min(y, zero)), 1, opacity)

    def offer(self, pick: Callable[[int], Callable[[], object]]) -> None:
        """Let the dino under the mouse be clicked."""
        canvas, generation = self._canvas, self._generation
        area = self.plot.inflate(0, 2 * HEAD_ROOM).move(0, -6)
        if area.collidepoint(canvas.mouse):
            rank = int((canvas.mouse[0] - area.left) / area.width * generation.size)
            member = int(generation.order[min(rank, generation.size - 1)])
            self.mark(member)
            fitness, name = points(generation.report.fitness[member]), generation.cast.name(member)
            canvas.hint(area, f"{name} is {ordinal(rank + 1)}, with fitness {fitness}.")
            canvas.clickable(area, pick(member))

    def mark(self, member: int) -> None:
        x, y = self.spot(member)
        self._canvas.line([(x, y), (x, self._y(0))], theme.WHITE, 3)

    def mark_average(self) -> None:
        """A dot at the foot of its bar, and the key to that dot."""
        canvas, plot, average = self._canvas, self.plot, self._generation.report.average
        if average is not None:
            place = plot.centerx, plot.bottom + 4
            key = canvas.text("the average dino", place, colour=theme.MUTED, anchor="midtop")
            canvas.hint(key, AVERAGE_HINT)
            for dot in (self.spot(average)[0], plot.bottom - 7), (key.left - 10, key.centery):
                canvas.circle(dot, 6, theme.BACKGROUND)
                canvas.circle(dot, 4, theme.WHITE)

    def _y(self, fitness: float) -> float:
        share = (fitness - self._least) / (self._most - self._least or 1)
        return self.plot.bottom - self.plot.height * share
