"""Fitting a brain to recorded play, by backpropagation."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from brain.errors import InputError
from brain.network import Floats, Network
from game.engine.inputs import readings
from game.engine.rollout import roll_out
from game.evaluation.traces import Actions
from game.policies.mlp import Brain, MlpSpec
from game.world.courses import Courses
from game.world.dino import ACTIONS, IDLE, new_dinos
from game.world.rules import Rules

MISTAKE_MS = 800  # what a player did just before a crash is not worth copying
SAMPLES_AN_EPOCH = 4000
FIRST_RATE, LAST_RATE = 0.02, 0.0005


class Lessons(NamedTuple):
    inputs: Floats
    actions: Actions
    airborne: NDArray[np.int64]
    rules: Rules


def lessons_from(runs: Iterable[tuple[Courses, Actions]], sensors: tuple[str, ...]) -> Lessons:
    """What the dino sensed before each frame, and what the player then did."""
    parts, games = [], set()
    for course, actions in runs:
        games.add(course.rules)
        rollout = roll_out(new_dinos(1), course.copy(), actions[None])
        before, clock = (
            np.concatenate([new_dinos(1), rollout.dinos[:-1, 0]]),
            rollout.course["clock"],
        )
        sound = clock <= clock[-1] - MISTAKE_MS * rollout.dinos["crashed"][-1, 0]
        inputs = readings(sensors, rollout.frames, before)
        parts.append((inputs[sound], actions[: len(rollout)][sound], before["airborne"][sound]))
    if len(games) > 1:
        raise InputError(
            "the traces were played under different rules, and a brain learns one game"
        )
    inputs, actions, airborne = map(np.concatenate, zip(*parts, strict=True))
    lessons = Lessons(inputs, actions, airborne, games.pop())
    if (lessons.actions == IDLE).all():
        raise InputError("the traces hold no jump or duck to learn from; play for longer")
    return lessons


def teach(lessons: Lessons, spec: MlpSpec, epochs: int, seed: int) -> Brain:
    rng = np.random.default_rng(seed)
    network = Network(spec.sizes, spec.activation, "softmax", rng)
    mean, deviation = lessons.inputs.mean(axis=0), np.maximum(lessons.inputs.std(axis=0), 0.1)
    inputs, targets = (lessons.inputs - mean) / deviation, np.eye(len(ACTIONS))[lessons.actions]

    # A take-off is one frame among a hundred idle ones, so rare situations are drawn more often.
    situations = 2 * lessons.actions + lessons.airborne
    chances = np.bincount(situations)[situations] ** -0.5
    rows = rng.choice(len(inputs), (epochs, SAMPLES_AN_EPOCH), p=chances / chances.sum())
    for epoch, rate in zip(rows, np.geomspace(FIRST_RATE, LAST_RATE, epochs), strict=True):
        network.fit(inputs[epoch], targets[epoch], 1, float(rate), "ce")

    # Fold the standardising into the first layer. Softmax goes: the largest output is the same.
    (matrix, biases), *others = network.layers()
    layers = [(matrix / deviation, biases - matrix / deviation @ mean), *others]
    weights = np.concatenate([np.column_stack(layer).ravel() for layer in layers])
    origin = {"method": "taught", "seed": seed, "frames": len(inputs), "epochs": epochs}
    return Brain.of(spec, weights.astype(np.float32), origin, lessons.rules)


def agreement(brain: Brain, lessons: Lessons) -> float:
    """The share of the frames on which the brain does as the player did."""
    return float((brain.network.predict(lessons.inputs).argmax(axis=1) == lessons.actions).mean())
