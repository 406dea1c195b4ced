"""The way to a 99% brain

Seconds of training on one core until a brain survives 99% of 1,000 unseen courses of 20,000
standard frames. After each generation that test is put to its fittest brain and, if it has one, to
its average or centre. The test, imports and compiling are not timed for anyone. A run is cut off
after 30 s. There are 15 seeds.

- **dinoevo** has its defaults, so it trains for every screen from 30 to 147 Hz, where the peer
  trains only for the standard frames of the test. Its time includes drills, practice and
  validation.
- **evosax** has our network and the [JAX peer](../benchmarks/jax_peer.py) of our rules. In each
  generation its 200 brains play one of 1,000 courses of 10,000 frames, ready-made at no cost. Like
  us it saves the work of the dead: every 50 frames it stops if none is alive, and moves the living
  to smaller arrays if they fit. A whole generation is one compiled call. Its deviations were the
  best of 17 settings on other seeds. `python benchmarks/peers.py tune` repeats such a search.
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
from game.training.settings import Settings
from game.training.trainer import Trainer
from game.world.courses import Courses, course_seeds

SEEDS, CUT_OFF, POPULATION = range(93_001, 93_016), 30, 200
FRAMES, EXAM_FRAMES, EXAM = 10_000, 20_000, course_seeds(93_000, 1000)
DEVIATIONS = {"SimpleGA": 0.5, "SNES": 0.3}
TUNING_SEEDS, TUNING_CUT_OFF, TRIED = range(7), 1, (0.15, 0.3, 0.5, 0.8)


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
def evosax_strategy(name, deviation):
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

    def start(key, first):
        if name == "SimpleGA":
            return strategy.init(key, first, np.zeros(POPULATION), params)
        return strategy.init(key, first[0], params)

    @jax.jit
    def play(key, state, track):
        key, asking, telling = jax.random.split(key, 3)
        population, state = strategy.ask(asking, state, params)
        weights = population.astype(np.float32)
        frames = jax_peer.play_the_living(weights, track)
        state, _ = strategy.tell(telling, population, -frames.astype(float), state, params)
        return key, state, weights[frames.argmax()]

    return start, play


def with_evosax(name, deviation, seed):
    import jax

    pool, (start, play) = tracks(), evosax_strategy(name, deviation)
    first = MlpSpec().network().random_weights(POPULATION, seed).astype(np.float32)
    key, rng = jax.random.key(seed), np.random.default_rng(seed)
    state = start(key, first)
    for generation in itertools.count(-2):
        track = pool[rng.integers(len(pool))]
        key, state, best = jax.block_until_ready(play(key, state, track))
        if generation >= -1:  # the first two may compile, and their progress is a gift
            yield map(our_crashes, [best, state.mean] if hasattr(state, "mean") else [best])


def report(name, learner, seeds=SEEDS, cut_off=CUT_OFF):
    times = [seconds_to_pass(learner(seed), cut_off) for seed in seeds]
    median, reached = statistics.median(times), sum(map(math.isfinite, times))
    result = f"median {median:.2f} s" if median < math.inf else f"median over {cut_off} s"
    row(name, f"{result}; {reached} of {len(times)} got there")
    return median


def report_evosax(name, deviation, *limits):
    learner = partial(with_evosax, name, deviation)
    return report(f"evosax `{name}`, deviation {deviation}", learner, *limits)


if __name__ == "__main__":
    with one_core():
        if sys.argv[1:] == ["tune"]:
            for name, deviation in itertools.product(DEVIATIONS, TRIED):
                report_evosax(name, deviation, TUNING_SEEDS, TUNING_CUT_OFF)
        else:
            ratio = 1 / report("dinoevo", ours)
            ratio *= min(itertools.starmap(report_evosax, DEVIATIONS.items()))
            row("How much sooner than evosax at its best", f"{ratio:.2f}x", "3x", ratio >= 3)
