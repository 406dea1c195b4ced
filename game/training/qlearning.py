"""Q-learning on the runner itself: a crash costs 1, and nothing else is rewarded."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from brain.compiling import compiled, inlined
from brain.tabular.learning import update
from brain.tabular.table import best_value
from game.engine.block import LANES, aligned, block_layout
from game.engine.codegen import block_sensor
from game.engine.episodes import Beginnings, begin_all, begin_next, play_frame, read_sensors
from game.engine.frame import UNOBSERVED, Extras
from game.policies.q_table import Axis, QTable, TableSpec, with_bin
from game.training.validation import Validation, validate
from game.world.challenges import screens
from game.world.lanes import Record, Records
from game.world.rules import Rules

ROUND_STEPS = 1_000_000  # between validations
COURSE_FRAMES = 10_000
RATE_START = 1.0

# Time to contact makes speed needless, and the table seven times smaller and quicker to fill.
SPEC = TableSpec(
    (
        Axis("width", 0.1, 1.1, 5),
        Axis("height", 0.65, 1.05, 3),
        Axis("clearance", -0.25, 1.25, 3),
        Axis("time_to_contact", -0.3, 0.6, 36),
        Axis("altitude", -0.095, 1.005, 11),
        Axis("vertical_velocity", -1.05, 0.95, 4),
    )
)


class Recipe(NamedTuple):
    discount: float
    epsilon: float  # a little is enough: an untried action is worth 0, the most there can be
    rate_decay: float


class Round(NamedTuple):
    learning_steps: int  # so far, like `agent_steps`, which also counts validation
    agent_steps: int
    best: QTable
    validation: Validation  # of the best

    @property
    def mastered(self) -> bool:
        return self.validation.mastered


def rounds(
    recipe: Recipe, seed: int, hz: str, rules: Rules, threads: int | None = None
) -> Iterator[Round]:
    """Learn without end. After each round the greedy player is validated, as a champion is."""
    rng, blocks = np.random.default_rng(seed), aligned(block_layout(LANES), 1)
    beginnings = Beginnings.of(screens(hz, rules), rules)
    begin_all(blocks, rng.integers(2**64, size=LANES, dtype=np.uint64), beginnings)
    q, tries = np.zeros(3 * SPEC.parameter_count), np.zeros(3 * SPEC.parameter_count, np.int64)
    sensor, extras = block_sensor(SPEC.sensors, LANES), Extras.of(SPEC.sensors, rules, UNOBSERVED)
    last: Round | None = None
    while True:
        draws = rng.random((ROUND_STEPS // LANES, LANES), np.float32)
        _learn(blocks, beginnings, sensor.address, extras, SPEC.bins(), recipe, q, tries, draws)
        learnt = (last.learning_steps if last else 0) + draws.size
        table = QTable.of(SPEC, q.reshape(-1, 3).copy(), {}, rules)
        series = int(rng.integers(2**40, 2**53))
        validation, _ = validate(table, series, threads, hz)
        table.origin.update(method="q-learning", seed=seed, steps=learnt, **recipe._asdict())
        table.origin.update(validation=msgspec.to_builtins(validation))
        spent = (last.agent_steps if last else 0) + draws.size + validation.steps
        if last and last.validation.merit >= validation.merit:
            table, validation = last.best, last.validation
        last = Round(learnt, spent, table, validation)
        yield last


@compiled
def _learn(
    blocks: Records,
    beginnings: Beginnings,
    sensor: int,
    extras: Extras,
    bins: NDArray[np.float64],
    recipe: Recipe,
    q: NDArray[np.float64],
    tries: NDArray[np.int64],
    draws: NDArray[np.float32],
) -> None:
    block, rows, pairs = blocks[0], np.empty(LANES), np.empty(LANES, np.int64)
    _find_rows(block, sensor, extras, bins, rows)
    for frame in range(len(draws)):
        for lane in range(LANES):
            first, draw = 3 * int(rows[lane]), draws[frame, lane]
            action = int(q[first + 1] > q[first])
            action = 2 if q[first + 2] > q[first + action] else action
            if draw < recipe.epsilon:
                action = min(int(3 * draw / recipe.epsilon), 2)
            pairs[lane], block.actions[lane] = first + action, action
        play_frame(block, beginnings.tape, beginnings.draws, extras)
        _find_rows(block, sensor, extras, bins, rows)
        anyone_began = False
        for lane in range(LANES):
            pair, first, crashed = pairs[lane], 3 * int(rows[lane]), block.crashes[lane]
            target = -1.0 if crashed else recipe.discount * best_value(q, first, first + 3)
            update(q, pair, target, RATE_START, recipe.rate_decay, tries[pair])
            tries[pair] += 1
            # A dino that has crashed runs on, or it would take long to meet the higher speeds.
            if block.courses.frame[lane] >= COURSE_FRAMES:
                begin_next(block, lane, beginnings)
                anyone_began = True
        if anyone_began:
            _find_rows(block, sensor, extras, bins, rows)


@inlined
def _find_rows(
    block: Record, sensor: int, extras: Extras, bins: NDArray[np.float64], rows: NDArray[np.float64]
) -> None:
    read_sensors(block, sensor, extras)
    rows[:] = 0
    for axis in range(len(bins)):
        low, density, count = bins[axis, 0], bins[axis, 1], bins[axis, 2]
        for lane in range(LANES):
            rows[lane] = with_bin(rows[lane], block.inputs[axis, lane], low, density, count)
