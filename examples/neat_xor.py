"""Grow a network for XOR with NEAT. No graph without a hidden node can solve it."""

import numpy as np

import brain

inputs = [[0, 0], [0, 1], [1, 0], [1, 1]]
targets = np.array([[0], [1], [1], [0]])

layout = brain.GraphLayout(inputs=2, outputs=1, output_activation="sigmoid")
neat = brain.evolution.Neat(layout, 150, rng=0)
while neat.best_fitness < -0.1:
    outputs = layout.predict_population(neat.ask(), [inputs])  # all members see the one batch
    neat.tell(-((outputs - targets) ** 2).sum(axis=(1, 2)))

graph = brain.Graph(layout, neat.best).in_use()
print(f"solved in {neat.generation - 1} generations")
for link in graph.links:
    print(f"  {link.source:>3} -> {link.target:<3} {link.weight:6.2f}")
print("outputs:", [round(output) for (output,) in graph.predict(inputs)])
