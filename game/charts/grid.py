"""A grid world's values and policy."""

from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from brain.tabular.grids import Grid, short
from brain.tabular.solution import Solution
from game.charts.figures import COLOURS, figure_for

MOST_LABELLED, MOST_WITH_ARROWS = 16, 60  # cells along the longer side
_WALL = "#6b7280"
_SHADES = LinearSegmentedColormap.from_list("values", ["#ffffff", "#56b4e9"])


def plot_grid(path: Path, grid: Grid, solution: Solution, title: str) -> None:
    values, side = solution.v.reshape(grid.rewards.shape), max(grid.width, grid.height)
    values = np.where(grid.walls, np.nan, values)
    cell = min(1.1, 11 / side)  # inches
    with figure_for(path, max(cell * grid.width + 1.7, 6), cell * grid.height + 1.1) as figure:
        figure.set_layout_engine("compressed")
        axes = figure.subplots()
        shades = _SHADES if side <= MOST_WITH_ARROWS else colormaps["viridis"]
        shades = shades.with_extremes(bad=_WALL)
        figure.colorbar(axes.imshow(values, shades, interpolation="nearest"), label="value")
        axes.set_title(title.replace(": ", "\n", len(title) > 50), size="medium")
        axes.set(xlabel="x", ylabel="y", frame_on=False)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        if side > MOST_WITH_ARROWS:
            return
        arrows, size = grid.arrows(solution), 72 * cell
        for (y, x), reward in np.ndenumerate(grid.rewards):
            if grid.walls[y, x]:
                continue
            ends = grid.ends[y, x]
            colour = COLOURS[2] if reward > 0 else COLOURS[4]
            if reward or ends:
                corner = x - 0.46, y - 0.46
                axes.add_patch(Rectangle(corner, 0.92, 0.92, fill=False, ec=colour, lw=size / 28))
            texts = [(0.0, arrows[y][x], 0.3 if side <= MOST_LABELLED else 0.6, "black")]
            if side <= MOST_LABELLED:
                texts += [(0.29, "exit" if ends else short(values.item(y, x)), 0.14, "black")]
                texts += [(-0.27, f"{reward:+g}", 0.14, "black")] if reward else []
            for offset, text, share, ink in texts:
                axes.text(
                    x,
                    y + offset,
                    text,
                    size=size * share,
                    color=ink,
                    ha="center",
                    va="center",
                    in_layout=False,
                )
