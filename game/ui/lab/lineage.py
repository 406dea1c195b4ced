"""Names, families and recent ancestors, in memory that does not grow with the run."""

import numpy as np

from game.training.reports import Report

DEPTH = 5
_INDIVIDUAL = np.dtype([("born", "i4"), ("number", "i4"), ("fitness", "f4")])


class Lineage:
    """Dino 7-12 was born in generation 7 as number 12, and keeps that name while it is an elite.

    A family is the descendants of one dino. When only one is left, each of its parents founds a
    new one, so colours always tell lines apart.
    """

    def __init__(self) -> None:
        self.colours = np.empty(0, np.intp)  # one number a family
        self._lines = np.empty((0, DEPTH), _INDIVIDUAL)  # each dino, then its ancestors
        self._last: Report | None = None

    def add(self, report: Report) -> None:
        parents, count = report.parents, len(report.parents)
        lines = np.zeros((count, DEPTH), _INDIVIDUAL)
        lines["born"][:, 0], lines["number"][:, 0] = report.summary.generation, np.arange(count) + 1
        if self._last is None or (parents < 0).any():
            self.colours = np.arange(count)
        else:
            lines[:, 1:] = self._lines[parents, :-1]
            unchanged = (report.weights == self._last.weights[parents]).all(axis=1)
            lines[unchanged] = self._lines[parents[unchanged]]
            inherited = self.colours[parents]
            if self._last.parents.max() < 0 or len(np.unique(inherited)) == 1:
                inherited = np.unique(parents, return_inverse=True)[1]
            self.colours = inherited
        lines["fitness"][:, 0] = report.fitness
        self._lines, self._last = lines, report

    def name(self, index: int) -> str:
        return _name(self._lines[index, 0])

    def ancestors(self, index: int) -> list[tuple[str, float]]:
        """The name and last fitness of each, the parent first."""
        return [
            (_name(one), float(one["fitness"])) for one in self._lines[index, 1:] if one["born"]
        ]


def _name(individual: np.void) -> str:
    return f"{individual['born']}-{individual['number']}"
