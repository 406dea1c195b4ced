"""The way to a 99% brain

Seconds of training on one core until a brain survives 99% of 1,000 unseen courses of 20,000
standard frames. After each generation that test is put to its fittest brain and, if it has one, to
its average or centre. The test, imports and compiling are not timed for anyone. A run is cut off
after 1 s. There are 31 seeds.

- **dinoevo** has its defaults, so it trains for every screen from 30 to 147 Hz, where the peer
  trains only for the standard frames of the test. Its time includes drills, practice and
  validation.
- **evosax** has our network and the [JAX peer](../benchmarks/jax_peer.py) of our rules. In each
  generation its 200 brains play one of 1,000 courses of 10,000 frames, ready-made at no cost. Like
  us it saves the work of the dead: every 50 frames it stops if none is alive, and moves the living
  to smaller arrays if they fit. A whole generation is one compiled call. It runs once on the
  sensors as they are, and once with [our scaling of them](how-it-learns.md#why-scaled-inputs),
  which holds knowledge of the game, and our first population. `python benchmarks/peers.py tune`
  chose each deviation from four, on other seeds.
"""

import itertools
import math
import statistics
import sys
import time
from functools import cache, partial

import numpy as np
from common import one_core, row

import game
from game.policies.mlp import Brain, MlpSpec
from game.training.genes import Encoding
from game.training.settings import Settings
from game.training.trainer import Trainer
from game.world.courses import Courses, course_seeds

SEEDS, CUT_OFF, POPULATION = range(83_001, 83_032), 1, 200
FRAMES, EXAM_FRAMES, EXAM = 10_000, 20_000, course_seeds(93_000, 1000)
DEVIATIONS = {
    "raw": {"SimpleGA": 0.8, "SNES": 0.5},
    "scaled": {"SimpleGA": 0.5, "SNES": 0.8},
}
TUNING_SEEDS, TUNING_CUT_OFF, TRIED = range(11), 0.5, (0.15, 0.3, 0.5, 0.8)


def passes(crashes_on):
    """In batches, since most fail at once."""
    crashes = itertools.accumulate(map(crashes_on, np.split(EXAM, [32, 256])))
    return all(so_far <= len(EXAM) // 100 for so_far in crashes)


def our_crashes(weights):
    brain = Brain.of(MlpSpec(), np.asarray(weights, np.float32))
    return lambda seeds: brain.run(Courses.from_seeds(seeds), EXAM_FRAMES, 1)["crashed"].sum()


def seconds_to_pass(generations, cut_off=CUT_OFF):
    """`generations` yields a warm-up, then ways to count the crashes of each one's best brains."""
    next(generations)
    spent = 0
    while spent < cut_off:
        start = time.perf_counter()
        brains = next(generations)
        spent += time.perf_counter() - start
        if any(map(passes, brains)):
            return spent
    return math.inf


def ours(seed):
    yield Trainer(Settings(seed=0), threads=1).step()
    trainer = Trainer(Settings(seed=seed), threads=1)
    while True:
        report = trainer.step()
        members = {int(report.fitness.argmax()), report.average} - {None}
        yield [our_crashes(report.weights[member]) for member in members]


@cache
def tracks():
    import jax
    import jax_peer

    champion = Brain.load(None)
    seeds = np.flatnonzero(game.evaluate(champion.weights, range(1010), FRAMES)[0] == FRAMES)
    pool = [jax.device_put(jax_peer.lay_out(champion, seed, FRAMES)) for seed in seeds[:1000]]
    noise = np.random.default_rng(0).normal(0, 0.1, (POPULATION, len(champion.weights)))
    weights = (champion.weights + noise).astype(np.float32)  # a few finish, and most crash
    expected = game.evaluate(weights, seeds[:1], FRAMES)[:, 0]
    agreed = np.mean(jax_peer.play_the_living(weights, pool[0]) == expected)
    assert agreed >= 0.99, "the peer must play the same game"
    return pool


@cache
def evosax_strategy(inputs, name, deviation):
    """How to start, and how to play a generation. Every seed shares what they compile."""
    import jax
    import jax_peer
    import optax
    from evosax import algorithms

    solution = np.zeros(MlpSpec().parameter_count, np.float32)
    options = {"population_size": POPULATION, "solution": solution}
    if name == "SimpleGA":
        strategy = algorithms.SimpleGA(**options, std_schedule=optax.constant_schedule(deviation))
        strategy.elite_ratio, params = 0.1, strategy.default_params
    else:
        strategy = getattr(algorithms, name)(**options)
        params = strategy.default_params.replace(std_init=deviation)

    scaling = Encoding(Settings()).weights(np.eye(len(solution), dtype=np.float32))

    def weights_of(genes):
        genes = genes.astype(np.float32)
        return genes @ scaling if inputs == "scaled" else genes

    def start(key, first):
        if name == "SimpleGA":
            return strategy.init(key, first, np.zeros(POPULATION), params)
        return strategy.init(key, first[0], params)

    @jax.jit
    def play(key, state, track):
        key, asking, telling = jax.random.split(key, 3)
        population, state = strategy.ask(asking, state, params)
        weights = weights_of(population)
        frames = jax_peer.play_the_living(weights, track)
        state, _ = strategy.tell(telling, population, -frames.astype(float), state, params)
        centre = [weights_of(state.mean)] if hasattr(state, "mean") else []
        return key, state, [weights[frames.argmax()], *centre]

    return start, play


def with_evosax(peer, seed):
    import jax

    pool, (start, play) = tracks(), evosax_strategy(*peer)
    key, rng, settings = jax.random.key(seed), np.random.default_rng(seed), Settings(inputs=peer[0])
    first = Encoding(settings).first_population(settings, None, rng).astype(np.float32)
    warm = key, start(key, first)
    for _ in range(2):  # either may compile
        warm = play(*warm, pool[0])[:2]
    state = start(key, first)
    yield jax.block_until_ready((warm, state))
    while True:
        key, state, best = jax.block_until_ready(play(key, state, pool[rng.integers(len(pool))]))
        yield map(our_crashes, best)


def report(name, learner, seeds=SEEDS, cut_off=CUT_OFF):
    times = [seconds_to_pass(learner(seed), cut_off) for seed in seeds]
    median, reached = statistics.median(times), sum(map(math.isfinite, times))
    result = f"median {median:.3f} s" if median < math.inf else f"median over {cut_off} s"
    row(name, f"{result}; {reached} of {len(times)} got there")
    return median


def report_evosax(inputs, name, deviation, *limits):
    learner = partial(with_evosax, (inputs, name, deviation))
    return report(f"evosax `{name}`, {inputs} inputs, deviation {deviation}", learner, *limits)


def tune():
    for inputs, strategies in DEVIATIONS.items():
        for name, deviation in itertools.product(strategies, TRIED):
            report_evosax(inputs, name, deviation, TUNING_SEEDS, TUNING_CUT_OFF)


def compare():
    seconds = report("dinoevo", ours)
    for inputs, strategies in DEVIATIONS.items():
        ratio = min(report_evosax(inputs, *each) for each in strategies.items()) / seconds
        row(f"How much sooner than evosax with {inputs} inputs", f"{ratio:.1f}x", "3x", ratio >= 3)


if __name__ == "__main__":
    with one_core():
        tune() if sys.argv[1:] == ["tune"] else compare()
