"""Gymnasium and sweeps

Environments come from `make` and `make_vec`, take random actions, and reset as they need, on one
core. The sweep is 32 trials of 30 generations, as a whole process that also draws its plot.
"""

import tempfile
from pathlib import Path

import gymnasium
import numpy as np
from common import best_seconds, dino, one_core, row

NAMES = ("game.env:Dino-v0", "CartPole-v1")
SWEEP = f"seeds = {list(range(16))}\ngenerations = 30\n[vary]\npopulation = [100, 200]"


def single(name, steps):
    env = gymnasium.make(name)
    actions = np.random.default_rng(0).integers(env.action_space.n, size=steps).tolist()

    def job():
        env.reset(seed=0)
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    return job


def vector(name, steps, width):
    env = gymnasium.make_vec(name, width, vectorization_mode="vector_entry_point")
    actions = np.random.default_rng(0).integers(env.single_action_space.n, size=(steps, width))

    def job():
        env.reset(seed=0)
        for batch in actions:
            env.step(batch)

    return job


def compare(label, jobs, steps, target=None):
    ours, peer = best_seconds(*jobs)
    rate, peer_rate = steps / ours / 1e6, steps / peer / 1e6
    result = f"{rate:.2f} M steps/s, CartPole {peer_rate:.2f} M: {peer / ours:.1f}x"
    row(label, result, *((f"{target}x", peer / ours >= target) if target else ()))


def sweeping(folder):
    (file := Path(folder, "sweep.toml")).write_text(SWEEP)
    dino("train", "--generations", 1, "--out", Path(folder, "warm"))
    one, two = best_seconds(
        *(
            lambda n=n: dino("sweep", file, "--threads", n, "--out", tempfile.mkdtemp(dir=folder))
            for n in (1, 2)
        ),
        rounds=1,
    )
    row(
        "A sweep on two cores",
        f"{two:.1f} s, on one {one:.1f} s: {one / two:.2f}x",
        "1.8x",
        one / two >= 1.8,
    )


if __name__ == "__main__":
    with one_core():
        compare("One environment", [single(name, 100_000) for name in NAMES], 100_000, 1)
        for width, steps in ((8, 10_000), (1024, 5000), (16_384, 600)):
            jobs = [vector(name, steps, width) for name in NAMES]
            compare(
                f"Vector environment, {width:,} wide",
                jobs,
                width * steps,
                2 if width == 1024 else None,
            )
    with tempfile.TemporaryDirectory() as scratch:
        sweeping(scratch)
