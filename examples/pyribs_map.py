"""A map of the ways to play, by `ribs` (pyribs): the best dino for each mix of jumps and ducks."""

import matplotlib.pyplot as plt
import numpy as np
from ribs.archives import GridArchive
from ribs.emitters import IsoLineEmitter
from ribs.schedulers import Scheduler

import brain
import game

FRAMES, SEEDS, ROUNDS = 3000, range(8), 100

network = brain.Network([6, 8, 3], rng=0)
like = game.Brain(network)
archive = GridArchive(
    solution_dim=network.parameter_count, dims=(24, 20), ranges=[(0, 8), (0, 100)], seed=0
)
first = network.random_weights(256)
emitter = IsoLineEmitter(archive, initial_solutions=first, iso_sigma=0.05, batch_size=256, seed=0)
scheduler = Scheduler(archive, [emitter])

for _ in range(ROUNDS):
    outcomes = game.outcomes(scheduler.ask(), SEEDS, FRAMES, like=like)  # (dinos, courses)
    frames, jumps, ducked = (outcomes[name].sum(axis=1) for name in ("frames", "jumps", "ducked"))
    measures = np.column_stack([60 * jumps / frames, 100 * ducked / frames])
    scheduler.tell(frames / len(SEEDS), measures)

survivors = (archive.data("objective") == FRAMES).sum()
print(f"{len(archive)} ways to play, of which {survivors} survive all {len(SEEDS)} courses")
like.with_weights(archive.best_elite["solution"]).save("map-best.json")

figure, axes = plt.subplots(figsize=(7, 4.5), layout="constrained")
cells = np.full(archive.dims, np.nan)
cells.flat[archive.data("index")] = archive.data("objective")
mesh = axes.pcolormesh(*archive.boundaries, cells.T, vmin=0, vmax=FRAMES, edgecolor="white", lw=0.3)
figure.colorbar(mesh, label=f"Frames survived, of {FRAMES:,}")
axes.set(title="The best dino for each way to play", xlabel="Jumps a second")
axes.set(ylabel="Time spent ducking (%)")
figure.savefig("map.png", dpi=130)
