"""Networks and evolution

On one core, with networks of sizes 6, 8, 8, 3 unless others are named. The XOR target is half of
the 21 ms that NeuralNetworkJS took on another machine. evosax runs `SimpleGA` with its defaults.
"""

from itertools import pairwise

import numpy as np
from common import best_seconds, one_core, row
from neat.nn import FeedForwardNetwork

import brain
from brain.evolution import Gaussian, GeneticAlgorithm

SIZES, MEMBERS = [6, 8, 8, 3], 1000


def as_neat(network):
    """The same fully connected network, as neat-python builds one from a genome."""
    from neat.activations import identity_activation, lelu_activation
    from neat.aggregations import sum_aggregation

    starts = np.cumsum([0, *SIZES]).tolist()
    units = [list(range(start, end)) for start, end in pairwise(starts)]
    nodes = []
    for layer, (matrix, biases) in enumerate(network.layers(), 1):
        activation = lelu_activation if layer < len(SIZES) - 1 else identity_activation
        for unit, weights, bias in zip(units[layer], matrix.tolist(), biases.tolist(), strict=True):
            links = list(zip(units[layer - 1], weights, strict=True))
            nodes.append((unit, activation, sum_aggregation, bias, 1.0, links))
    return FeedForwardNetwork(units[0], units[-1], nodes)


def predicting():
    network, inputs = brain.Network(SIZES, rng=0), np.random.default_rng(0).random((MEMBERS, 6))
    weights, rows = network.random_weights(MEMBERS), inputs.tolist()
    peers = [as_neat(network.clone().set_weights(flat)) for flat in weights]
    peer, ours = best_seconds(
        lambda: peers[0].activate(rows[0]), lambda: network.predict(rows[0]), calls=5000
    )
    result = f"{ours * 1e6:.2f} µs, neat-python {peer * 1e6:.1f} µs: {peer / ours:.1f}x"
    row("One `predict` of a list", result, "5x", peer / ours >= 5)
    peer, ours = best_seconds(
        lambda: [one.activate(x) for one, x in zip(peers, rows, strict=True)],
        lambda: network.predict_population(weights, inputs),
        calls=20,
    )
    result = f"{ours * 1e6:.0f} µs, neat-python {peer * 1e3:.1f} ms: {peer / ours:.0f}x"
    row("`predict_population`, 1,000 networks", result, "100x", peer / ours >= 100)


def fitting():
    xor = [[0, 0], [0, 1], [1, 0], [1, 1]], [[0], [1], [1], [0]]
    (seconds,) = best_seconds(lambda: brain.Network([2, 8, 1], rng=0).fit(*xor, 4000, 0.08))
    row("XOR, 4,000 epochs of `fit`", f"{seconds * 1e3:.1f} ms", "10.5 ms", seconds < 0.0105)


def breeding():
    import jax
    import jax.numpy as jnp
    from evosax.algorithms import SimpleGA

    rng = np.random.default_rng(0)
    initial, fitness = rng.normal(size=(MEMBERS, 155)).astype(np.float32), rng.random(MEMBERS)
    algorithm = GeneticAlgorithm(initial, mutation=Gaussian(0.15, 0.3), rng=0)
    peer = SimpleGA(population_size=MEMBERS, solution=jnp.zeros(155))
    key, scores, params = jax.random.key(0), jnp.asarray(fitness), peer.default_params
    state = peer.init(key, jnp.asarray(initial), scores, params)

    def peer_round():
        population, asked = peer.ask(key, state, params)
        jax.block_until_ready(peer.tell(key, population, scores, asked, params))

    theirs, ours = best_seconds(
        peer_round, lambda: (algorithm.ask(), algorithm.tell(fitness)), calls=100
    )
    result = f"{ours * 1e3:.2f} ms, evosax {theirs * 1e3:.2f} ms: {theirs / ours:.1f}x"
    row("Genetic `ask` and `tell`, 1,000 x 155", result, "1x", ours <= theirs)


def other_sizes():
    rng = np.random.default_rng(0)
    for sizes in ([6, 3], [6, 64, 64, 3], [784, 128, 10]):
        network = brain.Network(sizes, rng=0)
        x, y = rng.random((1000, sizes[0])), rng.random((1000, sizes[-1]))
        jobs = (
            lambda network=network, x=x: [network.predict(one) for one in x],
            lambda network=network, x=x: network.predict(x),
            lambda network=network, x=x, y=y: network.fit(x, y, 1, 0.0001),
        )
        result = ", ".join(f"{seconds * 1e3:.3g}" for seconds in best_seconds(*jobs))
        row(f"{sizes}: `predict` singly, in a batch, and `fit`", f"{result} µs a row")


if __name__ == "__main__":
    with one_core():
        predicting()
        fitting()
        breeding()
        other_sizes()
