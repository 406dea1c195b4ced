"""What both environments are made of: any number of dinos, each on courses of its own."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from brain.compiling import compiled, inlined
from brain.errors import InputError
from game.engine.block import LANES, aligned, block_layout
from game.engine.codegen import block_sensor
from game.engine.episodes import Beginnings, begin_all, begin_next, play_frame, read_sensors
from game.engine.frame import Extras
from game.world.challenges import Hz, changed_rules, screens
from game.world.courses import check_seeds
from game.world.dino import ACTIONS
from game.world.lanes import Record, Records
from game.world.rules import CHROME
from game.world.sensors import sensors_named

Observations = NDArray[np.float32]

RUNNING, CRASHED, OUT_OF_TIME, BEGUN = range(4)
_BOUND = 10.0  # no input gets there, under any rules


def refuse_options(options: Mapping[str, Any] | None) -> None:
    if options:
        raise InputError(
            f"reset takes no options, but was given {options!r}; "
            "choose the game when you make the environment"
        )


class EnvBatch:
    def __init__(
        self,
        count: int,
        sensors: str | Sequence[str],
        hz: Hz,
        game: Mapping[str, Any],
    ) -> None:
        names, self.rules = sensors_named(sensors), changed_rules(CHROME, game)
        self.observation_space = spaces.Box(-_BOUND, _BOUND, (len(names),), np.float32)
        self.action_space = spaces.Discrete(len(ACTIONS))
        lanes = 1 if count == 1 else LANES
        self.blocks = aligned(block_layout(lanes), -(-count // lanes))
        self.screens = screens(hz, self.rules)
        self.beginnings = Beginnings.of(self.screens, self.rules)
        self.shape, self._extras = (count, len(names)), Extras.of(names, self.rules, observed=False)
        self._sensor = block_sensor(names, lanes)
        self.events = np.zeros(count, np.int8)  # what the last step brought each dino
        self.has_begun = False

    def reset(self, seeds: Sequence[int | None], rng: np.random.Generator) -> Observations:
        """A dino whose seed is None takes its next course, or at first a random one."""
        given = {index: seed for index, seed in enumerate(seeds) if seed is not None}
        if not given and self.has_begun:
            return self._begin_next()
        checked = check_seeds(list(given.values()))
        if self.has_begun:
            self._begin_next()
            chosen = self.blocks["courses"]["seed"].flatten()[: len(seeds)]
        else:
            chosen = rng.integers(2**63, size=len(seeds), dtype=np.uint64)
        chosen[list(given)] = checked
        begin_all(self.blocks, chosen, self.beginnings)
        self.events[:], self.has_begun = BEGUN, True
        return self.step(np.empty(0, np.int64), 0)

    def _begin_next(self) -> Observations:
        self.events[:] = OUT_OF_TIME
        return self.step(np.zeros(len(self.events), np.int64), 0)

    def step(self, actions: NDArray[np.int64], limit: int) -> Observations:
        """Play a frame, or with no actions only look. A dino that was done begins anew instead."""
        seen = np.empty(self.shape, np.float32)
        sensing = self._sensor.address, *self._extras
        _step(self.blocks, *self.beginnings, *sensing, actions, limit, self.events, seen)
        return seen


@compiled
def _step(
    blocks: Records,
    dino: Records,  # these five are `Beginnings`, which numba would be slower to take as a tuple
    blanks: Records,
    is_real: NDArray[np.bool_],
    tape: NDArray[np.float64],
    draws: NDArray[np.float64],
    sensor: int,
    further: bool,  # and these four are `Extras`
    noisy_inputs: int,
    late: bool,
    observed: bool,
    actions: NDArray[np.int64],
    limit: int,
    events: NDArray[np.int8],
    seen: Observations,
) -> None:
    beginnings = Beginnings(dino, blanks, is_real, tape, draws)
    extras = Extras(further, noisy_inputs, late, observed)
    for number in range(len(blocks)):
        block = blocks[number]
        first = number * len(block.actions)
        used = min(len(block.actions), len(events) - first)
        if len(actions):
            _play(block, beginnings, extras, actions[first:], limit, events[first:], used)
        read_sensors(block, sensor, extras)
        rows = seen[first:]
        for column in range(seen.shape[1]):
            for lane in range(used):
                rows[lane, column] = block.inputs[column, lane]


@inlined
def _play(
    block: Record,
    beginnings: Beginnings,
    extras: Extras,
    actions: NDArray[np.int64],
    limit: int,
    events: NDArray[np.int8],
    used: int,
) -> None:
    for lane in range(used):
        block.actions[lane] = actions[lane]
    play_frame(block, beginnings.tape, beginnings.draws, extras)
    for lane in range(used):
        if events[lane] == CRASHED or events[lane] == OUT_OF_TIME:
            begin_next(block, lane, beginnings)
            events[lane] = BEGUN
        elif block.crashes[lane]:
            events[lane] = CRASHED
        else:
            events[lane] = OUT_OF_TIME if block.courses.frame[lane] == limit else RUNNING
