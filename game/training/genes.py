"""Genes: the numbers that a strategy breeds, and the weights that they stand for.

A raw input such as the speed hardly varies, and the clearance of a bird is small beside a distance.
So a multilayer perceptron is bred as if each input were centred and scaled, and that is folded into
its first layer before it plays. No sensor changes its meaning, and the brain is an ordinary one.
"""

import numpy as np

from brain.evolution.growth import vary_weights
from brain.evolution.strategy import Genes
from brain.network import Network
from game.engine.kernel import Weights
from game.policies.interface import Policy
from game.training.settings import IN_PYTHON, Settings
from game.training.strategies import make_mutation

# For each input, where decisions are made and how much it varies there. The clearance is magnified,
# since a first generation that takes birds for cacti settles on jumping at the high ones.
_CENTRES_AND_SPREADS = {
    "distance": (0.45, 1 / 6),
    "width": (0.6, 0.53),
    "height": (0.8, 0.4),
    "clearance": (0.0, 0.12),
    "speed": (0.77, 0.31),
    "altitude": (0.0, 0.8),
    "time_to_contact": (0.35, 0.2),
    "next_distance": (0.9, 0.3),
    "next_width": (0.0, 0.6),
    "next_clearance": (0.0, 0.5),
}
_LEAST_SPREAD = 3  # times the noise, which would otherwise be magnified too


class Encoding:
    """With a `start`, scaled genes are differences from it, so zeros play exactly as it does."""

    def __init__(self, settings: Settings, start: Policy | None, rng: np.random.Generator) -> None:
        spec = settings.spec
        self._start = None if start is None else spec.adopt(start, rng)
        self._is_scaled = settings.inputs == "scaled" and settings.strategy not in (
            "neat",
            IN_PYTHON,
        )
        scales = [_CENTRES_AND_SPREADS.get(sensor, (0.0, 1.0)) for sensor in spec.sensors]
        self._centres, spreads = np.array(scales, np.float32).T
        self._spreads = np.maximum(spreads, _LEAST_SPREAD * settings.noise)
        self._first_layer = settings.mlp_spec.sizes[1], len(spec.sensors) + 1

    def weights(self, genes: Genes) -> Weights:
        if not self._is_scaled:
            return genes
        weights: Weights = np.array(genes, np.float32)
        units, stride = self._first_layer
        layer = weights[..., : units * stride].reshape(*genes.shape[:-1], units, stride)
        layer[..., :-1] /= self._spreads
        layer[..., -1] -= (layer[..., :-1] * self._centres).sum(axis=-1)
        return weights if self._start is None else self._start + weights

    def first_population(self, settings: Settings, rng: np.random.Generator) -> Genes:
        """Random members, or the start itself followed by mutated copies of it."""
        is_neat, count = settings.strategy == "neat", settings.population
        if self._start is None:
            if is_neat:
                return settings.graph_spec.layout.minimal(count, rng)
            network = Network(settings.mlp_spec.sizes, init=settings.init, rng=0)
            return network.random_weights(count, rng).astype(np.float32)
        first = np.zeros_like(self._start) if self._is_scaled else self._start
        copies, mutation = np.tile(first, (count - 1, 1)), make_mutation(settings)
        if not is_neat:
            return np.vstack([first, mutation(copies, rng)])
        layout = settings.graph_spec.layout
        genomes = layout.unpack(copies)
        vary_weights(genomes.weights, mutation, rng)
        return np.vstack([first, layout.pack(genomes)])
