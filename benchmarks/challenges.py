"""Hard games

`dino train --challenge NAME` with no other flag but the seed. Each champion then plays 10,000
unseen courses of 20,000 frames on mixed screens. `python benchmarks/challenges.py 10` uses ten
seeds, and takes about half an hour.
"""

import sys

import numpy as np
from common import row

import game

TARGETS = {
    "human": (0.997, 0.98),
    "fog": (0.997, 0.98),
    "crowded": (0.997, 0.98),
    "gauntlet": (0.96, 0.9),
}


def survival(policy):
    return game.report(policy, 10_000, seed=1, hz="mixed")["survival"]


def main(seeds):
    for name, (median, least) in TARGETS.items():
        runs = [game.train(challenge=name, seed=seed, progress=False) for seed in seeds]
        shares = [survival(run.best) for run in runs]
        steps = max(run.history[-1]["agent_steps"] for run in runs) / 1e6
        result = (
            f"median {np.median(shares):.2%}, least {min(shares):.2%}; at most {steps:,.0f} M steps"
        )
        met = np.median(shares) >= median and min(shares) >= least
        row(f"`{name}`, seeds 1 to {len(runs)}", result, f"{median:.1%}, {least:.0%}", met)


if __name__ == "__main__":
    main(range(1, 1 + int(sys.argv[1]) if sys.argv[1:] else 4))
