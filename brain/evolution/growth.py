"""Mutations of graphs, made in place. Those of shape skip the `members` that have no room."""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from brain.errors import InputError, check_finite
from brain.evolution.alignment import innovation
from brain.evolution.mutation import Mutation
from brain.evolution.strategy import Indices
from brain.graph_layout import MAX_NODE_ID, Genomes, GraphLayout, Rows

Places: TypeAlias = tuple[Indices, Indices, Indices]  # members, targets and sources

MAX_WEIGHT = 100.0
NEW_WEIGHT = 0.5  # the deviation of a new link's weight
NEW_BIAS = 0.1  # and of a new node's bias


def vary_weights(weights: Rows, mutation: Mutation, rng: Generator) -> Rows:
    """Of many genomes. The mutation sees only the places at which one of them has a gene."""
    places = weights.any(axis=0)
    genes = np.ascontiguousarray(weights[:, places])
    varied = check_finite("what the mutation returns", mutation(genes.copy(), rng), np.float32)
    if varied.shape != genes.shape:
        raise InputError(f"the mutation must return shape {genes.shape}, not {varied.shape}")
    weights[:, places] = varied.clip(-MAX_WEIGHT, MAX_WEIGHT) * (genes != 0)
    return weights


def add_link(layout: GraphLayout, genomes: Genomes, members: Indices, rng: Generator) -> None:
    """Join two nodes that are not joined. A disabled link comes back with its weight."""
    hidden, weights, enabled = genomes
    free = layout.open_places(np.count_nonzero(hidden[members], axis=1)) & ~enabled[members]
    places = _one_each(members, free, rng)
    old = weights[places]
    weights[places] = np.where(old != 0, old, rng.normal(0, NEW_WEIGHT, len(old)))
    enabled[places] = True


def disable_link(layout: GraphLayout, genomes: Genomes, members: Indices, rng: Generator) -> None:
    genomes.enabled[_one_link_each(layout, genomes, members, rng)] = False


def add_node(
    layout: GraphLayout, genomes: Genomes, members: Indices, rng: Generator, next_id: int
) -> int:
    """Split a link: it is disabled, and a new node passes its signal on with its weight.

    All who split the same link get the same node. Returns the next id that is still free.
    """
    (hidden, weights, enabled), first = genomes, layout.first_hidden
    members = members[~hidden[members].all(axis=1)][: MAX_NODE_ID + 1 - next_id]
    members, target, source = split = _one_link_each(layout, genomes, members, rng)
    ids, new = layout.ids(hidden), np.count_nonzero(hidden[members], axis=1)
    links = innovation(ids[members, source], ids[members, first + target])
    distinct, numbers = np.unique(links, return_inverse=True)
    hidden[members, new], enabled[split] = next_id + numbers, False
    for places, weight in (
        ((members, new, source), np.ones(len(members))),
        ((members, new, layout.inputs), rng.normal(0, NEW_BIAS, len(members))),
        ((members, target, first + new), weights[split]),
    ):
        weights[places], enabled[places] = weight, True

    # It runs before the target, and after the source unless the link was a loop.
    earliest = np.where(layout.loops[target, source], 0, np.maximum(source - first + 1, 0))
    positions = rng.integers(earliest, np.minimum(target, new) + 1)
    for member, last, position in zip(members, new, positions, strict=True):
        if position < last:
            order = [last, *range(position, last)]
            for nodes in (
                hidden[member],
                *_by_node(weights[member], first),
                *_by_node(enabled[member], first),
            ):
                nodes[position : last + 1] = nodes[order]
    return next_id + len(distinct)


def _by_node(matrix: NDArray[Any], first_hidden: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Views of the links into each hidden node, and of those out of it."""
    return matrix, matrix.T[first_hidden:]


def _one_link_each(
    layout: GraphLayout, genomes: Genomes, members: Indices, rng: Generator
) -> Places:
    links = genomes.enabled[members]
    links[..., layout.inputs] = False  # the biases
    return _one_each(members, links, rng)


def _one_each(members: Indices, allowed: NDArray[np.bool_], rng: Generator) -> Places:
    """A random one of each member's allowed places, for those who have any."""
    found = np.flatnonzero(allowed)
    bounds = found.searchsorted(np.arange(len(members) + 1) * math.prod(allowed.shape[1:]))
    has_any = bounds[:-1] < bounds[1:]
    chosen = found[rng.integers(bounds[:-1][has_any], bounds[1:][has_any])]
    _, targets, sources = np.unravel_index(chosen, allowed.shape)
    return members[has_any], targets, sources
