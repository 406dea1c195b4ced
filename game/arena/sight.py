"""What a dino sees, for code outside the kernel."""

import numpy as np
from numpy.typing import NDArray

from brain.compiling import compiled
from game.world.course import FRAME
from game.world.courses import Courses
from game.world.lanes import Records, one_lane
from game.world.perception import Gauges, blur, gauges, look_further, reading


def ahead(course: Courses) -> Records:
    """An array of one FRAME record, of which only what a dino sees now is filled in."""
    frame = np.zeros(1, FRAME)
    _look(one_lane(course.state), one_lane(frame))
    return frame


def readings(names: tuple[str, ...], frames: Records, dinos: Records) -> NDArray[np.float64]:
    """The inputs for FRAME records and one DINO record or as many, (frames, names)."""
    rows = np.empty((len(frames), len(names)))
    _read(gauges(names), one_lane(frames), one_lane(np.array(dinos, ndmin=1)), rows)
    return rows


@compiled
def _look(courses: Records, frames: Records) -> None:
    look_further(courses[0], frames[0])
    blur(courses[0], frames[0], len(frames[0].noise))


@compiled
def _read(gauges: Gauges, frames: Records, dinos: Records, rows: NDArray[np.float64]) -> None:
    for at in range(len(frames)):
        for sensor in range(len(gauges)):
            rows[at, sensor] = reading(gauges, sensor, frames[at], 0, dinos[at % len(dinos)], 0)
