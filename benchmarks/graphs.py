"""NEAT

Default `dino train --strategy neat` on all cores, as a whole process with a warm cache, on 20 seeds
that played no part in tuning. For speed, copies of those 20 different champions share one course on
one core. neat-python runs only `activate`, on the links that the same graphs have in use.

XOR has 150 members, at most 300 generations, and is solved when the four squared errors sum to
under 0.1. neat-python has the settings of its own XOR example; ours are the defaults, with a
sigmoid output. In the memory task a graph must repeat the bit before, in all 16 sequences of four
bits, with a mean squared error under 0.1 within 100 generations.
"""

import configparser
import json
import tempfile
import time
from itertools import product
from pathlib import Path

import neat
import numpy as np
from common import best_seconds, dino, one_core, row

SEEDS, XOR_SEEDS, MEMORY_SEEDS = range(88_001, 88_021), range(100), range(20)
MEMBERS, COPIES, FRAMES = 150, 50, 10_000
XOR_INPUTS, XOR_TARGETS = list(product([0.0, 1.0], repeat=2)), [0, 1, 1, 0]


def training(folder):
    """Returns the champions' files."""
    command = "train", "--strategy", "neat", "--json", "--out"
    dino(*command, folder / "warm", "--generations", 1)
    runs = [dino(*command, folder / str(seed), "--seed", seed) for seed in SEEDS]
    results, seconds = [json.loads(run.out) for run in runs], [run.seconds for run in runs]
    masters = [result["best"] for result in results if result["mastered"]]
    links = [json.loads(dino("info", file, "--json").out)["links"] for file in masters]
    row("Runs that reach mastery", f"{len(masters)} of {len(SEEDS)}", "19", len(masters) >= 19)
    result = f"median {np.median(seconds):.1f} s, longest {max(seconds):.1f} s"
    row("Whole process", result, "median under 10 s", np.median(seconds) < 10)
    result = f"median {np.median(links):.0f}, from {min(links)} to {max(links)}"
    row("Links in use by a master", result, "at most 40", max(links) <= 40)
    return [Path(result["best"]) for result in results]


def peer_network(graph):
    """The same graph as neat-python runs it."""
    evaluations = [
        (
            node.id,
            float if node in graph.nodes[-3:] else lambda x: x if x > 0 else 0.01 * x,
            sum,
            node.bias,
            1.0,
            [(link.source, link.weight) for link in graph.links if link.target == node.id],
        )
        for node in graph.nodes
    ]
    outputs = [node.id for node in graph.nodes[-3:]]
    return neat.nn.FeedForwardNetwork(list(range(graph.layout.inputs)), outputs, evaluations)


def speed(files):
    from game.engine.batches import run_batch
    from game.policies.loading import load_policy
    from game.world.courses import Courses

    policies, course = [load_policy(file) for file in files], Courses.from_seeds([0])
    rows = np.tile([policy.weights for policy in policies], (COPIES, 1))
    peers = [peer_network(policy.graph.in_use()) for policy in policies]
    inputs = np.random.default_rng(0).random((500, 6)).tolist()
    for peer, policy in zip(peers, policies, strict=True):
        assert np.allclose(peer.activate(inputs[0]), policy.graph.predict(inputs[0]), atol=1e-4)

    def play():
        return run_batch(policies[0].spec, rows, course, FRAMES, 1)["frames"].sum()

    with one_core():
        seconds = best_seconds(play, lambda: [peer.activate(x) for peer in peers for x in inputs])
    ours, theirs = play() / seconds[0], len(peers) * len(inputs) / seconds[1]
    row("Different graphs on one core", f"{ours / 1e6:.0f} M steps a second", "50 M", ours >= 50e6)
    result = f"{theirs / 1e6:.2f} M a second: {ours / theirs:,.0f}x"
    row("Against neat-python's bare `activate`", result, "200x", ours >= 200 * theirs)


def evolve(layout, errors, seed, generations):
    """Whether the error fell below 0.1, and how many graphs were tried."""
    from brain.evolution import Neat

    strategy = Neat(layout, MEMBERS, rng=seed)
    while strategy.best_fitness <= -0.1 and strategy.generation <= generations:
        strategy.tell(-errors(strategy.ask()))
    return strategy.best_fitness > -0.1, (strategy.generation - 1) * MEMBERS


def our_xor(seed):
    from brain import GraphLayout

    def errors(rows):
        outputs = layout.predict_population(rows, [XOR_INPUTS])[..., 0]
        return ((outputs - XOR_TARGETS) ** 2).sum(axis=1)

    layout = GraphLayout(2, 1, output_activation="sigmoid")
    return evolve(layout, errors, seed, 300)


def peer_xor(seed, file):
    def judge(genomes, config):
        tried.append(len(genomes))
        for _, genome in genomes:
            activate = neat.nn.FeedForwardNetwork.create(genome, config).activate
            pairs = zip(XOR_INPUTS, XOR_TARGETS, strict=True)
            genome.fitness = 4 - sum((activate(x)[0] - y) ** 2 for x, y in pairs)

    parts = neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
    tried, config = [], neat.Config(neat.DefaultGenome, *parts, file)
    return neat.Population(config, seed=seed).run(judge, 300).fitness > 3.9, sum(tried)


def xor(folder):
    settings, file = configparser.ConfigParser(), folder / "xor.ini"
    settings.read(Path(__file__).with_name("neat.ini"))
    settings["NEAT"].update(fitness_threshold="3.9", no_fitness_termination="False")
    settings["DefaultGenome"].update(
        num_inputs="2", num_outputs="1", activation_default="sigmoid", activation_options="sigmoid"
    )
    with file.open("w") as opened:
        settings.write(opened)

    def timed(solve, *arguments):
        start = time.perf_counter()
        return *solve(*arguments), time.perf_counter() - start

    with one_core():
        runs = [[timed(our_xor, seed), timed(peer_xor, seed, file)] for seed in XOR_SEEDS]
    solved, tried, seconds = np.sum(runs, axis=0).T / [[1], [len(runs)], [len(runs)]]
    result = f"{solved[0]:.0f} of {len(runs)}; neat-python {solved[1]:.0f}"
    row("XOR is solved", result, "all", solved[0] == len(runs))
    result = f"{tried[0]:,.0f}; neat-python {tried[1]:,.0f}"
    row("Mean evaluations for XOR", result, "no more", tried[0] <= tried[1])
    result = f"{seconds[0]:.2f} s; neat-python {seconds[1]:.2f} s: {seconds[0] / seconds[1]:.2f}x"
    row("Mean time for XOR", result, "0.2x", seconds[0] <= seconds[1] / 5)


def memory():
    from brain import GraphLayout

    def errors(rows):
        kept = layout.new_memory(MEMBERS, len(bits))
        said = [layout.predict_population(rows, bit[None, :, None], kept) for bit in bits.T]
        return ((np.concatenate(said[1:], axis=2) - bits[:, :-1]) ** 2).mean(axis=(1, 2))

    bits, solved = np.array(list(product([-1, 1], repeat=4))), []
    for recurrent in (True, False):
        layout = GraphLayout(1, 1, recurrent, output_activation="tanh")
        solved.append(sum(evolve(layout, errors, seed, 100)[0] for seed in MEMORY_SEEDS))
    result = f"recurrent {solved[0]} of {len(MEMORY_SEEDS)}, feed-forward {solved[1]}"
    row("The memory task is solved", result, "only with loops", solved[0] > solved[1] == 0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        speed(training(Path(scratch)))
        xor(Path(scratch))
        memory()
