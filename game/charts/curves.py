"""Learning curves: of single runs, and of a sweep's combinations over their seeds."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import cycle, product
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator

from brain.errors import InputError
from game.charts.figures import COLOURS, figure_for
from game.sweeps.sheets import CurvePoint, Ending, Findings, Labelled
from game.training.history import courses_per_crash
from game.training.reports import Summary
from game.training.validation import MASTERY_COURSES

MOST_NAMED = 24
Style = dict[str, Any]
_STYLES: list[Style] = [{"color": c, "linestyle": s} for s, c in product(("-", "--", ":"), COLOURS)]
_X_LABELS = {"generation": "generation", "agent_steps": "steps played"}


def plot_runs(path: Path, runs: Mapping[str, Sequence[Summary]]) -> None:
    own = _has_own_fitness({history[-1].champion_fitness is not None for history in runs.values()})
    styles = dict(zip(runs, cycle(_STYLES)))
    with figure_for(path, 11, 4.2) as figure:
        fitness, champion = figure.subplots(1, 2)
        for name, history in runs.items():
            column = {
                field: np.array([getattr(row, field) for row in history], float)
                for field in Summary.__struct_fields__
            }
            x, colour = column["generation"], styles[name]["color"]
            dotted = styles[name] | {"marker": "o", "markevery": [-1], "markersize": 4}
            band = column["low_fitness"], column["high_fitness"]
            fitness.fill_between(x, *band, color=colour, alpha=0.08, lw=0)
            fitness.plot(x, column["median_fitness"], **dotted)
            fitness.plot(x, column["best_fitness"], color=colour, lw=0.7)
            record = column["champion_fitness"] if own else courses_per_crash(history)
            champion.plot(column["agent_steps"], record, drawstyle="steps-post", **dotted)
        fitness.set(title="The population: best, median and middle 80%", ylabel="fitness")
        champion.set(title="The champion, on fresh courses", ylabel="mean fitness")
        if not own:
            fitness.set(ylabel="fitness (0 to 100)", ylim=(0, 102))
            champion.set(
                ylabel="courses per crash", yscale="log", ylim=(0.8, 1.5 * MASTERY_COURSES)
            )
            champion.yaxis.set_major_formatter("{x:,.0f}")
        _label_x(fitness, "generation")
        _label_x(champion, "agent_steps")
        _add_legend(figure, styles)


def plot_sweeps(path: Path, sweeps: Mapping[str, Findings]) -> None:
    """A row of panels for each game: the curves by generation and by steps, and how they end."""
    endings = defaultdict[str, dict[str, Ending]](dict)
    points = defaultdict[tuple[str, str, str], list[CurvePoint]](list)
    for sweep, findings in sweeps.items():
        prefix = [sweep] * (len(sweeps) > 1)
        for ending in findings.endings:
            endings[_game(ending)][_name(prefix, ending)] = ending
        for point in findings.points:
            points[_game(point), _name(prefix, point), point.along].append(point)
    every = [ending for findings in sweeps.values() for ending in findings.endings]
    own = _has_own_fitness({ending.mean_fitness_mean is not None for ending in every})
    names = dict.fromkeys(name for row in endings.values() for name in row)
    styles = dict(zip(names, cycle(_STYLES)))
    with figure_for(path, 12, 0.8 + 3.2 * len(endings)) as figure:
        grid = figure.subplots(len(endings), 3, squeeze=False, width_ratios=(5, 5, 2.2))
        for (game, row), (*panels, last) in zip(endings.items(), grid, strict=True):
            panels[1].sharey(panels[0])
            for axes, along in zip(panels, _X_LABELS, strict=True):
                axes.set_xscale("log")
                for name in row:
                    _draw_curve(axes, points[game, name, along], styles[name])
                _label_x(axes, along)
            measure = "fitness" if own else "score"
            panels[0].set(title=game, ylabel=f"champion's mean {measure}")
            if not own:
                panels[0].set_ylim(bottom=0)
            _draw_endings(last, row, styles, own)
        figure.supxlabel(
            "On unseen courses. Means over seeds, with 95% intervals", size="small", color="#555555"
        )
        varied = dict.fromkeys(name for ending in every for name in ending.varied)
        _add_legend(figure, styles, ", ".join(varied))


def _has_own_fitness(answers: set[bool]) -> bool:
    if len(answers) > 1:
        raise InputError("only some of these have a fitness of their own: plot those separately")
    return answers.pop()


def _name(prefix: list[str], row: Labelled) -> str:
    return ", ".join([*prefix, *row.varied.values()]) or "all"


def _game(row: Labelled) -> str:
    changes = ", ".join(f"{name.replace('_', ' ')} = {text}" for name, text in row.game.items())
    return f"Judged with {changes}" if changes else "Judged in the game it trained in"


def _draw_curve(axes: Axes, points: Sequence[CurvePoint], style: Style) -> None:
    x, mean, low, high = (
        np.array([getattr(point, part) for point in points], float)
        for part in ("at", "mean", "low", "high")
    )
    axes.fill_between(x, low, high, color=style["color"], alpha=0.13, lw=0)
    axes.plot(x, mean, marker="o" * (len(x) == 1), **style)


def _draw_endings(
    axes: Axes, endings: Mapping[str, Ending], styles: Mapping[str, Style], own: bool
) -> None:
    measure, scale = ("mean_fitness", 1) if own else ("survival", 100)
    for place, (name, ending) in enumerate(endings.items()):
        parts = [getattr(ending, f"{measure}_{part}") for part in ("mean", "low", "high")]
        mean, *interval = scale * np.array(parts, float)
        axes.plot([place, place], interval, **styles[name])
        axes.plot(place, mean, "o", color=styles[name]["color"], clip_on=False)
    axes.set(xlim=(-0.7, len(endings) - 0.3), xticks=[], xlabel="final champions")
    axes.set_ylabel("mean fitness" if own else "courses survived (%)")
    if not own:
        axes.set_ylim(0, 102)
    axes.grid(alpha=0.25)


def _label_x(axes: Axes, along: str) -> None:
    axes.set_xlabel(_X_LABELS[along])
    first, last = axes.get_xlim()
    if axes.get_xscale() == "linear" or last < 5 * first:
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    elif last < 300 * first:
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter(EngFormatter())
    axes.xaxis.set_minor_formatter("")
    axes.grid(alpha=0.25)


def _add_legend(figure: Figure, styles: Mapping[str, Style], title: str = "") -> None:
    names = list(styles)[:MOST_NAMED]
    figure.legend(
        [Line2D([], [], **styles[name]) for name in names],
        [name if len(name) <= 40 else "…" + name[-39:] for name in names],
        loc="outside right upper",
        title=title,
        ncols=1 + (len(styles) > 14),
        alignment="left",
    )
