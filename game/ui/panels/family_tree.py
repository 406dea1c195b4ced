"""Each family's share of the population, as streams that swell, branch and run dry."""

from collections.abc import Mapping

import numpy as np
from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.lab.lineage import Family
from game.ui.panels.fitness import draw_generation_axis
from game.ui.words import counted

MOST_COLUMNS = 48
HINT = (
    "Each stream is a family, as wide as its share of the dinos. Most die out. When one has taken "
    "over, the children of its best dinos start new branches in new colours."
)
SPECIES_HINT = (
    "Each stream is a species, a group of similar brains, as wide as its share of the dinos. A "
    "species breeds within itself, and dies out when it stops improving."
)

Censuses = Mapping[int, Mapping[Family, int]]


def draw_family_tree(canvas: Canvas, rect: FRect, censuses: Censuses, has_species: bool) -> None:
    latest = censuses[max(censuses)] if censuses else {}
    state = len(censuses), next(iter(latest), None)
    canvas.still(rect, state, lambda: _paint(canvas, rect, censuses, has_species))
    size = sum(latest.values())
    largest = [f"{family.founder} ({n / size:.0%})" for family, n in list(latest.items())[:3]]
    now = f" The largest now{'' if has_species else ' descend from'}: {', '.join(largest)}."
    canvas.hint(rect, (SPECIES_HINT if has_species else HINT) + now * bool(latest))


def _paint(canvas: Canvas, rect: FRect, censuses: Censuses, has_species: bool) -> None:
    title = "Species" if has_species else "Family tree"
    if not censuses:
        canvas.panel(rect, title)
        return
    first, last = min(censuses), max(censuses)
    living = len(censuses[last])
    note = f"{living} alive" if has_species else counted(living, "family", "families")
    canvas.panel(rect, title, note * (last > first))
    plot = FRect(rect.left + 48, rect.top + 36, rect.width - 64, rect.height - 62)
    end = max(last, first + 4)
    canvas.box(plot, theme.BACKGROUND)
    draw_generation_axis(canvas, plot, first, end)
    canvas.text("all", (plot.left - 6, plot.top), colour=theme.MUTED, anchor="topright")
    canvas.text("0", (plot.left - 6, plot.bottom), colour=theme.MUTED, anchor="bottomright")

    numbers = np.unique(np.linspace(first, last, MOST_COLUMNS).round().astype(int))
    families = sorted({family for n in numbers for family in censuses[n]}, key=_descent)
    rows, counts = (
        {f: row for row, f in enumerate(families, 1)},
        np.zeros((len(families) + 1, len(numbers))),
    )
    for column, number in enumerate(numbers):
        counts[[rows[family] for family in censuses[number]], column] = [*censuses[number].values()]
    edges = plot.top + plot.height * counts.cumsum(axis=0) / counts.sum(axis=0)

    # Between two generations a stream bends smoothly, and the last has a short stretch to itself.
    steps = max(1, min(6, MOST_COLUMNS // len(numbers)))
    between = np.arange((len(numbers) - 1) * steps + 2) / steps
    left = np.minimum(between.astype(int), len(numbers) - 1)
    right, share = np.minimum(left + 1, len(numbers) - 1), between % 1
    ys = edges[:, left] + (edges[:, right] - edges[:, left]) * share * share * (3 - 2 * share)
    xs = plot.left + (plot.width - 6) * (
        np.interp(between, np.arange(len(numbers)), numbers) - first
    ) / (end - first)
    xs[-1] += 6
    for family, top, bottom in zip(families, ys, ys[1:], strict=False):
        wide = np.flatnonzero(bottom > top)
        part = slice(max(wide[0] - 1, 0), wide[-1] + 2)
        outline = np.concatenate([[xs[part], top[part]], [xs[part][::-1], bottom[part][::-1]]], 1)
        canvas.polygon(outline.T.tolist(), theme.family_colour(family.colour))


def _descent(family: Family) -> list[int]:
    """Sorted by this, a branch lies beside its stem."""
    numbers = [family.number]
    while family.stem:
        family = family.stem
        numbers.append(family.number)
    return numbers[::-1]
