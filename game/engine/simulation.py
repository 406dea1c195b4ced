"""Dinos in play."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from game.engine.block import LANES, aligned, new_block
from game.engine.codegen import player, scroller
from game.engine.frame import MEASURED, Extras
from game.engine.jit import WIDTH
from game.engine.kernel import LONGEST_STRETCH, Weights, play
from game.world.courses import Courses
from game.world.dino import new_dinos
from game.world.lanes import one_lane
from game.world.unfolding import FRAME

if TYPE_CHECKING:
    from game.engine.spec import Spec

NO_LOG = np.empty((0, 0), np.uint8)
_CACHED_WEIGHTS = 50_000  # 200 kB: a block's weights must stay in the L2 cache

Frames = int | NDArray[np.int64]  # one length, or one for each course


class Simulation:
    """A dino for each row of `weights` on each course: first all of the first course, and so on.

    `dinos`, their `memory` and its own copy of the `courses` are all its state. Those who have
    crashed stay as they are. A course that is shared stops some way after the last crash.
    """

    def __init__(self, spec: "Spec", weights: Weights, courses: Courses) -> None:
        if weights.shape[1] != spec.parameter_count:
            raise ValueError(f"a policy of this kind needs {spec.parameter_count} weights")
        self.spec, self.courses = spec, courses.copy()
        self.weights = _read_only(np.ascontiguousarray(weights, np.float32))
        self.dinos = new_dinos(len(weights) * len(courses))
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
        self, frames: Frames, observed: int = MEASURED, log: NDArray[np.uint8] = NO_LOG
    ) -> None:
        """It is faster the less closely the dinos are `observed`."""
        spec, weights, courses = self.spec, self.weights, self.courses
        one_policy = len(weights) == 1
        own_courses = one_policy and len(courses) > 1 and np.ndim(frames) == 0
        shape = (1, len(courses)) if own_courses else (len(courses), len(weights))
        extras = Extras.of(spec.sensors, courses.rules, observed)
        scrolls = scroller(extras, not own_courses)
        plays = player(spec, extras, not own_courses, one_policy)
        if one_policy:
            lanes, lane_weights = LANES, weights.copy()[None]
        else:
            registers = _CACHED_WEIGHTS // (WIDTH * spec.parameter_count)
            lanes = min(max(registers, 1) * WIDTH, LANES)
            lane_weights = aligned(np.float32, lanes // WIDTH, spec.parameter_count, WIDTH)
        lengths = np.full(shape[0], frames, np.int64)
        play(
            scrolls.address,
            plays.address,
            own_courses,
            weights,
            lane_weights,
            lanes,
            one_lane(self.dinos).reshape(shape),
            self.memory.reshape(*shape, spec.memory_size),
            aligned(np.float32, spec.memory_size, LANES),
            one_lane(courses.state),
            courses.tape,
            courses.draws,
            new_block(),
            one_lane(np.empty(min(lengths.max(), LONGEST_STRETCH), FRAME)),
            lengths,
            log.reshape(*shape, log.shape[1]),
        )


def _read_only(weights: Weights) -> Weights:
    """Numba would compile the kernel once for writable arrays and once for others."""
    view = weights.view()
    view.flags.writeable = False
    return view
