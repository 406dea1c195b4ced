"""A tournament

The whole command, on all cores. The entrants are the bundled champion with slightly changed
weights, so nearly all play every round to its end, which is the slowest case.
"""

import json
import tempfile
from pathlib import Path

import numpy as np
from common import dino, row

import game

ENTRANTS = 100

if __name__ == "__main__":
    champion, rng = game.load(), np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        for number in range(ENTRANTS):
            weights = champion.weights + rng.normal(0, 0.002, len(champion.weights))
            champion.with_weights(weights).save(Path(folder, f"{number}.json"))
        flags = "--out", Path(folder, "ranking.csv"), "--force", "--json"
        dino("tournament", Path(folder, "0.json"), *flags)  # the first run compiles
        run = dino("tournament", folder, *flags)
    places = len({entrant["place"] for entrant in json.loads(run.out)["ranking"]})
    result = f"{run.seconds:.1f} s, {places} different places"
    row(f"`dino tournament`, {ENTRANTS} entrants", result, "10 s", run.seconds < 10)
