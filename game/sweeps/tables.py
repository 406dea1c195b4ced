"""A sweep's tables. A row starts with the varied settings, and then what [eval] says of a game."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from game.sweeps.exams import Marks
from game.sweeps.folder import Sweep
from game.sweeps.plan import Trial
from game.sweeps.statistics import estimate
from game.sweeps.trial import Result

Row: TypeAlias = dict[str, Any]

GAME_PREFIX = "eval_"
_AVERAGED = ("survival", "mean_score", "mean_fitness", "generations", "agent_steps")
_PLACES = 200  # at most, along a curve


class _Judged(NamedTuple):
    labels: dict[str, str]
    trial: Trial
    result: Result
    marks: Marks

    def measures(self) -> Row:
        result, marks = self.result, self.marks
        return {
            "generations": result.generations,
            "agent_steps": result.agent_steps,
            "mastered": result.mastered,
            "courses": marks.exam.courses,
            "survived": marks.survived,
            "survival": marks.survived / marks.exam.courses,
            "mean_score": marks.mean_score,
            **({"mean_fitness": marks.mean_fitness} if self.trial.settings.fitness else {}),
            "seconds": result.seconds,
        }

    def curve_at(self, along: str, places: NDArray[np.int64]) -> NDArray[np.float64]:
        """A trial that has stopped keeps its last champion."""
        births = [getattr(birth, along) for birth in self.result.births]
        return np.array(self.marks.curve)[np.searchsorted(births, places, "right") - 1]


def result_rows(sweep: Sweep) -> list[Row]:
    """One for each trial and game."""
    return [
        each.labels
        | {"seed": each.trial.settings.seed}
        | {name + "_run" * (name in each.labels): n for name, n in each.measures().items()}
        | {"brain": sweep.brain_file(each.trial)}
        for each in _judged(sweep)
    ]


def summary_rows(sweep: Sweep) -> list[Row]:
    """One for each combination and game."""
    rows = []
    for group in _groups(sweep):
        measures = [each.measures() for each in group]
        mastered = sum(each.result.mastered for each in group)
        row: Row = group[0].labels | {"trials": len(group), "mastered": mastered}
        for name in (name for name in _AVERAGED if name in measures[0]):
            found = estimate([each[name] for each in measures], name)
            row |= {f"{name}_{part}": _cell(value) for part, value in found._asdict().items()}
        rows.append(row)
    return rows


def curve_rows(sweep: Sweep) -> list[Row]:
    """One for each point of a curve. A curve starts once all of its trials have a champion."""
    groups = [[each for each in group if each.marks.curve] for group in _groups(sweep)]
    rows: list[Row] = []
    for along, total in (("generation", "generations"), ("agent_steps", "agent_steps")):
        end = max((getattr(each.result, total) for group in groups for each in group), default=1)
        for group in filter(None, groups):
            start = max(1, *(getattr(each.result.births[0], along) for each in group))
            places = np.unique(np.geomspace(start, max(start, end), _PLACES).round()).astype(int)
            measure = "mean_fitness" if group[0].trial.settings.fitness else "mean_score"
            found = estimate([each.curve_at(along, places) for each in group], measure)
            rows += [
                group[0].labels
                | {"trials": len(group), "measure": measure, "along": along, "at": at}
                | {"mean": _cell(mean), "low": _cell(low), "high": _cell(high)}
                for at, mean, low, high in zip(places.tolist(), *found, strict=True)
            ]
    return rows


def lacks_curves(sweep: Sweep) -> bool:
    return not all(each.marks.curve for each in _judged(sweep))


def _judged(sweep: Sweep) -> Iterator[_Judged]:
    for trial in sweep.trials:
        for game, exam in zip(sweep.games, trial.exams, strict=True):
            if (result := sweep.results.get(trial.key)) and (marks := result.marks_in(exam)):
                labels = trial.varied | {GAME_PREFIX + name: text for name, text in game.items()}
                yield _Judged(labels, trial, result, marks)


def _groups(sweep: Sweep) -> list[list[_Judged]]:
    groups: dict[tuple[str, ...], list[_Judged]] = {}
    for each in _judged(sweep):
        groups.setdefault(tuple(each.labels.values()), []).append(each)
    return list(groups.values())


def _cell(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
