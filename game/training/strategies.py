"""From settings to one of `brain`'s strategies."""

import numpy as np

from brain import evolution
from brain.evolution.strategy import Genes
from game.training.settings import Settings

_SELECTIONS: dict[str, evolution.Selection] = {
    "truncation": evolution.Truncation(0.15),
    "top-two": evolution.TopTwo(),
    "tournament": evolution.Tournament(),
    "proportional": evolution.Proportional(),
}
# Few parents while some dinos stand out, so that a new skill spreads at once.
_BOLD_SELECTIONS = _SELECTIONS | {"truncation": evolution.Truncation(0.15, within=0.1)}


def make_strategy(
    settings: Settings, initial: Genes, seed: int, is_bold: bool = False
) -> evolution.Strategy:
    if settings.strategy == "neat":
        return evolution.Neat(
            settings.graph_spec.layout,
            initial,
            mutation=make_mutation(settings),
            add_link=0.25,
            add_node=0.07,
            disable_link=0.3,  # often enough to keep brains small and readable
            target_species=3,
            elites=settings.elites,
            averaging=settings.averaging,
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
        selection=(_BOLD_SELECTIONS if is_bold else _SELECTIONS)[settings.selection],
        crossover=crossovers[settings.crossover],
        mutation=make_mutation(settings),
        elites=min(int(np.ceil(round(settings.elites * len(initial), 6))), len(initial) - 1),
        averaging=settings.averaging,
        rng=seed,
    )


def make_mutation(settings: Settings) -> evolution.Mutation:
    if settings.mutation == "uniform":
        return evolution.Uniform(settings.sigma, settings.rate)
    return evolution.Gaussian(settings.sigma, settings.rate, settings.spread)
