"""Drills: short pieces cut from a course, so that rare situations count in selection.

A drill is stored as its course's seed and the frame that it leads up to.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from game.engine.batches import run_batch
from game.engine.kernel import Weights
from game.engine.spec import Spec
from game.engine.track import wind
from game.evaluation.outcomes import OUTCOME_FIELDS
from game.training.practice import make_practice
from game.world.clocks import STANDARD_DT
from game.world.courses import Courses
from game.world.lanes import Records
from game.world.rules import CHROME, Rules

# One that was cut from a crash also says whose: the generation, from 1, and the member's row.
DRILL = np.dtype(
    [("seed", "u8"), ("frame", "i8"), ("generation", "i8"), ("member", "i8"), ("practice", "?")]
)
DRILL_MS, LEAD_MS = 1800, 1400
ROOM_FRAMES = 20  # the least time in which the first obstacle can arrive
RANDOM_FRAMES = (300, 400)  # by then obstacles have reached the dino on any screen
NEWEST_SHARE, OLDER_SHARE = 0.25, 0.5
MOST_NEW_DRILLS = 8
PRACTICES_A_DRILL, MOST_PRACTICES, PRACTICE_FRAMES = 4, 64, 2000
KEPT_CRASHES = 600


@dataclass(frozen=True, eq=False)
class DrillResults:
    drills: Records
    courses: Courses  # each at the start of its drill
    lengths: NDArray[np.int64]  # in frames
    # (members, drills): OUTCOME_FIELDS, `stuck` and `margin`, as each left the drill
    dinos: Records

    @cached_property
    def passes(self) -> NDArray[np.bool_]:
        return np.asarray(self.dinos["frames"] == self.lengths)

    @cached_property
    def passed(self) -> NDArray[np.int64]:
        """How many each member passed."""
        return np.asarray(self.passes.sum(axis=1))

    @property
    def steps(self) -> int:
        return int(np.minimum(self.dinos["frames"] + 1, self.lengths).sum())


def choose_drills(count: int, crashes: Records, rng: np.random.Generator) -> Records:
    """The newest crashes, some older ones, and for the rest random moments."""
    newest, older = np.split(crashes[::-1], [int(count * NEWEST_SHARE)])
    revisited = rng.choice(older, min(int(count * OLDER_SHARE), len(older)), replace=False)
    fresh = _on_new_courses(count - len(newest) - len(revisited), rng)
    fresh["frame"] = rng.integers(*RANDOM_FRAMES, len(fresh))
    return np.concatenate([newest, revisited, fresh])


def crash_drills(courses: Records, dinos: Records) -> Records:
    """For the first few `dinos` who crashed. `courses` are drills that say only where each ran."""
    crashed = np.flatnonzero(dinos["crashed"])[:MOST_NEW_DRILLS]
    drills: Records = courses[crashed]
    drills["frame"] = dinos["frames"][crashed]
    return drills


def _on_new_courses(count: int, rng: np.random.Generator) -> Records:
    drills = np.zeros(count, DRILL)
    drills["seed"], drills["practice"] = rng.integers(2**64, size=count, dtype=np.uint64), True
    return drills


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

    def practise(
        self,
        spec: Spec,
        weights: Weights,
        wanted: int,
        rng: np.random.Generator,
        threads: int | None,
    ) -> tuple[Records, int]:
        """Let one member play new practice courses, the more the more drills are `wanted`.

        Returns drills from its crashes, and its steps.
        """
        places = _on_new_courses(min(PRACTICES_A_DRILL * wanted, MOST_PRACTICES), rng)
        (dinos,) = run_batch(spec, weights[None], self._new(places), PRACTICE_FRAMES, threads)
        return crash_drills(places, dinos), int((dinos["frames"] + dinos["crashed"]).sum())

    def courses(self, drills: Records) -> tuple[Courses, NDArray[np.int64]]:
        """Each drill's course at its start, and its length in frames."""
        courses = self._new(drills)
        keys = drills[["seed", "frame"]].tolist()
        for index, key in enumerate(keys):
            courses.state[index] = self._starts.pop(key, courses.state[index])
        frame_ms = courses.typical_frame_ms()
        starts = drills["frame"] - (LEAD_MS / frame_ms).astype(np.int64)
        room = ROOM_FRAMES + (self._rules.delay + self._rules.jitter) / STANDARD_DT
        wind(courses, starts, room)
        self._starts |= zip(keys, courses.state.copy(), strict=True)
        for stale in list(self._starts)[: -2 * KEPT_CRASHES]:
            del self._starts[stale]
        return courses, (DRILL_MS / frame_ms).astype(np.int64)

    def _new(self, drills: Records) -> Courses:
        courses = Courses.from_seeds(drills["seed"], self._screens, self._rules)
        make_practice(courses.state, drills["practice"], self._rules)
        return courses
