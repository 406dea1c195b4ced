"""Fitting a brain to recorded play, by backpropagation."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from brain.errors import InputError
from brain.network import Floats, Network
from game.engine.inputs import readings
from game.engine.kernel import Weights
from game.engine.rollout import roll_out
from game.evaluation.survival import unseen_courses
from game.evaluation.traces import Actions
from game.policies.mlp import Brain, MlpSpec
from game.training.validation import VALIDATION_FRAMES
from game.world.courses import Courses
from game.world.dino import IDLE, new_dinos
from game.world.rules import Rules

MISTAKE_MS = 800  # what a player did just before a crash is not worth copying
SAMPLES_AN_EPOCH = 4000
FIRST_RATE, LAST_RATE = 0.02, 0.0005
EPOCHS_A_FIT = 60  # more hardly help one fit
VALIDATION_COURSES = 200


class Lessons(NamedTuple):
    inputs: Floats
    actions: Actions
    airborne: NDArray[np.int64]
    rules: Rules
    fastest: float  # the highest speed that was played


def lessons_from(runs: Iterable[tuple[Courses, Actions]], sensors: tuple[str, ...]) -> Lessons:
    """What the dino sensed before each frame, and what the player then did."""
    parts, games, fastest = [], set(), 0.0
    for course, actions in runs:
        games.add(course.rules)
        rollout = roll_out(new_dinos(1), course.copy(), actions[None])
        before, clock = (
            np.concatenate([new_dinos(1), rollout.dinos[:-1, 0]]),
            rollout.course["clock"],
        )
        sound = clock <= clock[-1] - MISTAKE_MS * rollout.dinos["crashed"][-1, 0]
        fastest = rollout.frames["speed"][sound].max(initial=fastest)
        inputs = readings(sensors, rollout.frames, before)
        parts.append((inputs[sound], actions[: len(rollout)][sound], before["airborne"][sound]))
    if len(games) > 1:
        raise InputError(
            "the traces were played under different rules, and a brain learns one game"
        )
    inputs, actions, airborne = map(np.concatenate, zip(*parts, strict=True))
    lessons = Lessons(inputs, actions, airborne, games.pop(), float(fastest))
    if (lessons.actions == IDLE).all():
        raise InputError("the traces hold no jump or duck to learn from; play for longer")
    return lessons


def teach(lessons: Lessons, spec: MlpSpec, epochs: int, seed: int) -> Brain:
    """The best player among several fits, which share the `epochs`.

    Fits that agree equally well with the player differ widely where the traces show little, as at
    birds and high speeds, and one wrong move ends a game. Only playing tells them apart.
    """
    rng, fits = np.random.default_rng(seed), max(1, epochs // EPOCHS_A_FIT)
    series = int(rng.integers(2**40, 2**53))  # beyond what a person would type for `dino eval`
    courses = unseen_courses(series, VALIDATION_COURSES, None, lessons.rules)
    origin = {"method": "taught", "seed": seed, "frames": len(lessons.inputs), "epochs": epochs}
    played = []
    for _ in range(fits):
        weights = _fit(lessons, spec, epochs // fits, rng)
        brain = Brain.of(spec, weights, origin, lessons.rules)
        dinos = brain.run(courses, VALIDATION_FRAMES)
        played.append((dinos["frames"].sum(), brain))
        if not dinos["crashed"].any():
            break
    return max(played, key=lambda pair: pair[0])[1]


def _fit(lessons: Lessons, spec: MlpSpec, epochs: int, rng: np.random.Generator) -> Weights:
    network = Network(spec.sizes, spec.activation, "softmax", rng)
    mean, deviation = lessons.inputs.mean(axis=0), np.maximum(lessons.inputs.std(axis=0), 0.1)
    inputs = (lessons.inputs - mean) / deviation

    # A take-off is one frame among a hundred idle ones, so rare situations are drawn more often.
    situations = 2 * lessons.actions + lessons.airborne
    chances = np.bincount(situations)[situations] ** -0.5
    rows = rng.choice(len(inputs), (epochs, SAMPLES_AN_EPOCH), p=chances / chances.sum())
    for epoch, rate in zip(rows, np.geomspace(FIRST_RATE, LAST_RATE, epochs), strict=True):
        network.fit(inputs[epoch], lessons.actions[epoch], 1, float(rate), "ce")

    # Fold the standardising into the first layer. Softmax goes: the largest output is the same.
    (matrix, biases), *others = network.layers()
    layers = [(matrix / deviation, biases - matrix / deviation @ mean), *others]
    return np.concatenate([np.column_stack(layer).ravel() for layer in layers], dtype=np.float32)


def agreement(brain: Brain, lessons: Lessons) -> float:
    """The share of the frames on which the brain does as the player did."""
    return float((brain.network.predict(lessons.inputs).argmax(axis=1) == lessons.actions).mean())
