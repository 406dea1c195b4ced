"""Learning curves: of single runs, and of a sweep's combinations over their seeds."""

from collections.abc import Mapping, Sequence
from itertools import cycle, product
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from game.charts.figures import COLOURS, figure_for
from game.sweeps.statistics import curve
from game.sweeps.trial import Result
from game.training.history import courses_per_crash
from game.training.reports import Summary
from game.training.validation import MASTERY_COURSES

MOST_NAMED = 24
_STYLES = [{"color": c, "linestyle": s} for s, c in product(("-", "--", ":"), COLOURS)]
_PLACES = 200


def plot_runs(path: Path, runs: Mapping[str, Sequence[Summary]]) -> None:
    with figure_for(path, 11, 4.2) as figure:
        fitness, champion = figure.subplots(1, 2)
        lines = []
        for history, style in zip(runs.values(), cycle(_STYLES)):
            column = {
                name: [getattr(row, name) for row in history] for name in Summary.__struct_fields__
            }
            x, dots = column["generation"], {"marker": "o", "markevery": [-1], "markersize": 4}
            fitness.fill_between(
                x,
                column["low_fitness"],
                column["high_fitness"],
                color=style["color"],
                alpha=0.08,
                lw=0,
            )
            lines += fitness.plot(x, column["median_fitness"], **style, **dots)
            fitness.plot(x, column["best_fitness"], color=style["color"], lw=0.7)
            champion.plot(
                column["agent_steps"],
                courses_per_crash(history),
                drawstyle="steps-post",
                **style,
                **dots,
            )
        fitness.set(title="Fitness: best, median and middle 80%", ylim=(0, 102))
        champion.set(title="The champion's record: courses per crash", yscale="log")
        champion.set_ylim(0.8, 1.5 * MASTERY_COURSES)
        champion.yaxis.set_major_formatter("{x:,.0f}")
        _finish(figure, fitness, champion, lines, list(runs))


def plot_sweep(path: Path, groups: Mapping[str, Sequence[Result]], varied: str) -> None:
    everything = [result for results in groups.values() for result in results]
    generations = np.geomspace(1, max(r.generations for r in everything), _PLACES).round()
    least = min(result.curve[0].agent_steps for result in everything)
    steps = np.geomspace(max(least, 1), max(r.agent_steps for r in everything) + 1, _PLACES)
    with figure_for(path, 11, 4.2) as figure:
        left, right = figure.subplots(1, 2, sharey=True)
        lines = []
        for results, style in zip(groups.values(), cycle(_STYLES)):
            for axes, along, x in (
                (left, "generation", np.unique(generations)),
                (right, "agent_steps", steps),
            ):
                mean, low, high = curve(results, along, x)
                axes.fill_between(x, low, high, color=style["color"], alpha=0.13, lw=0)
                (line,) = axes.plot(x, mean, marker="o" * (len(x) == 1), **style)
            lines.append(line)
        left.set(title="The champion's mean score on unseen courses", xscale="log")
        right.set(title="Bands are 95% intervals over seeds", xscale="log")
        _finish(figure, left, right, lines, list(groups), varied)


def _finish(
    figure: Figure,
    by_generation: Axes,
    by_steps: Axes,
    lines: list[Any],
    names: list[str],
    title: str = "",
) -> None:
    by_generation.set_xlabel("generation")
    by_steps.set_xlabel("steps played")
    for axes in (by_generation, by_steps):
        if axes.get_xscale() == "linear":
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
        axes.xaxis.set_major_formatter(EngFormatter())
        axes.xaxis.set_minor_formatter("")
        if axes.get_yscale() == "linear":
            axes.set_ylim(bottom=0)
        axes.grid(alpha=0.25)
    shortened = [name if len(name) <= 40 else "…" + name[-39:] for name in names[:MOST_NAMED]]
    figure.legend(
        lines[:MOST_NAMED],
        shortened,
        loc="outside right upper",
        title=title,
        ncols=1 + (len(lines) > 14),
        alignment="left",
    )
