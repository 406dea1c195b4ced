"""From settings to one of `brain`'s strategies."""

import numpy as np

from brain import evolution
from brain.evolution.growth import vary_weights
from brain.evolution.strategy import Genes
from brain.network import Network
from game.policies.graph import GraphSpec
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
    spec = settings.spec
    if start is None:
        if isinstance(spec, GraphSpec):
            return spec.layout.minimal(settings.population, rng)
        network = Network(settings.mlp_spec.sizes, init=settings.init, rng=0)
        return network.random_weights(settings.population, rng).astype(np.float32)
    adopted = spec.adopt(start, rng)
    copies = np.tile(adopted, (settings.population - 1, 1))
    if not isinstance(spec, GraphSpec):
        return np.vstack([adopted, _mutation(settings)(copies, rng)])
    genomes = spec.layout.unpack(copies)
    vary_weights(genomes.weights, _mutation(settings), rng)
    return np.vstack([adopted, spec.layout.pack(genomes)])


def make_strategy(settings: Settings, initial: Genes, seed: int) -> evolution.Strategy:
    if isinstance(spec := settings.spec, GraphSpec):
        return evolution.Neat(
            spec.layout,
            initial,
            mutation=_mutation(settings),
            disable_link=0.3,  # as likely as a new link, so that brains stay small enough to read
            target_species=6,
            elites=settings.elites,
            rng=seed,
        )
    if settings.strategy == "es":
        return evolution.EvolutionStrategy(initial, sigma=settings.sigma, rng=seed)
    if settings.strategy == "hall-of-fame":
        return evolution.HallOfFame(initial, sigma=settings.sigma, rate=settings.rate, rng=seed)
    crossovers: dict[str, evolution.Crossover | None] = {
        "none": None,
        "layer-swap": evolution.LayerSwap(settings.mlp_spec.sizes),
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
