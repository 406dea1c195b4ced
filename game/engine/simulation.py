"""Dinos in play."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from game.engine.block import LANES, aligned, block_layout
from game.engine.codegen import block_decider
from game.engine.frame import MEASURED, Extras
from game.engine.jit import WIDTH
from game.engine.kernel import LONGEST_STRETCH, Weights, play_one_course, play_own_courses
from game.world.courses import Courses
from game.world.dino import new_dinos
from game.world.lanes import one_lane
from game.world.unfolding import FRAME

if TYPE_CHECKING:
    from game.engine.spec import Spec

NO_LOG = np.empty((0, 0), np.uint8)


class Simulation:
    """Either each row of `weights` is a dino on the one course, or the one row plays each course.

    `dinos`, their `memory` and its own copy of the `courses` are all its state. Those who have
    crashed stay as they are. A course that is shared stops some way after the last crash.
    """

    def __init__(self, spec: "Spec", weights: Weights, courses: Courses) -> None:
        if min(len(weights), len(courses)) != 1:
            raise ValueError("each dino needs its own weights or its own course")
        if weights.shape[1] != spec.parameter_count:
            raise ValueError(f"a policy of this kind needs {spec.parameter_count} weights")
        self.spec, self.courses = spec, courses.copy()
        self.weights = _read_only(np.ascontiguousarray(weights, np.float32))
        self.dinos = new_dinos(max(len(weights), len(courses)))
        self.memory = np.zeros((len(self.dinos), spec.memory_size), np.float32)

    @property
    def living(self) -> int:
        return len(self.dinos) - int(self.dinos["crashed"].sum())

    def keys(self, frames: int) -> NDArray[np.uint8]:
        """Advance, and return the keys that were pressed, (dinos, frames)."""
        log = np.zeros((len(self.dinos), frames), np.uint8)
        self.advance(frames, log=log)
        return log

    def advance(
        self, frames: int, observed: int = MEASURED, log: NDArray[np.uint8] = NO_LOG
    ) -> None:
        """It is faster the less closely the dinos are `observed`."""
        spec, weights, courses = self.spec, self.weights, self.courses
        one_course, one_policy = len(courses) == 1, len(weights) == 1
        extras = Extras.of(spec.sensors, courses.rules, observed)
        decider = block_decider(spec, one_course, one_policy, extras.noisy_inputs > 0)
        block = aligned(block_layout(LANES), 1)
        if one_course:
            play, track = play_one_course, one_lane(np.empty(min(frames, LONGEST_STRETCH), FRAME))
        else:
            play, track = play_own_courses, block["frames"]
        if one_policy:
            lane_weights = weights.copy()[None]
        else:
            lane_weights = aligned(np.float32, LANES // WIDTH, spec.parameter_count, WIDTH)
        play(
            decider.address,
            extras,
            weights,
            lane_weights,
            one_lane(self.dinos),
            self.memory,
            aligned(np.float32, spec.memory_size, LANES),
            one_lane(courses.state),
            courses.tape,
            courses.draws,
            block,
            track,
            frames,
            log,
        )


def _read_only(weights: Weights) -> Weights:
    """Numba would compile the kernel once for writable arrays and once for others."""
    view = weights.view()
    view.flags.writeable = False
    return view
