"""An outside optimiser, CMA-ES from the `cma` package, learns a harder game with another shape."""

import cma

import brain
import game

FRAMES, COURSES, GENERATIONS = 5000, 8, 100

# This brain stands for all the candidates: they have its shape, its sensors and its game.
network = brain.Network([7, 10, 3], activation="tanh", rng=0)
like = game.Brain(network, sensors="default,time_to_contact", challenge="crowded")

options = {"popsize": 64, "seed": 1, "verbose": -9, "CMA_diagonal": True}
search = cma.CMAEvolutionStrategy(like.weights, 0.5, options)
for generation in range(GENERATIONS):
    candidates = search.ask()
    seeds = range(generation * COURSES, (generation + 1) * COURSES)  # new ones, so luck fades
    frames = game.evaluate(candidates, seeds, FRAMES, like=like)
    search.tell(candidates, (-frames.mean(axis=1)).tolist())  # it minimises

best = like.with_weights(search.result.xfavorite)
unseen = game.evaluate(best, range(10**6, 10**6 + 200), FRAMES)
print(f"CMA-ES survives {(unseen == FRAMES).mean():.0%} of unseen courses of {FRAMES} frames")
best.save("cma-es.json")  # try: dino replay cma-es.json
