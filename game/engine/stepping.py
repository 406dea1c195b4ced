"""A simulation whose decisions are made in Python, for all living dinos at once in each frame."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from brain.compiling import compiled
from game.engine.block import (
    EMPTY,
    LANES,
    Memory,
    aligned,
    block_layout,
    load_courses,
    load_living,
    log_keys,
    unload,
)
from game.engine.codegen import block_sensor
from game.engine.episodes import play_frame, read_sensors
from game.engine.frame import MEASURED, Extras
from game.engine.kernel import SHORTEST_STRETCH
from game.engine.simulation import NO_LOG, Frames, Simulation
from game.engine.spec import Spec
from game.world.courses import Courses
from game.world.lanes import Records, one_lane
from game.world.unfolding import Tape

Decide = Callable[[NDArray[np.float32]], NDArray[np.int64]]


class SteppedSimulation(Simulation):
    """One dino on each course. `decide` must return 0, 1 or 2 for each row of its inputs."""

    def __init__(self, spec: Spec, courses: Courses, decide: Decide) -> None:
        super().__init__(spec, np.empty((1, 0), np.float32), courses)
        self._decide = decide

    def advance(
        self, frames: Frames, observed: int = MEASURED, log: NDArray[np.uint8] = NO_LOG
    ) -> None:
        if np.ndim(frames) == 0:
            self._play(slice(None), int(frames), observed, log)
        else:
            for index, length in enumerate(np.asarray(frames).tolist()):
                self._play(slice(index, index + 1), length, observed, log)

    def _play(self, part: slice, frames: int, observed: int, log: NDArray[np.uint8]) -> None:
        sensors, dinos, courses = self.spec.sensors, self.dinos[part], self.courses[part]
        sensor, extras = block_sensor(sensors, LANES), Extras.of(sensors, courses.rules, observed)
        state = one_lane(dinos), self.memory[part], one_lane(courses.state)
        tapes, log = (courses.tape, courses.draws), log[part]
        for first in range(0, frames, SHORTEST_STRETCH):  # the living are regrouped in between
            if not (living := int(np.count_nonzero(dinos["crashed"] == 0))):
                return
            blocks = aligned(block_layout(LANES), -(-living // LANES))
            stretch, actions = min(SHORTEST_STRETCH, frames - first), np.empty(0, np.int64)
            fixed: Any = blocks, *state, *tapes, sensor.address, (*extras,), log, first, stretch
            for played in range(stretch + 1):
                inputs = np.empty((living, len(sensors)), np.float32)  # the policy may keep it
                if not (living := _step(played, actions, inputs, *fixed)):
                    break
                actions = self._decide(inputs[:living])


@compiled
def _step(
    played: int,
    actions: NDArray[np.int64],
    inputs: NDArray[np.float32],
    blocks: Records,
    dinos: Records,
    memory: Memory,
    courses: Records,
    tape: Tape,
    draws: Tape,
    sensor: int,
    plain_extras: Any,  # as a plain tuple, which numba takes faster than a named one
    log: NDArray[np.uint8],
    first: int,
    stretch: int,
) -> int:
    """Play the stretch's frame number `played`, or with 0 fill the blocks, and then sense.

    Returns how many are still in the blocks, whose `inputs` are then the first rows.
    """
    extras, none = Extras(*plain_extras), memory[:0]
    waiting = acted = living = 0
    for number in range(len(blocks)):
        block = blocks[number]
        if played:
            for lane in range(LANES):
                if block.owners[lane] != EMPTY:
                    block.actions[lane] = actions[acted]
                    acted += 1
            anyone_crashed = play_frame(block, tape, draws, extras)
            if len(log):
                log_keys(block, log, first + played - 1)
            if anyone_crashed | (played == stretch):
                unload(block, none, dinos, memory, courses, played, played == stretch, True)
        else:
            _, waiting = load_living(block, LANES, none, dinos, memory, waiting)
            load_courses(block, courses)
        read_sensors(block, sensor, extras)
        for lane in range(LANES):
            if block.owners[lane] != EMPTY:
                for column in range(inputs.shape[1]):
                    inputs[np.uint64(living), column] = block.inputs[column, lane]
                living += 1
    return living
