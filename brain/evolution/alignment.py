"""Lining up the genes of different graphs by innovation number, to compare and to cross them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from brain.evolution.strategy import Indices
from brain.graph_layout import BIAS, Floats, Genomes, GraphLayout, Rows

WEIGHT_IMPORTANCE = 0.4  # in a distance, beside 1 for each gene that only one graph has


def innovation(source: NDArray[np.int64], target: NDArray[np.int64]) -> NDArray[np.int64]:
    """A link's innovation number, from the ids of its ends.

    It is Szudzik's pairing: no two links share one, and links of newer nodes have higher ones. So a
    link has the same number whenever it arises, and no list of past innovations is needed.
    """
    a, b = source - BIAS, target - BIAS
    return np.where(a < b, b * b + a, a * a + a + b)


class Alignment:
    """Every gene of some graphs, in one list. A node's bias is a gene like any link."""

    def __init__(self, layout: GraphLayout, genomes: Genomes) -> None:
        self._genomes = genomes
        self._places = np.flatnonzero(genomes.weights != 0)
        self._weights = genomes.weights.ravel()[self._places]
        ids, (_, targets, sources) = layout.ids(genomes.hidden), genomes.weights.shape
        rows = self._places // sources
        self._owners, ids_of_targets = rows // targets, ids[:, layout.first_hidden :].ravel()
        numbers = innovation(ids[self._owners, self._places - rows * sources], ids_of_targets[rows])
        known, self._innovations = np.unique(numbers, return_inverse=True)
        self._known = len(known)
        self._sizes = np.bincount(self._owners, minlength=len(ids))
        self._starts = self._sizes.cumsum() - self._sizes

    def distances(self, member: int) -> Floats:
        """From each graph to one: the unmatched genes, and the mean difference of the matched."""
        own = slice(self._starts[member], self._starts[member] + self._sizes[member])
        lookup = np.zeros(self._known, np.float32)
        lookup[self._innovations[own]] = self._weights[own]
        theirs = lookup[self._innovations]
        matched = theirs != 0
        matches, differences = map(
            self._totals, (matched, np.abs(self._weights - theirs) * matched)
        )
        unmatched = self._sizes + self._sizes[member] - 2 * matches
        distances: Floats = unmatched + WEIGHT_IMPORTANCE * differences / np.maximum(matches, 1)
        return distances

    def _totals(self, values: NDArray[Any]) -> Floats:
        """The sum over each graph's genes."""
        totals, has_genes = np.zeros(len(self._sizes)), self._sizes > 0
        totals[has_genes] = np.add.reduceat(values, self._starts[has_genes], dtype=np.float32)
        return totals

    def average(self, member: int, shares: Floats) -> Rows:
        """One graph's matrix, in which each weight is the mean of the graphs that have that gene.

        `shares` says how much each graph counts, and must be above 0 for `member`.
        """
        own = slice(self._starts[member], self._starts[member] + self._sizes[member])
        genes, counts = self._innovations[own], shares[self._owners]
        totals = np.bincount(self._innovations, counts)
        sums = np.bincount(self._innovations, counts * self._weights)
        matrix = np.zeros(self._genomes.weights.shape[1:], np.float32)
        matrix.flat[self._places[own] % matrix.size] = sums[genes] / totals[genes]
        return matrix

    def cross(self, fitter: Indices, mates: Indices, rng: np.random.Generator) -> Genomes:
        """Children with the genes of the `fitter` parents. Where the mate has a gene too, its
        weight comes from either. A mate of -1 leaves a copy."""
        children = self._genomes.select(fitter)
        sizes = self._sizes[fitter]
        child = np.repeat(np.arange(len(fitter)), sizes)
        gene = np.arange(len(child)) + (self._starts[fitter] - (sizes.cumsum() - sizes))[child]
        offered = (mates[child] >= 0) & (rng.random(len(child)) < 0.5)
        child, gene = child[offered], gene[offered]

        keys = self._owners * self._known + self._innovations
        wanted, order = mates[child] * self._known + self._innovations[gene], keys.argsort()
        found = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
        matched = keys[found] == wanted
        weights = children.weights.reshape(len(fitter), -1, copy=False)
        places = self._places[gene[matched]] % weights.shape[1]
        weights[child[matched], places] = self._weights[found[matched]]
        return children
