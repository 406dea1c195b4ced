"""From settings to one of `brain`'s strategies."""

import numpy as np

from brain import evolution
from brain.evolution.strategy import Genes
from brain.network import Network
from game.policies.interface import Policy
from game.training.settings import Settings

_SELECTIONS: dict[str, evolution.Selection] = {
    "truncation": evolution.Truncation(),
    "top-two": evolution.TopTwo(),
    "tournament": evolution.Tournament(),
    "proportional": evolution.Proportional(),
}


def first_population(settings: Settings, start: Policy | None, rng: np.random.Generator) -> Genes:
    """Random brains, or `start` itself followed by mutated copies of it."""
    if start is None:
        network = Network(settings.spec.sizes, init=settings.init, rng=0)
        return network.random_weights(settings.population, rng).astype(np.float32)
    adopted = settings.spec.adopt(start, rng)
    copies = _mutation(settings)(np.tile(adopted, (settings.population - 1, 1)), rng)
    return np.vstack([adopted, copies])


def make_strategy(settings: Settings, initial: Genes, seed: int) -> evolution.Strategy:
    if settings.strategy == "es":
        return evolution.EvolutionStrategy(initial, sigma=settings.sigma, rng=seed)
    if settings.strategy == "hall-of-fame":
        return evolution.HallOfFame(initial, sigma=settings.sigma, rate=settings.rate, rng=seed)
    crossovers: dict[str, evolution.Crossover | None] = {
        "none": None,
        "layer-swap": evolution.LayerSwap(settings.spec.sizes),
        "per-parameter": evolution.PerParameter(),
    }
    return evolution.GeneticAlgorithm(
        initial,
        selection=_SELECTIONS[settings.selection],
        crossover=crossovers[settings.crossover],
        mutation=_mutation(settings),
        elites=min(int(np.ceil(round(settings.elites * len(initial), 6))), len(initial) - 1),
        rng=seed,
    )


def _mutation(settings: Settings) -> evolution.Mutation:
    if settings.mutation == "uniform":
        return evolution.Uniform(settings.sigma, settings.rate)
    return evolution.Gaussian(settings.sigma, settings.rate, settings.spread)
