"""An outside optimiser learns the game: CMA-ES from the `cma` package, through `game.evaluate`."""

import cma
import numpy as np

import brain
import game

FRAMES, COURSES, GENERATIONS = 5000, 8, 100

network = brain.Network([6, 8, 8, 3], rng=0)
search = cma.CMAEvolutionStrategy(
    network.get_weights(), 0.3, {"popsize": 64, "seed": 1, "verbose": -9, "CMA_diagonal": True}
)
for generation in range(GENERATIONS):
    candidates = search.ask()
    seeds = range(generation * COURSES, (generation + 1) * COURSES)  # new ones, so luck fades
    frames = game.evaluate(np.array(candidates), seeds, FRAMES)
    search.tell(candidates, (-frames.mean(axis=1)).tolist())

best = search.result.xfavorite
unseen = game.evaluate([best], range(10**6, 10**6 + 200), FRAMES)
print(f"CMA-ES survives {(unseen == FRAMES).mean():.0%} of unseen courses of {FRAMES} frames")
network.set_weights(best).save("cma-es.json")  # try: dino replay cma-es.json
