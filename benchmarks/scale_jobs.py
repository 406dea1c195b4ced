"""The commands and functions that scale.py times. Each takes a size, and returns the job."""

import contextlib
import io
import json
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import gymnasium
import numpy as np

import brain
import game
from game.cli.app import main
from game.policies.mlp import MlpSpec
from game.sweeps.folder import Sweep
from game.world.courses import Courses

CHAMPION = game.load()
GRAPH = game.load(Path(__file__).parents[1] / "examples/smallest.json")


def dino(line):
    out, errors = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(errors):
        assert main(line.split()) == 0, errors.getvalue()
    return out.getvalue()


def command(line, size, make=lambda size: None):
    """`make` writes the files that the line names."""
    learns = line.startswith(("train", "qlearn"))

    def prepare(size):
        make(size)

        def job():
            out = dino(line.replace("N", str(size)) + " --seed 94001 --json" * learns)
            return json.loads(out)["agent_steps"] if learns else None

        return job

    return f"`dino {line}`", size, prepare


def pupils(count):
    """Brains of four shapes and a graph, from nearly perfect to poor."""
    rng, specs = np.random.default_rng(0), [MlpSpec(hidden=(n, n)) for n in (8, 9, 12, 16)]
    for number in range(count):
        spec = specs[number % 4]
        weights = spec.adopt(CHAMPION, rng)
        weights += rng.normal(0, 0.01 * (number % 3), len(weights))
        yield GRAPH if number % 5 == 4 else spec.policy(weights, {}, CHAMPION.rules)


def write_class(count):
    (folder := Path(f"class-of-{count}")).mkdir()
    for number, pupil in enumerate(pupils(count)):
        pupil.save(folder / f"{number}.json")
    return folder


def write_grid(cells):
    rng = np.random.default_rng(0)
    table = rng.choice([".", "#", "-10", "[-1]"], (50, cells // 50), p=[0.8, 0.1, 0.09, 0.01])
    table[-1, 0] = "[99]"
    np.savetxt(f"{cells}-cells.txt", table, "%s")


def write_model(states):
    targets = np.random.default_rng(0).integers(states, size=(states, 3, 2)).tolist()
    model = [[[[to, 0.5, to % 7 - 3] for to in action] for action in state] for state in targets]
    Path(f"{states}-states.json").write_text(json.dumps(model))


def write_traces(count):
    dino(f"eval --courses {count} --frames 3000 --traces {count}-traces")


def write_history(generations):
    """A short run's, repeated."""
    game.train(seed=1, population=2, generations=2, drills=0, out="run")
    header, *rows = Path("run/history.csv").read_text().splitlines()
    rows = [f"{n + 1},{rows[n % 2].partition(',')[2]}" for n in range(generations)]
    Path(f"{generations}-generations.csv").write_text("\n".join([header, *rows]))


def sweep(trials):
    """The trials are tiny, and run on a thread, whose time counts as this process's."""
    settings = "population = 2\ngenerations = 1\ndrills = 0\nframes = 50\nhz = 'standard'"
    Path("s.toml").write_text(f"seeds = {[*range(trials)]}\n{settings}\n[eval]\ncourses = 4")

    def job():
        study = Sweep(Path("sweeps/s"), Path("s.toml"))
        with ThreadPoolExecutor(1) as thread:
            list(study.run(thread))
        study.lock.release()
        dino("sweep s.toml")

    return job


def derived_sensors(count):
    """New formulas each time, since compiling them is the job. Each has up to twenty terms."""
    rng = np.random.default_rng()
    terms = [f"{rng.random():.3f}*{rng.choice(['width', 'height'])}/speed" for _ in range(count)]
    sensors = [f"s{at} = {' + '.join(terms[at : at + 20])}" for at in range(0, count, 20)]
    policy = game.Brain(brain.Network([len(sensors), 3], rng=0), sensors=sensors)
    return lambda: game.evaluate(policy, [0], 10).size and None


def mixed_list(count):
    players = list(pupils(count))
    return lambda: game.outcomes(players, range(10), 2000)["frames"].sum()


def rule(inputs):
    distance, _, _, clearance, speed, _ = inputs.T
    return (distance < 0.28 * speed + 0.05) & (clearance < 0.9)


def function(courses):
    return lambda: game.evaluate(rule, range(courses), 2000).sum()


@cache
def champion_keys():
    return CHAMPION.start(Courses.from_seeds([1])).keys(200_000)[0]


def simulate(frames):
    keys = champion_keys()[:frames]
    return lambda: game.simulate(keys, seed=1)["frames"]


def environments(**options):
    def prepare(count):
        env, actions = gymnasium.make_vec("game.env:Dino-v0", count, **options), np.ones(count, int)

        def job():
            env.reset(seed=0)
            for _ in range(200):
                env.step(actions)

        return job

    return prepare


def episode_trace(frames):
    env, keys = gymnasium.make("game.env:Dino-v0", max_episode_steps=frames), champion_keys()

    def job():
        env.reset(seed=1)
        for key in keys[:frames].tolist():
            env.step(key)
        return env.unwrapped.trace("episode.json.gz")["frames"]

    return job


def neat(members):
    strategy = brain.evolution.Neat(brain.GraphLayout(8, 2, recurrent=True), members, rng=0)
    inputs = np.random.default_rng(0).normal(size=(1, 16, 8))

    def job():
        for _ in range(10):
            outputs = strategy.layout.predict_population(strategy.ask(), inputs)
            strategy.tell(-abs(outputs - inputs[..., :2] ** 2).mean(axis=(1, 2)))

    return job


def fit(rows):
    inputs, network = np.random.default_rng(0).normal(size=(rows, 20)), brain.Network([20, 64, 4])
    labels = inputs[:, :4].argmax(axis=1)
    return lambda: network.fit(inputs, labels, 5, batch_size=32).size and None


JOBS = [
    command("train --generations 5 --population N", 200),
    command("train --generations 2 --hidden 32,32 --challenge human --population N", 200),
    command("train --population 10 --drills 4 --hz 60 --generations N", 20),
    command("train --generations 5 --strategy neat --recurrent --population N", 1000),
    command("train --population 10 --drills 4 --hz 60 --strategy neat --generations N", 20),
    command(
        "train --generations 5 --fitness frames-20*jumps --derive x=width/speed --population N",
        2000,  # in a smaller run the steps are mostly those of validation, which go by luck
    ),
    command("eval --hz any --courses N", 500),
    command("eval graph.json --courses N", 500, lambda _: GRAPH.save("graph.json")),
    command("eval a.onnx --frames 2000 --courses N", 1000, lambda _: CHAMPION.save("a.onnx")),
    command("eval --traces traces --frames 5000 --courses N", 10),
    command("teach N-traces --epochs 60", 10, write_traces),
    command("tournament class-of-N --rounds 20", 20, write_class),
    command("tournament class-of-5 --rounds N", 50, lambda _: write_class(5)),
    command("replay class-of-N --record a.gif --seconds 0.1", 10, write_class),
    ("A sweep of N trials, its tables and its figure", 60, sweep),
    command("plot N-generations.csv", 3000, write_history),
    command("qlearn --hz 144 --steps N", 3_000_000),
    command("grid N-cells.txt --slip 0.1 --step-cost 0.04", 12_000, write_grid),
    command("mdp N-states.json", 2000, write_model),
    ("Compiling derived sensors of N terms in all", 60, derived_sensors),
    ("`game.outcomes` of a list of N policies of five shapes", 30, mixed_list),
    ("`game.evaluate` of a function on N courses", 1000, function),
    ("`game.simulate` of N frames", 20_000, simulate),
    ("An episode of N frames, and its trace", 10_000, episode_trace),
    ("N environments with pixels", 30, environments(sensors="pixels")),
    (
        "N environments with frame skip and outcomes",
        1000,
        environments(frame_skip=4, outcomes=True),
    ),
    ("`Neat` with N members", 200, neat),
    ("`Network.fit` of N rows in batches", 10_000, fit),
]
