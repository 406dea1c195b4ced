"""A crossover of your own is a function. This one blends the parents, and evolves a dino."""

import numpy as np

import brain
import game
from brain.evolution import GeneticAlgorithm


def blend(a: np.ndarray, b: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Row i of `a` and of `b` are the parents of child i."""
    share = rng.uniform(-0.25, 1.25, (len(a), 1))
    return share * a + (1 - share) * b


net = brain.Network([6, 8, 8, 3], rng=0)
algorithm = GeneticAlgorithm(net.random_weights(200), crossover=blend, rng=0)
for generation in range(30):
    seeds = range(8 * generation, 8 * generation + 8)
    algorithm.tell(game.evaluate(algorithm.ask(), seeds, frames=5000).mean(axis=1))

print(f"the best brain survived {algorithm.best_fitness:.0f} frames a course")
net.set_weights(algorithm.best).save("blended.json")  # try: dino replay blended.json
