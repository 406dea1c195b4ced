"""Learn XOR by stochastic gradient descent."""

import brain

inputs = [[0, 0], [0, 1], [1, 0], [1, 1]]
targets = [[0], [1], [1], [0]]

net = brain.Network([2, 8, 1], rng=0)
losses = net.fit(inputs, targets, epochs=4000, learning_rate=0.08)

print(f"loss: {losses[0]:.3f} at first, {losses[-1]:.3f} at last")
print("outputs:", [round(output) for (output,) in net.predict(inputs)])
