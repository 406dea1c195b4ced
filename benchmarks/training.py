"""Training

Default `dino train` on all cores, as a whole process with a warm cache, on 20 seeds that played no
part in tuning. The margin on time is thin: the median number of generations varies by about a third
between sets of 20 seeds, which is enough to miss that target.
"""

import json
import tempfile
from pathlib import Path

import numpy as np
from common import best_seconds, dino, one_core, row

SEEDS = range(92_001, 92_021)


def train(folder, seed, cache):
    """The result, the seconds and the peak MB."""
    out = tempfile.mkdtemp(dir=folder)
    run = dino("train", "--seed", seed, "--out", out, "--json", NUMBA_CACHE_DIR=cache)
    return json.loads(run.out), run.seconds, run.megabytes


def survival(best, *flags):
    return json.loads(dino("eval", best, "--json", *flags).out)["survival"]


def jax_seconds_for_100_million():
    import kernel  # only now: a child's peak memory counts what its parent held

    peer = kernel.jax_job(kernel.copies(kernel.BRAINS))
    with one_core():
        return best_seconds(peer)[0] * 1e8 / (kernel.BRAINS * kernel.FRAMES)


def main(folder):
    cache = str(Path(folder, "cache"))
    cold = train(folder, SEEDS[0], cache)[1]
    results, seconds, megabytes = zip(*(train(folder, seed, cache) for seed in SEEDS), strict=True)
    budget, median, compiling = jax_seconds_for_100_million(), np.median(seconds), cold - seconds[0]
    generations = [result["generations"] for result in results]
    mastered = sum(result["mastered"] for result in results)
    row("Runs that reach mastery", f"{mastered} of {len(SEEDS)}")
    row("Generations", f"median {np.median(generations):.0f}, most {max(generations)}")
    result = f"median {median:.2f} s, longest {max(seconds):.1f} s; JAX {budget:.2f} s"
    row(
        "Whole process, against JAX's 100 M steps",
        f"{result}: {median / budget:.2f}x",
        "under 1x",
        median < budget,
    )
    row("Peak memory", f"{max(megabytes):.0f} MB", "400 MB", max(megabytes) < 400)
    row("The first compile adds", f"{compiling:.1f} s", "10 s", compiling <= 10)

    shares = np.array([survival(result["best"], "--courses", 2000) for result in results])
    met = shares.mean() >= 0.999 and shares.min() >= 0.995
    result = f"{shares.mean():.3%} together, least {shares.min():.2%}"
    row("Survival of 2,000 unseen courses of 20,000 frames", result, "99.9%, 99.5%", met)
    for hz in (60, 120, 144):
        flags = "--hz", hz, "--frames", 167 * hz
        shares = np.array([survival(result["best"], *flags) for result in results])
        result = f"{shares.mean():.2%} together, least {shares.min():.1%}"
        row(
            f"Survival of 1,000 courses of 167 s at {hz} Hz",
            result,
            "99% each",
            shares.min() >= 0.99,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
