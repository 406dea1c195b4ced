"""How one child differs from those it came from: in its links, and in what it would do."""

from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas, columns, take_bottom
from game.ui.decision import Decision
from game.ui.lab.brood import Birth, Change
from game.ui.panels import decision_map as maps
from game.ui.panels.network import link_line, unit_spots
from game.ui.words import obstacle
from game.world.dino import ACTIONS
from game.world.sensors import definition
from game.world.shapes import SHAPES

MOST_LINKS = 400
COLOURS = {
    Change.KEPT: theme.HOVER,
    Change.FROM_MATE: theme.SKY,
    Change.MUTATED: theme.ORANGE,
    Change.NEW: theme.PASS,
    Change.AVERAGED: theme.MUTED,
}
LINKS_HINT = (
    "The child's brain. A mutation nudges the weight of a link at random; the thicker the line, "
    "the larger the nudge. Most nudges do harm or nothing, and selection keeps the few that help."
)
AVERAGE_HINT = (
    "Nothing mutates in the average dino. In each generation, every one of its weights moves part "
    "of the way to the mean of that weight in the parents."
)
MAPS_HINT = (
    "What each brain would do, on the ground, with this obstacle at any distance (across) and at "
    "any speed (up). White outlines show where the new one decides otherwise. Of the nine "
    "obstacles, this is the one at which they differ most."
)


def draw_changed_links(canvas: Canvas, rect: FRect, birth: Birth, name: str) -> None:
    canvas.still(rect, (birth, name), lambda: _paint_links(canvas, rect, birth, name))


def draw_changed_maps(canvas: Canvas, rect: FRect, birth: Birth, name: str) -> None:
    canvas.still(rect, (birth, name), lambda: _paint_maps(canvas, rect, birth, name))


class Difference(NamedTuple):
    """The commonest way in which a child's map differs from its parent's."""

    shape: int
    before: int  # an action
    after: int
    share: float  # of the map


@lru_cache(maxsize=4)
def greatest_difference(birth: Birth) -> Difference:
    shares = np.zeros((len(SHAPES), len(ACTIONS), len(ACTIONS)))
    for shape in range(len(SHAPES)) if birth.sources else ():
        pair = birth.child, birth.sources[0][1]
        after, before = (maps.actions_map(Decision.facing(one, shape), birth.child) for one in pair)
        changes = (len(ACTIONS) * before + after)[before != after]
        shares[shape].flat = np.bincount(changes, minlength=shares[shape].size) / after.size
    shape, old, new = map(int, np.unravel_index(shares.argmax(), shares.shape))
    return Difference(shape, old, new, float(shares.max()))


def _paint_links(canvas: Canvas, rect: FRect, birth: Birth, name: str) -> None:
    legend, body = take_bottom(canvas.panel(rect, f"The links of {name}'s brain"), 16, 4)
    canvas.hint(rect, AVERAGE_HINT if birth.is_average else LINKS_HINT)
    words = {Change.KEPT: "from parent"} if len(birth.sources) > 1 else {}
    counts = {change: birth.count(change) for change in reversed(COLOURS)}
    canvas.legend(
        legend,
        [
            (f"{n:,} {words.get(kind, kind.value)}", COLOURS[kind])
            for kind, n in counts.items()
            if n
        ][:3],
    )
    if (wiring := birth.child.wiring) is None:
        return
    web = FRect(body.left + 92, body.top, body.width - 92 - 50, body.height)
    spots, layers = unit_spots(wiring.columns, web), list(COLOURS)
    largest = max((size for _, size in birth.links), default=0) or 1
    order = sorted(
        range(len(birth.links)), key=lambda n: (layers.index(birth.links[n][0]), birth.links[n][1])
    )
    for link in order[-MOST_LINKS:]:
        (change, size), ends = birth.links[link], (wiring.sources[link], wiring.targets[link])
        colour, width = COLOURS[change], 3.0 if change is Change.NEW else 1.0
        if change is Change.MUTATED:
            colour = theme.mix(theme.PANEL, colour, 0.5 + 0.5 * size / largest)
            width = 1 + 2 * size / largest
        canvas.line(link_line(spots[ends[0]], spots[ends[1]], wiring.loops[link]), colour, width)
    for last, units in zip(accumulate(wiring.columns), wiring.columns, strict=True):
        radius = min(6, 0.36 * web.height / units)
        for unit in range(last - units, last):
            is_new = unit in birth.new_units
            canvas.circle(spots[unit], radius + 3 * is_new, theme.PASS if is_new else theme.MUTED)
    size = min(theme.SMALL, 0.85 * body.height / wiring.columns[0])
    for sensor, (x, y) in zip(birth.child.sensors, spots, strict=False):
        canvas.text(definition(sensor).label, (x - 11, y), size, theme.MUTED, "midright", 88)
    for action, (x, y) in zip(ACTIONS, spots[-len(ACTIONS) :], strict=True):
        canvas.text(action, (x + 11, y), colour=theme.MUTED)


def _paint_maps(canvas: Canvas, rect: FRect, birth: Birth, name: str) -> None:
    shape = greatest_difference(birth).shape
    legend, body = take_bottom(
        canvas.panel(rect, f"What each does, facing {obstacle(shape)}"), 16, 4
    )
    has_memory = bool(birth.child.spec.memory_size)
    canvas.hint(rect, MAPS_HINT + " Each is shown with an empty memory." * has_memory)
    canvas.legend(legend, [*maps.LEGEND, ("differs", theme.WHITE)])
    if has_memory:
        canvas.text("memory empty", legend.midright, colour=theme.MUTED, anchor="midright")
    roles = ("parent ", "mate ") if birth.sources and birth.sources[0][0][0].isdigit() else ("",)
    roles, kind = (("fittest ",), "average") if birth.is_average else (roles, "child")
    brains = [
        (role + who, policy) for role, (who, policy) in zip(roles, birth.sources, strict=False)
    ]
    brains.append((f"{kind} {name}", birth.child))
    area = FRect(
        body.left + maps.AXIS_WIDTH,
        body.top + 18,
        body.width - maps.AXIS_WIDTH,
        body.height - 18 - maps.AXIS_HEIGHT,
    )
    grids = [maps.actions_map(Decision.facing(policy, shape), birth.child) for _, policy in brains]
    for (label, _), grid, plot in zip(brains, grids, columns(area, [1] * len(brains)), strict=True):
        canvas.text(label, (plot.left, plot.top - 11))
        maps.draw_plot(canvas, plot, grid, grids[0] if grid is grids[-1] else None)
        maps.draw_distance_axis(canvas, plot)
    if area.height > 50:
        maps.draw_speed_axis(canvas, area, birth.child.rules)
