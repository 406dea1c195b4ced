"""Mutations of graphs, made in place. Those of shape change one genome, if there is room."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from brain.errors import InputError, check_finite
from brain.evolution.mutation import Mutation
from brain.graph_layout import MAX_NODE_ID, Genomes, GraphLayout, Rows

MAX_WEIGHT = 100.0
NEW_WEIGHT = 0.5  # the deviation of a new link's weight
NEW_BIAS = 0.1  # and of a new node's bias


class NodeIds:
    """Ids for one generation's new nodes. All who split the same link get the same one."""

    def __init__(self, first: int) -> None:
        self.next = first
        self._given: dict[tuple[int, int], int] = {}

    def between(self, source: int, target: int) -> int:
        if (source, target) not in self._given:
            self._given[source, target] = self.next
            self.next += 1
        return self._given[source, target]


def vary_weights(weights: Rows, mutation: Mutation, rng: Generator) -> Rows:
    """Of many genomes. The mutation sees only the places at which one of them has a gene."""
    places = weights.any(axis=0)
    genes = np.ascontiguousarray(weights[:, places])
    varied = check_finite("what the mutation returns", mutation(genes.copy(), rng), np.float32)
    if varied.shape != genes.shape:
        raise InputError(f"the mutation must return shape {genes.shape}, not {varied.shape}")
    weights[:, places] = varied.clip(-MAX_WEIGHT, MAX_WEIGHT) * (genes != 0)
    return weights


def add_link(layout: GraphLayout, genome: Genomes, rng: Generator) -> None:
    """Join two nodes that are not joined. A disabled link comes back with its weight."""
    free = layout.open_places(int(np.count_nonzero(genome.hidden))) & ~genome.enabled
    if place := _any_of(free, rng):
        genome.weights[place] = genome.weights[place] or rng.normal(0, NEW_WEIGHT)
        genome.enabled[place] = True


def disable_link(layout: GraphLayout, genome: Genomes, rng: Generator) -> None:
    if place := _any_link(layout, genome, rng):
        genome.enabled[place] = False


def add_node(layout: GraphLayout, genome: Genomes, rng: Generator, new_ids: NodeIds) -> None:
    """Split a link: it is disabled, and a new node passes its signal on with its weight."""
    hidden, weights, enabled = genome
    count, first = int(np.count_nonzero(hidden)), layout.first_hidden
    place = _any_link(layout, genome, rng)
    if not place or count == layout.max_hidden or new_ids.next > MAX_NODE_ID:
        return
    target, source = place
    ids = layout.ids(hidden)
    hidden[count] = new_ids.between(ids[source], ids[first + target])
    enabled[place] = False
    bias = rng.normal(0, NEW_BIAS)
    for new, weight in (
        ((count, source), 1.0),
        ((count, layout.inputs), bias),
        ((target, first + count), weights[place]),
    ):
        weights[new], enabled[new] = weight, True

    # It runs before the target, and after the source unless the link was a loop.
    earliest = 0 if layout.loops[place] else max(source - first + 1, 0)
    position = int(rng.integers(earliest, min(target, count) + 1))
    order = [*range(position), count, *range(position, count)]
    hidden[: count + 1] = hidden[order]
    for matrix in (weights, enabled):
        matrix[: count + 1] = matrix[order]
        matrix[:, first : first + count + 1] = matrix[:, first:][:, order]


def _any_link(layout: GraphLayout, genome: Genomes, rng: Generator) -> tuple[int, int] | None:
    links = genome.enabled.copy()
    links[:, layout.inputs] = False  # the biases
    return _any_of(links, rng)


def _any_of(places: NDArray[np.bool_], rng: Generator) -> tuple[int, int] | None:
    (found,) = places.ravel().nonzero()
    if not len(found):
        return None
    return divmod(int(found[rng.integers(len(found))]), len(places[0]))
