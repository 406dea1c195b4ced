"""Hard games

`dino train --challenge NAME` with no other flag, on ten seeds. Each champion then plays 10,000
unseen courses of 20,000 frames on mixed screens. Nothing here is timed.
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from common import row

import game

SEEDS = range(86_001, 86_011)
TARGETS = {
    "human": (0.997, 0.98),
    "fog": (0.997, 0.98),
    "crowded": (0.997, 0.98),
    "gauntlet": (0.96, 0.9),
}


def train(folder, name, seed):
    """The champion's survival, and whether it mastered the game."""
    run = game.train(challenge=name, seed=seed, threads=1, progress=False)
    survival = game.report(run.best, 10_000, seed=1, hz="mixed")["survival"]
    run.best.save(Path(folder, f"{name}-{survival:.4f}-{seed}.json"))
    return survival, run.mastered


def main(folder):
    for name, (median, least) in TARGETS.items():
        with ProcessPoolExecutor() as pool:
            shares, mastered = zip(*pool.map(partial(train, folder, name), SEEDS), strict=True)
        result = (
            f"median {np.median(shares):.2%}, least {min(shares):.2%}; {sum(mastered)} mastered"
        )
        met = np.median(shares) >= median and min(shares) >= least
        row(f"`{name}`", result, f"{median:.1%}, {least:.0%}", met)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1] if sys.argv[1:] else scratch)  # name a folder to keep the champions
