"""Training

Default `dino train` on all cores, as a whole process with a warm cache, on 20 seeds that played no
part in tuning. The steps include drills and validation. A new shape's time is that of a first
generation in a process that has already trained another, less that of doing it again.

Each three-minute row has 250 courses for each brain on a steady clock, and 250 on a busy one.
Faster screens are paced to 60 Hz in the browser.
"""

import json
import tempfile
import time
from pathlib import Path

import numpy as np
from common import dino, row

SEEDS = range(89_001, 89_021)
RATES = (30, 48, 60, 90, 120, 144)
NEW_SHAPES = {
    "[6, 16, 16, 3] tanh": {"hidden": (16, 16), "activation": "tanh"},
    "other sensors, a delay and noise": {"challenge": "gauntlet", "noise": 0.01},
    "[6, 256, 256, 3] mish": {"hidden": (256, 256), "activation": "mish"},
}


def train(folder, seed, cache):
    """The result, the seconds and the peak MB."""
    out = tempfile.mkdtemp(dir=folder)
    run = dino("train", "--seed", seed, "--out", out, "--json", NUMBA_CACHE_DIR=cache)
    return json.loads(run.out), run.seconds, run.megabytes


def clip(folder, name, cache):
    file = Path(folder, name)
    return dino("replay", "--record", file, "--seconds", 1, NUMBA_CACHE_DIR=cache).seconds


def runs(folder):
    cache = str(Path(folder, "cache"))
    cold = train(folder, SEEDS[0], cache)[1]
    results, seconds, megabytes = zip(*(train(folder, seed, cache) for seed in SEEDS), strict=True)
    generations = [result["generations"] for result in results]
    steps = np.array([result["agent_steps"] for result in results]) / 1e6
    row("Runs that reach mastery", f"{sum(r['mastered'] for r in results)} of {len(SEEDS)}")
    row("Generations", f"median {np.median(generations):.0f}, most {max(generations)}")
    met = np.median(steps) <= 150 and steps.max() <= 450
    row(
        "Steps", f"median {np.median(steps):,.0f} M, most {steps.max():,.0f} M", "150 M, 450 M", met
    )
    row("Whole process", f"median {np.median(seconds):.1f} s, longest {max(seconds):.1f} s")
    row("Peak memory", f"{max(megabytes):.0f} MB", "400 MB", max(megabytes) < 400)
    row("The first run ever adds", f"{cold - seconds[0]:.1f} s", "4 s", cold - seconds[0] <= 4)
    first, second = (clip(folder, name, cache) for name in ("first.gif", "second.gif"))
    row("The first clip after that adds", f"{first - second:.1f} s", "1 s", first - second <= 1)
    return [result["best"] for result in results]


def new_shapes():
    import game  # only now: a child's peak memory counts what its parent held

    def seconds(**settings):
        start = time.perf_counter()
        game.train(seed=1, population=40, generations=1, progress=False, **settings)
        return time.perf_counter() - start

    seconds()
    for name, settings in NEW_SHAPES.items():
        added = seconds(**settings) - seconds(**settings)
        row(f"Never seen before: {name}", f"adds {added:.2f} s", "0.5 s", added < 0.5)


def survival(files):
    import game
    from game.world.clocks import steady
    from game.world.courses import Courses, course_seeds

    brains = [*map(game.load, files)]
    shares = np.array([game.report(brain, 2000)["survival"] for brain in brains])
    met = shares.mean() >= 0.999 and shares.min() >= 0.995
    result = f"{shares.mean():.3%} together, least {shares.min():.2%}"
    row("Survival of 2,000 unseen courses of 20,000 standard frames", result, "99.9%, 99.5%", met)
    for hz in RATES:
        clocks = [Courses.from_seeds(course_seeds(hz, 250), (one,)) for one in (hz, steady(hz))]
        crashes = [[brain.run(each, 180 * hz)["crashed"] for each in clocks] for brain in brains]
        shares = 1 - np.mean(crashes, axis=2)
        result = f"{shares.mean():.2%} together, least {shares.min():.1%}"
        row(f"Survival of three minutes at {hz} Hz", result, "99% each", shares.min() >= 0.99)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        champions = runs(scratch)
        new_shapes()
        survival(champions)
