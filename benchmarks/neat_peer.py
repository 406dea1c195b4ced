"""The way to a 99% brain with neat-python

The test is that of the part above, on its first nine seeds, with a cut-off of 30 s. neat-python has
our sensors, unscaled, and our Gymnasium environment without wrappers. Its time is mostly that of
the environment's Python calls, and says little about its method. Its 150 networks start fully
connected, use ReLU, and play one new course of up to 10,000 frames in each generation. The other
settings are those of its XOR example.
"""

import itertools
from pathlib import Path

import gymnasium
import neat
import numpy as np
from common import one_core
from peers import EXAM, EXAM_FRAMES, FRAMES, SEEDS, report


def with_neat(seed):
    kinds = (
        neat.DefaultGenome,
        neat.DefaultReproduction,
        neat.DefaultSpeciesSet,
        neat.DefaultStagnation,
    )
    config = neat.Config(*kinds, Path(__file__).with_name("neat.ini"))
    population, env = (
        neat.Population(config, seed=seed),
        gymnasium.make("game.env:Dino-v0").unwrapped,
    )

    def evaluate_policy(genomes, _):
        for _, genome in genomes:
            activate = neat.nn.FeedForwardNetwork.create(genome, config).activate
            (seen, _), genome.fitness, crashed = env.reset(seed=course), 0, False
            while not crashed and genome.fitness < FRAMES:
                outputs = activate(seen.tolist())
                seen, reward, crashed, _, _ = env.step(outputs.index(max(outputs)))
                genome.fitness += reward
        best[:] = [max((genome for _, genome in genomes), key=lambda genome: genome.fitness)]

    env.reset()
    yield None
    best = []
    for course in itertools.count(seed * 10**6):  # noqa: B007
        population.run(evaluate_policy, 1)
        network = neat.nn.FeedForwardNetwork.create(best[0], config)
        yield [neat_crashes(network)] if best[0].fitness == FRAMES else []


def neat_crashes(network):
    def crashes_on(seeds):
        env = gymnasium.make_vec("game.env:Dino-v0", len(seeds))
        seen, crashed = env.reset(seed=seeds.tolist())[0], np.zeros(len(seeds), bool)
        for _ in range(EXAM_FRAMES):
            values = dict.fromkeys(network.output_nodes, np.zeros(len(seeds)))
            values |= zip(network.input_nodes, seen.T.astype(float), strict=True)
            for node, _, _, bias, response, links in network.node_evals:
                total = sum(
                    (values[source] * weight for source, weight in links), np.zeros(len(seeds))
                )
                values[node] = np.maximum(bias + response * total, 0)
            seen, _, ended, _, _ = env.step(
                np.argmax([values[n] for n in network.output_nodes], axis=0)
            )
            crashed |= ended
            if crashed.sum() > len(EXAM) // 100:
                break
        return crashed.sum()

    return crashes_on


if __name__ == "__main__":
    with one_core():
        report("neat-python", with_neat, SEEDS[:9], cut_off=30)
