"""NEAT: evolution of a network's shape along with its weights (Stanley and Miikkulainen, 2002)."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from brain.errors import check_count, check_number
from brain.evolution.alignment import Alignment
from brain.evolution.growth import add_link, add_node, disable_link, vary_weights
from brain.evolution.mutation import Gaussian, Mutation
from brain.evolution.strategy import Fitness, Genes, Indices, Strategy, ranking
from brain.graph_layout import Floats, Genomes, GraphLayout

FIRST_THRESHOLD, LEAST_THRESHOLD, THRESHOLD_STEP = 3.0, 0.3, 1.1
PROTECTED_SPECIES = 2  # the best so many never die of stagnation
SMALLEST_WITH_ELITE = 5
OTHER_SPECIES_MATE = 0.001


class Neat(Strategy):
    """Evolves graphs, each a row of `layout`. `initial` is a number of minimal graphs, or rows.

    `species` has each member's species, whose id lasts for as long as it lives, and `mates` each
    member's second parent, or -1. Members within `threshold` of each other are of one species, and
    it moves so as to keep about `target_species`. One that has not beaten its own record for
    `stagnation` generations dies out. In each, the `survivors` share may breed and the `elites`
    share is kept unchanged. `crossover`, `add_link`, `add_node` and `disable_link` are chances for
    each child, and `mutation` varies its weights. `averaging` is as in `GeneticAlgorithm`: the last
    member has the shape of the fittest, and the running average of its species' best weights.
    """

    _stored = (
        "mates",
        "species",
        "threshold",
        "_records",
        "_stalled",
        "_next_species",
        "_next_node",
    )

    def __init__(
        self,
        layout: GraphLayout,
        initial: int | ArrayLike = 150,
        *,
        mutation: Mutation | None = None,
        crossover: float = 0.75,
        add_link: float = 0.3,
        add_node: float = 0.1,
        disable_link: float = 0.05,
        target_species: int = 8,
        stagnation: int = 15,
        survivors: float = 0.2,
        elites: float = 0.05,
        averaging: float = 0.0,
        rng: int | Generator | None = None,
    ) -> None:
        rng = np.random.default_rng(rng)
        if np.isscalar(initial):
            initial = layout.minimal(check_count("the population", initial, 2), rng)
        super().__init__(layout.check_graphs(initial), rng)
        self.layout = layout
        self.mutation = mutation or Gaussian(0.5, 0.8, spread=0.8)
        self.crossover = check_number("crossover", crossover, 0, 1)
        self.add_link = check_number("add_link", add_link, 0, 1)
        self.add_node = check_number("add_node", add_node, 0, 1)
        self.disable_link = check_number("disable_link", disable_link, 0, 1)
        self.target_species = check_count("target_species", target_species)
        self.stagnation = check_count("stagnation", stagnation)
        self.survivors = check_number("survivors", survivors, 0, 1)
        self.elites = check_number("elites", elites, 0, 1)
        self.averaging = check_number("averaging", averaging, 0, 1)

        size = len(self._population)
        self.species = np.zeros(size, np.int64)
        self.threshold = FIRST_THRESHOLD
        # Each member carries its species' best fitness, and the generations since that was set.
        self._records, self._stalled = np.full(size, -np.inf), np.zeros(size, np.int64)
        self._next_species = 1
        last_output = layout.inputs + layout.outputs - 1
        self._next_node = int(layout.hidden_ids(self._population).max(initial=last_output)) + 1

    def _breed(self, population: Genes, fitness: Fitness, rng: Generator) -> tuple[Genes, Indices]:
        order = ranking(fitness)
        groups = [order[self.species[order] == name] for name in np.unique(self.species)]
        leaders = np.array([group[0] for group in groups])
        records = np.maximum(self._records[leaders], fitness[leaders])
        stalled = np.where(records > self._records[leaders], 0, self._stalled[leaders] + 1)
        alive = stalled < self.stagnation
        alive[ranking(fitness[leaders])[:PROTECTED_SPECIES]] = True

        counts = _offspring(fitness, groups, alive)
        parents, mates, is_elite = self._pair(groups, counts, fitness, rng)
        genomes = self.layout.unpack(population)
        alignment = Alignment(self.layout, genomes)
        children = alignment.cross(parents, mates, rng)
        self._mutate(children, np.flatnonzero(~is_elite), rng)
        self.average = len(parents) - 1 if self.averaging and not is_elite[-1] else None
        if self.average:
            parents[-1], mates[-1] = order[0], -1
            children.hidden[-1], _, children.enabled[-1] = genomes.select(order[0])
            children.weights[-1] = alignment.average(order[0], self._shares(order))

        leaders, records, stalled = (part[counts > 0] for part in (leaders, records, stalled))
        joined = self._speciate(children, genomes.select(leaders))
        founded = max(int(joined.max()) + 1 - len(leaders), 0)
        names = np.append(self.species[leaders], self._next_species + np.arange(founded))
        self.mates, self.species = mates, names[joined]
        self._records = np.append(records, np.full(founded, -np.inf))[joined]
        self._stalled = np.append(stalled, np.zeros(founded, np.int64))[joined]
        self._next_species += founded
        self.threshold = _adjusted(self.threshold, len(np.unique(joined)), self.target_species)
        return self.layout.pack(children), parents

    def _shares(self, order: Indices) -> Floats:
        """How much each member counts in the next average."""
        is_kin = self.species == self.species[order[0]]
        fittest = order[is_kin[order]][: math.ceil(self.survivors * is_kin.sum())]
        shares = np.zeros(len(order))
        shares[fittest] = self.averaging / len(fittest)
        shares[-1] += (1 - self.averaging) * is_kin[-1]
        return shares

    def _pair(
        self, groups: list[Indices], counts: Indices, fitness: Fitness, rng: Generator
    ) -> tuple[Indices, Indices, NDArray[np.bool_]]:
        """Each child's fitter parent and its mate, and whether it is an elite."""
        ranked, sizes, total = np.concatenate(groups), np.array([*map(len, groups)]), len(fitness)
        start, size, count = np.repeat([sizes.cumsum() - sizes, sizes, counts], counts, axis=1)
        pool = np.maximum(np.ceil(self.survivors * size), 1).astype(np.intp)
        first, second = ranked[start + rng.integers(pool, size=(2, total))]
        strangers = rng.integers(total, size=total)
        second = np.where(rng.random(total) < OTHER_SPECIES_MATE, strangers, second)
        second = np.where(rng.random(total) < self.crossover, second, first)
        parents = np.where(fitness[second] > fitness[first], second, first)
        mates = np.where(first == second, -1, first + second - parents)

        sibling = np.arange(total) - np.repeat(counts.cumsum() - counts, counts)
        keeps_elites = (count >= SMALLEST_WITH_ELITE) | (fitness[ranked[start]] == fitness.max())
        is_elite = keeps_elites & (sibling < np.minimum(self.elites * count, size))
        parents[is_elite], mates[is_elite] = ranked[(start + sibling)[is_elite]], -1
        return parents, mates, is_elite

    def _mutate(self, children: Genomes, members: Indices, rng: Generator) -> None:
        def chosen(chance: float) -> Indices:
            return members[rng.random(len(members)) < chance]

        if len(members):
            children.weights[members] = vary_weights(children.weights[members], self.mutation, rng)
        disable_link(self.layout, children, chosen(self.disable_link), rng)
        splitters = chosen(self.add_node)
        self._next_node = add_node(self.layout, children, splitters, rng, self._next_node)
        add_link(self.layout, children, chosen(self.add_link), rng)

    def _speciate(self, children: Genomes, leaders: Genomes) -> Indices:
        """Each child joins the first leader that it is near, or else leads a new species."""
        size, old = len(children.hidden), len(leaders.hidden)
        pairs: Iterator[Any] = zip(children, leaders, strict=True)
        everyone = Genomes._make(map(np.concatenate, pairs))
        alignment, joined, number = Alignment(self.layout, everyone), np.full(size, -1), 0
        while (left := joined < 0).any():
            leader = size + number if number < old else int(left.argmax())
            joined[left & (alignment.distances(leader)[:size] < self.threshold)] = number
            if number >= old:  # whatever the threshold, or this loop might never end
                joined[leader] = number
            number += 1
        return joined


def _adjusted(threshold: float, species: int, target: int) -> float:
    """It moves a step for each doubling between the count and its target, and at least one."""
    doublings = np.log2(species / target)
    steps = np.sign(doublings) * max(abs(doublings), 1)
    return float(np.fmax(threshold * THRESHOLD_STEP**steps, LEAST_THRESHOLD))  # NaN recovers too


def _offspring(fitness: Fitness, groups: list[Indices], alive: NDArray[np.bool_]) -> Indices:
    """Children for each species, in proportion to its members' fitness, which they share.

    Fitness counts by the square of its rank, so that neither its zero nor its scale matters.
    """
    ranks = np.searchsorted(np.sort(fitness), fitness, side="right") / len(fitness)
    shares = np.array([(ranks[group] ** 2).mean() for group in groups]) * alive
    bounds = np.rint(shares.cumsum() / shares.sum() * (len(fitness) - 1)).astype(np.intp)
    counts: Indices = np.diff(bounds, prepend=0)
    counts[np.argmax([fitness[group[0]] for group in groups])] += 1  # the fittest is never lost
    return counts
