"""Drills: four seconds cut from a course, so that rare situations count in selection.

A drill is stored as its course's seed and the frame that it leads up to.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from brain.compiling import compiled
from game.engine.batches import run_batch
from game.engine.kernel import Weights
from game.engine.spec import Spec
from game.evaluation.outcomes import OUTCOME_FIELDS
from game.world.clocks import STANDARD_DT
from game.world.courses import Courses
from game.world.lanes import Records, one_lane
from game.world.rules import CHROME, Rules
from game.world.shapes import FIELD_WIDTH
from game.world.unfolding import FRAME, Tape, look, unfold

# One that was cut from a crash also says whose: the generation, from 1, and the member's row.
DRILL = np.dtype([("seed", "u8"), ("frame", "i8"), ("generation", "i8"), ("member", "i8")])
DRILL_MS, LEAD_MS = 4000, 3000
ROOM_FRAMES = 20  # the least time in which the first obstacle can arrive
RANDOM_FRAMES = (600, 9000)  # drawn log-uniformly: the slow start is brief, and hard at 144 Hz
KEPT_CRASHES = 600
# On a fast screen a fast fall can leave the dino stuck, and then stand it up under a bird. That
# kills too rarely for selection to notice, and traps a third of all runs unless it fails a drill.
LONGEST_STUCK_MS = 100


@dataclass(frozen=True, eq=False)
class DrillResults:
    drills: Records
    courses: Courses  # each at the start of its drill
    lengths: NDArray[np.int64]  # in frames
    dinos: (
        Records  # (members, drills): OUTCOME_FIELDS, `stuck` and `margin`, as each left the drill
    )

    @cached_property
    def passes(self) -> NDArray[np.bool_]:
        survived = self.dinos["frames"] == self.lengths
        return np.asarray(survived & (self.dinos["stuck"] <= LONGEST_STUCK_MS))

    @cached_property
    def passed(self) -> NDArray[np.int64]:
        """How many each member passed."""
        return np.asarray(self.passes.sum(axis=1))

    @property
    def steps(self) -> int:
        return int(np.minimum(self.dinos["frames"] + 1, self.lengths).sum())


def choose_drills(count: int, crashes: Records, rng: np.random.Generator) -> Records:
    """Up to 3 in 8 are the newest crashes, as many are older ones, and the rest are random."""
    share = count * 3 // 8
    newest, older = np.split(crashes[::-1], [share])
    revisited = rng.choice(older, min(share, len(older)), replace=False)
    fresh = np.zeros(count - len(newest) - len(revisited), DRILL)
    fresh["seed"] = rng.integers(2**64, size=len(fresh), dtype=np.uint64)
    first, last = np.log(RANDOM_FRAMES)
    fresh["frame"] = np.exp(rng.uniform(first, last, len(fresh)))
    return np.concatenate([newest, revisited, fresh])


class DrillRunner:
    """Sets drills. It remembers where they start, since winding a course on takes time."""

    def __init__(self, screens: tuple[int, ...], rules: Rules = CHROME) -> None:
        self._screens, self._rules = screens, rules
        self._starts: dict[tuple[int, int], np.void] = {}

    def run(
        self, spec: Spec, weights: Weights, drills: Records, threads: int | None
    ) -> DrillResults:
        courses, lengths = self.courses(drills)
        dinos = run_batch(
            spec, weights, courses, lengths, threads, (*OUTCOME_FIELDS, "stuck", "margin")
        )
        return DrillResults(drills, courses, lengths, dinos)

    def courses(self, drills: Records) -> tuple[Courses, NDArray[np.int64]]:
        """Each drill's course at its start, and its length in frames."""
        courses = Courses.from_seeds(drills["seed"], self._screens, self._rules)
        keys = drills[["seed", "frame"]].tolist()
        for index, key in enumerate(keys):
            courses.state[index] = self._starts.pop(key, courses.state[index])
        frame_ms = courses.typical_frame_ms()
        starts = drills["frame"] - (LEAD_MS / frame_ms).astype(np.int64)
        room = ROOM_FRAMES + (self._rules.delay + self._rules.jitter) / STANDARD_DT
        scratch = one_lane(np.empty(1, FRAME))
        _wind(one_lane(courses.state), courses.tape, courses.draws, starts, room, scratch)
        self._starts |= zip(keys, courses.state.copy(), strict=True)
        for stale in list(self._starts)[: -2 * KEPT_CRASHES]:
            del self._starts[stale]
        return courses, (DRILL_MS / frame_ms).astype(np.int64)


@compiled
def _wind(
    courses: Records,
    tape: Tape,
    draws: Tape,
    starts: NDArray[np.int64],
    room: float,
    scratch: Records,
) -> None:
    """Wind each course on to its start, and further until a dino there has room to react."""
    frame = scratch[0]
    for index in range(len(courses)):
        course = courses[index]
        while True:
            if course.frame[0] >= starts[index]:
                look(course, frame, 0)
                if frame.distance[0] >= min(room * course.speed[0], FIELD_WIDTH):
                    break
            unfold(course, frame, tape, draws)
