"""Names, families and ancestors."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from game.training.reports import Report
from game.ui.theme import FAMILY_COLOURS, Colour, family_colour

DEPTH = 5
TAKEN_OVER = 0.7  # the share of the population at which a family branches
MOST_BRANCHES = 4
_INDIVIDUAL = np.dtype([("born", "i4"), ("number", "i4"), ("fitness", "f4"), ("average", "?")])


@dataclass(frozen=True, eq=False)
class Family:
    founder: str
    colour: int
    stem: "Family | None"  # the family from which it branched
    number: int  # families are numbered as they arise


@dataclass(frozen=True, eq=False)
class Cast:
    """Who is who in one generation. Dino 7-12 was born in generation 7 as number 12."""

    lines: NDArray[np.void]  # (members, DEPTH): each dino, then its ancestors
    colours: NDArray[np.intp]
    census: dict[Family, int]  # how many members each family has

    def name(self, member: int) -> str:
        return _name(self.lines[member, 0])

    def is_average(self, member: int) -> bool:
        """Whether it was born as the average of the parents, and so is no one's child."""
        return bool(self.lines["average"][member, 0])

    def subject(self, member: int) -> str:
        """Its name at the start of a sentence."""
        return f"Dino {self.name(member)}{', an average of parents,' * self.is_average(member)}"

    def colour(self, member: int) -> Colour:
        return family_colour(self.colours[member])

    def born(self, member: int) -> int:
        return int(self.lines["born"][member, 0])

    def ancestors(self, member: int) -> list[tuple[str, float]]:
        """The name and last fitness of each, the parent first."""
        return [
            (_name(one), float(one["fitness"])) for one in self.lines[member, 1:] if one["born"]
        ]


class Lineage:
    """A dino is born into its parent's family, or its species, and keeps that colour for life.

    When one family has taken over, the newborn of its best parents found branches of it.
    """

    def __init__(self) -> None:
        self._last: tuple[Report, Cast, NDArray[np.int64]] | None = None
        self._families: dict[int, Family] = {}  # the living, by number
        self._founded = 0

    def add(self, report: Report) -> Cast:
        parents, count = report.parents, len(report.parents)
        lines = np.zeros((count, DEPTH), _INDIVIDUAL)
        lines["born"][:, 0], lines["number"][:, 0] = report.summary.generation, np.arange(count) + 1
        is_old, last = np.zeros(count, bool), self._last if parents.min() >= 0 else None
        if last:
            lines[:, 1:] = last[1].lines[parents, :-1]
            is_old = (report.weights == last[0].weights[parents]).all(axis=1)
            if (average := report.average) is not None:  # its parent only gives it a family
                is_old[average], lines["average"][average, 0] = False, True
                lines[average, 1:] = 0
            lines[is_old] = last[1].lines[parents[is_old]]
        lines["fitness"][:, 0] = report.fitness

        if report.species is not None:
            numbers = self._species(report.species, last[2][parents] if last else None)
        elif last:
            numbers = self._inherited(report, *last, is_old)
        else:
            numbers = self._founders(report, lines)
        living, places, counts = np.unique(numbers, return_inverse=True, return_counts=True)
        self._families = {number: self._families[number] for number in living.tolist()}
        colours = np.array([family.colour for family in self._families.values()])[places]
        if last:
            colours[is_old] = last[1].colours[parents[is_old]]
        census = dict(zip(self._families.values(), counts.tolist(), strict=True))
        cast = Cast(lines, colours, census)
        self._last = report, cast, numbers
        return cast

    def _founders(self, report: Report, lines: NDArray[np.void]) -> NDArray[np.int64]:
        """Colours go round by rank, so that the lines which will matter all differ."""
        numbers = np.empty(len(lines), np.int64)
        if report.centre is not None:  # samples around one centre are all one family
            is_known = len(self._families) == 1
            numbers[:] = next(iter(self._families)) if is_known else self._found("the centre", 0)
            return numbers
        for rank, member in enumerate(np.argsort(-report.fitness, kind="stable").tolist()):
            numbers[member] = self._found(_name(lines[member, 0]), rank % len(FAMILY_COLOURS))
        return numbers

    def _inherited(
        self,
        report: Report,
        before: Report,
        cast: Cast,
        numbers: NDArray[np.int64],
        is_old: NDArray[np.bool_],
    ) -> NDArray[np.int64]:
        numbers, parents = numbers[report.parents], report.parents
        largest, size = max(cast.census.items(), key=lambda entry: entry[1])
        heads = np.unique(parents[(numbers == largest.number) & ~is_old])
        if size >= TAKEN_OVER * len(numbers) and len(heads) > 1:
            heads = heads[np.argsort(-before.fitness[heads], kind="stable")]
            for head in heads[:MOST_BRANCHES].tolist():
                branch = self._found(cast.name(head), self._spare_colour(), largest)
                numbers[(parents == head) & ~is_old] = branch
        return numbers

    def _species(
        self, species: NDArray[np.int64], stems: NDArray[np.int64] | None
    ) -> NDArray[np.int64]:
        known = {} if stems is None else {f.founder: n for n, f in self._families.items()}
        numbers = np.empty(len(species), np.int64)
        for one in np.unique(species).tolist():
            name, members = f"species {one + 1}", species == one
            if name not in known:
                stem = None if stems is None else self._families[int(stems[members][0])]
                known[name] = self._found(name, self._spare_colour(), stem)
            numbers[members] = known[name]
        return numbers

    def _spare_colour(self) -> int:
        """The next in turn of those that the fewest living families wear."""
        worn, count = [family.colour for family in self._families.values()], len(FAMILY_COLOURS)
        return min(((self._founded + step) % count for step in range(count)), key=worn.count)

    def _found(self, founder: str, colour: int, stem: Family | None = None) -> int:
        number, self._founded = self._founded, self._founded + 1
        self._families[number] = Family(founder, colour, stem, number)
        return number


def _name(individual: np.void) -> str:
    return f"{individual['born']}-{individual['number']}"
