"""How one generation led to the next: who had children, and how a child differs."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from game.policies.interface import Policy, Wiring
from game.training.stages import Origin
from game.ui.lab.generation import Generation


class Change(Enum):
    KEPT = "unchanged"
    MUTATED = "mutated"
    FROM_MATE = "from mate"
    NEW = "new"
    AVERAGED = "averaged"


@dataclass(frozen=True, eq=False)
class Brood:
    old: Generation
    new: Generation

    @property
    def has_parents(self) -> bool:
        """Not if the children were drawn around a centre, or afresh."""
        return bool(self.new.report.parents.min() >= 0)

    @cached_property
    def is_copy(self) -> NDArray[np.bool_]:
        """For each of the new generation, whether it is its parent, living on unchanged."""
        return np.asarray(self.new.cast.lines["born"][:, 0] < self.new.number)

    @cached_property
    def is_child(self) -> NDArray[np.bool_]:
        """Neither a copy nor the average dino."""
        return np.asarray(~self.is_copy & (np.arange(self.new.size) != self.new.report.average))

    @cached_property
    def lives_on(self) -> NDArray[np.bool_]:
        return np.isin(np.arange(self.old.size), self.new.report.parents[self.is_copy])

    @cached_property
    def children(self) -> NDArray[np.intp]:
        """How many each of the old generation has, as parent or as mate."""
        parents, mates = (rows[self.is_child] for rows in self._couples)
        rows = np.concatenate([parents, mates[mates != parents]])
        return np.bincount(rows[rows >= 0], minlength=self.old.size)

    @cached_property
    def chosen(self) -> list[int]:
        """Those of the old generation who have children or live on, the fittest first."""
        order = self.old.order
        if self.new.report.centre is None:
            return list(order[(self.lives_on | (self.children > 0))[order]].tolist())
        # The centre starts at the fittest, and from then on moves towards the better half.
        return list(order[: 1 if self.old.report.centre is None else len(order) // 2].tolist())

    def birth(self, child: int) -> "Birth":
        old, new = self.old, self.new.report
        policy, (parent, mate) = new.policy(child), (int(rows[child]) for rows in self._couples)
        if new.centre is not None:
            return Birth(policy, [("the centre", new.settings.policy(new.centre, old.number))])
        if new.origin is Origin.CHAMPION:  # the first of its copies is unchanged
            return Birth(policy, [("the champion", new.policy(0))])
        if child == new.average:
            fittest = int(old.order[0])
            return Birth(policy, [(old.cast.name(fittest), old.report.policy(fittest))], True)
        rows = [row for row in dict.fromkeys((parent, mate)) if row >= 0]
        return Birth(policy, [(old.cast.name(row), old.report.policy(row)) for row in rows])

    @property
    def _couples(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        return self.new.report.parents, self.new.report.mates


@dataclass(frozen=True, eq=False)
class Birth:
    child: Policy
    sources: list[tuple[str, Policy]]  # by name: the parent or the centre, and then any mate
    is_average: bool = False  # then its source is the fittest, and only there to compare with

    @cached_property
    def links(self) -> list[tuple[Change, float]]:
        """What became of each link of the child's wiring, and by how much it mutated."""
        inherited = [_weights(policy.wiring) for _, policy in self.sources]
        changes = []
        for link, weight in _weights(self.child.wiring).items():
            gaps = [abs(weight - weights.get(link, np.inf)) for weights in inherited]
            if self.is_average:
                changes.append((Change.AVERAGED, 0.0))
            elif min(gaps, default=np.inf) == np.inf:
                changes.append((Change.NEW, 0.0))
            elif min(gaps):
                changes.append((Change.MUTATED, min(gaps)))
            else:
                changes.append((Change.FROM_MATE if gaps[0] else Change.KEPT, 0.0))
        return changes

    @cached_property
    def new_units(self) -> set[int]:
        """By their place in the child's wiring."""
        known = {unit for _, policy in self.sources for unit in _ids(policy.wiring)}
        return {at for at, unit in enumerate(_ids(self.child.wiring)) if unit not in known}

    @property
    def lost_links(self) -> int:
        before = _weights(self.sources[0][1].wiring) if self.sources else {}
        return len(before.keys() - _weights(self.child.wiring).keys())

    def count(self, change: Change) -> int:
        return sum(kind is change for kind, _ in self.links)


def _ids(wiring: Wiring | None) -> list[int]:
    return wiring.ids.tolist() if wiring else []


def _weights(wiring: Wiring | None) -> dict[tuple[int, int], float]:
    if wiring is None:
        return {}
    ends = zip(
        wiring.ids[wiring.sources].tolist(), wiring.ids[wiring.targets].tolist(), strict=True
    )
    return dict(zip(ends, wiring.weights.tolist(), strict=True))
