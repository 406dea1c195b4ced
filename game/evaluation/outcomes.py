"""What came of a run, in the words that users' code and fitness formulas read."""

import numpy as np
from numpy.typing import NDArray

from game.world.courses import Courses
from game.world.lanes import Records
from game.world.unfolding import score

_COUNTS = {
    "frames": "frames",
    "crashed": "crashed",
    "jumps": "jumps",
    "ducked": "frames_ducked",
    "airborne": "frames_airborne",
}
OUTCOME = np.dtype(
    [
        ("frames", "i8"),
        ("score", "i8"),
        ("crashed", "?"),
        ("jumps", "i8"),
        ("ducked", "i8"),
        ("airborne", "i8"),
    ]
)
OUTCOME_FIELDS = (*_COUNTS.values(), "distance")  # of DINO


def outcomes_of(dinos: Records, courses: Courses) -> NDArray[np.void]:
    """For dinos, (..., courses), that began where `courses` stand."""
    outcomes = np.empty(dinos.shape, OUTCOME)
    for name, field in _COUNTS.items():
        outcomes[name] = dinos[field]
    outcomes["score"] = score(dinos["distance"] - courses.state["distance"])
    return outcomes
