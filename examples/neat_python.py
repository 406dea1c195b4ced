"""The `neat-python` package learns the game, and is judged as our own brains are."""

from pathlib import Path

import neat
import numpy as np

import game

FRAMES, COURSES, GENERATIONS = 1500, 4, 10

parts = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
config = neat.Config(*parts, Path(__file__).with_suffix(".ini"))
# With NumPy's ReLU, one call of a network decides for all the courses at once.
config.genome_config.add_activation("relu", lambda x: np.maximum(x, 0))


def policy_of(genome):
    """A function from a batch of inputs to three outputs a row, of which the largest wins."""
    network = neat.nn.FeedForwardNetwork.create(genome, config)

    def policy(inputs):
        outputs = np.empty((len(inputs), 3))
        outputs[:, 0], outputs[:, 1], outputs[:, 2] = network.activate(inputs.T)
        return outputs

    return policy


def set_fitness(genomes, _):
    seeds = COURSES * population.generation + np.arange(COURSES)
    frames = game.evaluate([policy_of(genome) for _, genome in genomes], seeds, FRAMES)
    for (_, genome), mean in zip(genomes, frames.mean(axis=1), strict=True):
        genome.fitness = float(mean)


population = neat.Population(config, seed=1)
best = policy_of(population.run(set_fitness, GENERATIONS))
report = game.report(best, courses=200, frames=FRAMES)
print(f"neat-python survives {report['survival']:.0%} of unseen courses of {FRAMES} frames")
