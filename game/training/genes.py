"""Genes: the numbers that a strategy breeds, and the weights that they stand for.

A raw input such as the speed hardly varies, and the clearance of a bird is small beside a distance.
So a brain is bred as if each input were centred and scaled, and that is folded into its weights
before it plays. No sensor changes its meaning, and the brain is an ordinary one. A checkpoint holds
genes, so a change to these scales needs a migration.
"""

import numpy as np

from brain.evolution.strategy import Genes
from game.engine.kernel import Weights
from game.training.settings import IN_PYTHON, Settings
from game.training.strategies import make_mutation

# For each input, where decisions are made and how much it varies there. Two are magnified. A brain
# that takes birds for cacti settles on jumping at the high ones, and one that hardly feels its
# altitude ducks for a bird while still in the air, and gets stuck.
_CENTRES_AND_SPREADS = {
    "distance": (0.45, 0.4),
    "width": (0.6, 1.0),
    "height": (0.8, 0.8),
    "clearance": (0.4, 0.1),
    "speed": (0.77, 0.31),
    "altitude": (0.0, 0.25),
    "time_to_contact": (0.35, 0.2),
    "next_distance": (0.9, 0.3),
    "next_width": (0.0, 0.6),
    "next_clearance": (0.4, 0.3),
    "next_arrival": (0.6, 0.15),
}
# The first of these that a brain has times its jumps, so it is magnified most, around the take-off.
# At a usual speed a second is one unit of either, so a delay moves that point by as much.
_TAKE_OFFS = {"arrival": (0.27, 0.07), "distance": (0.25, 0.09)}
_LEAST_SPREAD = 3  # times the noise, which would otherwise be magnified too


class Encoding:
    def __init__(self, settings: Settings) -> None:
        self._spec = spec = settings.spec
        self._is_scaled = settings.inputs == "scaled" and settings.strategy != IN_PYTHON
        known = dict(_CENTRES_AND_SPREADS)
        if timer := next((name for name in _TAKE_OFFS if name in spec.sensors), None):
            centre, spread = _TAKE_OFFS[timer]
            known[timer] = centre + settings.delay / 1000, spread
        self._is_timed_by_distance = self._is_scaled and timer == "distance"
        scales = [known.get(sensor, (0.0, 1.0)) for sensor in spec.sensors]
        self._centres, spreads = np.array(scales, np.float32).T
        self._spreads = np.maximum(spreads, _LEAST_SPREAD * settings.noise)

    def weights(self, genes: Genes) -> Weights:
        return self._folded(genes, self._centres, self._spreads)

    def genes(self, weights: Weights) -> Genes:
        """The inverse of `weights`, but for rounding."""
        return self._folded(weights, -self._centres / self._spreads, 1 / self._spreads)

    def first_population(
        self, settings: Settings, start: Weights | None, rng: np.random.Generator
    ) -> Genes:
        """Random members, or the start followed by mutated copies of it."""
        if start is None:
            genes = self._spec.random_weights(settings.population, settings.init, rng)
            return self._scattered(genes, rng) if self._is_timed_by_distance else genes
        first = self.genes(start)
        copies = np.tile(first, (settings.population - 1, 1))
        return np.vstack([first, self._spec.mutated(copies, make_mutation(settings), rng)])

    def _scattered(self, genes: Genes, rng: np.random.Generator) -> Genes:
        """Centre each newborn anywhere on the field, or in an easy game one is born finished."""
        column, units = self._spec.sensors.index("distance"), self._spec.input_weights(genes)
        shifts = (rng.random((len(genes), 1)) - self._centres[column]) / self._spreads[column]
        units[..., -1] -= units[..., column] * shifts
        return genes

    def _folded(self, rows: Genes, centres: Weights, spreads: Weights) -> Weights:
        folded = np.array(rows, np.float32)
        if self._is_scaled:
            units = self._spec.input_weights(folded)
            units[..., :-1] /= spreads
            units[..., -1] -= (units[..., :-1] * centres).sum(axis=-1)
        return folded
