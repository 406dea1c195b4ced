"""The Python API

All rows use one thread, and the brains are mutated copies of the bundled champion. A derived sensor
is held against a built-in one, so that both networks have seven inputs. A fitness formula is held
against the default fitness, in a whole generation of 2,000 brains and in validation alone. The
NumPy function is a hand-written rule, and the vector environment calls the same rule on the same
1,000 courses. We count only the steps of the living, and the environment gets credit for all of its
own. `like=` should cost nothing, and its target leaves 3% for the noise of the timing.
"""

import time

import gymnasium
import numpy as np
from common import best_seconds, one_core, row
from kernel import CHAMPION, copies

import brain
import game
from game.engine.batches import run_batch
from game.training.fitness import Measure
from game.training.trainer import Trainer
from game.training.validation import validate
from game.world.courses import Courses

FRAMES, SEED, LAZY = 5000, 1, "frames - 20*jumps"


def compare(label, job, base, base_name, target):
    """Each job returns the steps that it played."""
    seconds, base_seconds = best_seconds(job, base, rounds=9)
    rate, base_rate = job() / seconds / 1e6, base() / base_seconds / 1e6
    result = f"{rate:.0f} M steps/s, {base_name} {base_rate:.0f} M: {rate / base_rate:.0%}"
    row(label, result, f"{target:.0%}", rate / base_rate >= target)


def second_training():
    def first_generation():
        start = time.perf_counter()
        game.train(seed=SEED, generations=1, threads=1, progress=False)
        return time.perf_counter() - start

    first, second = first_generation(), first_generation()
    trainers = [Trainer.of({"seed": SEED}, 1) for _ in range(4)]
    (alone,) = best_seconds(lambda: trainers.pop().step(), rounds=3)
    result = f"{1000 * (second - alone):.0f} ms more than its generation; the first, {first:.2f} s"
    row("A second `game.train` of one generation", result, "under 50 ms", second - alone < 0.05)


def derived_sensor():
    def job(sensors):
        like = game.Brain(brain.Network([7, 8, 8, 3], rng=0), sensors=sensors)
        # Each unit of the first layer gets a weight of 0 for the new input, before its bias.
        weights = np.insert(copies(2000), np.arange(6, 56, 7), 0, axis=1)
        return lambda: game.evaluate(weights, [SEED], FRAMES, 1, like).sum()

    derived = job(["default", "gap = next_distance - distance"])
    compare("A derived sensor", derived, job("default,next_distance"), "a built-in one", 0.9)


def fitness_formula():
    def generation(fitness):
        values = {"seed": SEED, "from": CHAMPION, "sigma": 0.02, "population": 2000, "hz": "mixed"}
        trainer = Trainer.of(values | ({"fitness": fitness} if fitness else {}), 1)
        start = trainer.progress

        def job():
            trainer.progress = start
            return trainer.step().summary.agent_steps

        return job

    def validation(measure):
        return lambda: (
            validate(CHAMPION, SEED, 1, "mixed", lambda v: v.courses < 512, measure)[0].steps
        )

    compare("A fitness formula: a generation", generation(LAZY), generation(None), "without", 0.9)
    compare(
        "A fitness formula: validation", validation(Measure(LAZY)), validation(None), "without", 0.9
    )


def like():
    weights, course = copies(2000), Courses.from_seeds([SEED])
    compare(
        "`game.evaluate` with `like=`",
        lambda: game.evaluate(weights, [SEED], FRAMES, 1, CHAMPION).sum(),
        lambda: run_batch(CHAMPION.spec, weights, course, FRAMES, 1)["frames"].sum(),
        "the kernel alone",
        0.97,
    )


def rule(inputs):
    distance, _, _, clearance, speed, _ = inputs.T
    return ((distance < 0.28 * speed + 0.05) & (clearance < 0.9)).astype(np.int64)


def function():
    env = gymnasium.make_vec("game.env:Dino-v0", 1000)

    def stepped(frames=2000):
        seen, _ = env.reset(seed=0)
        for _ in range(frames):
            seen = env.step(rule(seen))[0]
        return 1000 * frames

    def called():
        return game.evaluate(rule, range(1000), 2000).sum()

    compare("A NumPy function on 1,000 courses", called, stepped, "the vector environment", 0.8)


if __name__ == "__main__":
    with one_core():
        for part in (second_training, like, derived_sensor, fitness_formula, function):
            part()
