"""From settings to one of `brain`'s strategies."""

import numpy as np

from brain import evolution
from brain.evolution.strategy import Genes
from game.training.settings import Settings

_SELECTIONS: dict[str, evolution.Selection] = {
    # Few parents while some dinos stand out, and many once the best are much alike.
    "truncation": evolution.Truncation(0.2, within=0.08),
    "top-two": evolution.TopTwo(),
    "tournament": evolution.Tournament(),
    "proportional": evolution.Proportional(),
}


def make_strategy(settings: Settings, initial: Genes, seed: int) -> evolution.Strategy:
    if settings.strategy == "neat":
        return evolution.Neat(
            settings.graph_spec.layout,
            initial,
            mutation=make_mutation(settings),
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
        mutation=make_mutation(settings),
        elites=min(int(np.ceil(round(settings.elites * len(initial), 6))), len(initial) - 1),
        rng=seed,
    )


def make_mutation(settings: Settings) -> evolution.Mutation:
    if settings.mutation == "uniform":
        return evolution.Uniform(settings.sigma, settings.rate)
    return evolution.Gaussian(settings.sigma, settings.rate, settings.spread)
