"""A Q table beside evolution

Default `dino qlearn` and `dino train` on ten seeds that played no part in tuning. Every player is
judged on the same 1,000 unseen courses of 20,000 frames. Steps are medians, validation included.
The table learns and is validated on standard frames alone, and evolution on four kinds of screen.
"""

import json
import tempfile

import numpy as np
from common import dino, row

SEEDS = range(95_001, 95_011)


def result_of(*words):
    return json.loads(dino(*words, "--json").out)


def main(folder):
    for command, name in (("qlearn", "Q table"), ("train", "Evolution")):
        runs = [result_of(command, "--seed", s, "--out", f"{folder}/{command}{s}") for s in SEEDS]
        steps = f"{np.median([run['agent_steps'] for run in runs]) / 1e6:.0f} M"
        if command == "qlearn":
            steps += (
                f", of which learning {np.median([r['learning_steps'] for r in runs]) / 1e6:.0f} M"
            )
        row(f"{name}: steps", f"{steps}; {sum(run['mastered'] for run in runs)} of 10 mastered")
        for screen, flags in (
            ("standard frames", ()),
            ("60 Hz", ("--hz", 60)),
            ("144 Hz", ("--hz", 144)),
        ):
            shares = np.array([result_of("eval", run["best"], *flags)["survival"] for run in runs])
            aim = ("90%", shares.min() >= 0.9) if command == "qlearn" and not flags else ()
            row(
                f"{name}: survival, {screen}",
                f"{shares.mean():.2%} together, least {shares.min():.1%}",
                *aim,
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
