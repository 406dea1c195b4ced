"""The way to a 99% brain

Seconds of training on one core until a generation's best brain survives 99% of 1,000 unseen courses
of 20,000 standard frames. That test, imports and compiling are not timed for anyone. A run is cut
off after 30 s. There are 15 seeds.

- **dinoevo** has its defaults. Its time includes validation, and drills on four kinds of screen.
- **evosax** has our network and the [JAX peer](../benchmarks/jax_peer.py) of our rules. In each
  generation its 200 brains play some of 1,000 courses of 10,000 frames, ready-made at no cost. The
  strategies, courses a generation and deviations shown were the best of 17 tried on other seeds.
- **neat-python** has our sensors and our Gymnasium environment, without wrappers. Its 150 networks
  start fully connected, use ReLU, and play one new course of 10,000 frames in each generation.
  The other settings are those of its XOR example.

Neither peer is given drills, which are part of our method.
"""

import itertools
import math
import statistics
import time
from functools import cache
from pathlib import Path

import gymnasium
import numpy as np
from common import one_core, row

import game
from game.arena.anatomy import DEFAULT_ANATOMY
from game.arena.brains import Brain
from game.training.settings import Settings
from game.training.trainer import Trainer
from game.world.courses import Courses, course_seeds

SEEDS, CUT_OFF = range(93_001, 93_016), 30
FRAMES, EXAM_FRAMES, EXAM = 10_000, 20_000, course_seeds(93_000, 1000)


def passes(crashes_on):
    """In batches, since most fail at once."""
    crashes = itertools.accumulate(map(crashes_on, np.split(EXAM, [32, 256])))
    return all(so_far <= len(EXAM) // 100 for so_far in crashes)


def our_crashes(weights):
    brain = Brain(DEFAULT_ANATOMY, np.asarray(weights, np.float32))
    return lambda seeds: brain.race(Courses.from_seeds(seeds), EXAM_FRAMES, 1)["crashed"].sum()


def seconds_to_pass(generations, cut_off=CUT_OFF):
    """`generations` yields a warm-up, then ways to count the crashes of each one's best."""
    next(generations)
    spent = 0
    while spent < cut_off:
        start = time.perf_counter()
        crashes_on = next(generations)
        spent += time.perf_counter() - start
        if crashes_on and passes(crashes_on):
            return spent
    return math.inf


def ours(seed):
    yield Trainer(Settings(seed=0), threads=1).step()
    trainer = Trainer(Settings(seed=seed), threads=1)
    while True:
        trainer.step()
        yield our_crashes(trainer.winner().weights)


@cache
def tracks():
    import jax
    import jax_peer

    champion = Brain.load(None)
    seeds = np.flatnonzero(game.evaluate(champion.weights, range(1010), FRAMES)[0] == FRAMES)
    return [jax.device_put(jax_peer.lay_out(champion, seed, FRAMES)) for seed in seeds[:1000]]


def with_evosax(seed, name, courses, deviation):
    import jax
    import jax_peer
    import optax
    from evosax import algorithms

    pool, first = tracks(), DEFAULT_ANATOMY.network().random_weights(200, seed).astype(np.float32)
    key, options = jax.random.key(seed), {"population_size": 200, "solution": first[0]}
    if name == "SimpleGA":
        strategy = algorithms.SimpleGA(**options, std_schedule=optax.constant_schedule(deviation))
        strategy.elite_ratio, params = 0.1, strategy.default_params
        state = strategy.init(key, first, np.zeros(200), params)
    else:
        strategy = getattr(algorithms, name)(**options)
        params = strategy.default_params.replace(std_init=deviation)
        state = strategy.init(key, first[0], params)
    rng = np.random.default_rng(seed)
    for generation in itertools.count(-2):
        key, asking, telling = jax.random.split(key, 3)
        population, asked = strategy.ask(asking, state, params)
        weights = np.asarray(population, np.float32)
        layers = jax_peer.arrange(weights, 200)
        frames = np.mean(
            [jax_peer.evaluate(layers, pool[n]) for n in rng.integers(len(pool), size=courses)],
            axis=0,
        )
        state = jax.block_until_ready(strategy.tell(telling, population, -frames, asked, params)[0])
        if generation >= -1:  # the first two compile, and their progress is a gift
            best = our_crashes(weights[frames.argmax()])
            yield best if frames.max() == FRAMES else None


def with_neat(seed):
    import neat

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

    def judge(genomes, _):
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
        population.run(judge, 1)
        network = neat.nn.FeedForwardNetwork.create(best[0], config)
        yield neat_crashes(network) if best[0].fitness == FRAMES else None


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


def report(name, learner, baseline=None):
    times = [seconds_to_pass(learner(seed)) for seed in SEEDS]
    median, reached = statistics.median(times), sum(map(math.isfinite, times))
    result = f"median {median:.2f} s" if median < math.inf else f"median over {CUT_OFF} s"
    if baseline:
        result += f", {'over ' * (median == math.inf)}{min(median, CUT_OFF) / baseline:.1f}x ours"
    row(name, f"{result}; {reached} of {len(times)} got there")
    return median


if __name__ == "__main__":
    with one_core():
        baseline = report("dinoevo", ours)
        for choice in (("SimpleGA", 1, 0.5), ("SNES", 1, 0.3)):
            name = "evosax `{}`, {} course, deviation {}".format(*choice)
            report(name, lambda seed, choice=choice: with_evosax(seed, *choice), baseline)
        report("neat-python", with_neat, baseline)
