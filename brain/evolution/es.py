"""An evolution strategy with mirrored samples and rank-shaped fitness."""

import numpy as np
from numpy.typing import ArrayLike

from brain.errors import check_positive
from brain.evolution.strategy import Fitness, Genes, Indices, Strategy, ranking


class EvolutionStrategy(Strategy):
    """Moves one `mean` along the fitness gradient that a cloud of samples around it reveals.

    The first generation is `initial`, and its best member becomes the mean. Later ones are pairs
    `mean + noise` and `mean - noise`, then the mean itself if the size is odd. The mean moves by
    `learning_rate * sigma` times the gradient estimate.
    """

    _stored = ("mean",)

    def __init__(
        self,
        initial: ArrayLike,
        *,
        sigma: float = 0.15,
        learning_rate: float = 1.0,
        rng: int | np.random.Generator | None = None,
    ) -> None:
        super().__init__(initial, rng)
        self.sigma = check_positive("sigma", sigma)
        self.learning_rate = check_positive("learning_rate", learning_rate)
        self.mean: Genes = self._population[0].astype(np.float64)

    def _breed(
        self, population: Genes, fitness: Fitness, rng: np.random.Generator
    ) -> tuple[Genes, Indices]:
        if self.generation == 1:
            self.mean = population[ranking(fitness)[0]].astype(np.float64)
        else:
            # Not a matrix product: BLAS sums in an order that depends on its threads.
            step = (_utilities(fitness)[:, None] * (population - self.mean)).sum(axis=0)
            self.mean = self.mean + self.learning_rate * step
        pairs, odd = divmod(len(population), 2)
        noise = self.sigma * rng.standard_normal((pairs, len(self.mean)))
        offsets = np.concatenate([noise, -noise, np.zeros((odd, len(self.mean)))])
        return self.mean + offsets, np.full(len(population), -1)


def _utilities(fitness: Fitness) -> Fitness:
    """Log-rank weights for the better half, less their mean. Ties share theirs."""
    size = len(fitness)
    by_rank = np.maximum(0, np.log(size / 2 + 1) - np.log(np.arange(1, size + 1)))
    _, group, counts = np.unique(-fitness, return_inverse=True, return_counts=True)
    shared = np.add.reduceat(by_rank / by_rank.sum(), counts.cumsum() - counts) / counts
    utilities: Fitness = shared[group] - 1 / size
    return utilities
