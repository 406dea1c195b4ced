"""What a dino senses, and what a policy makes of it, for code outside the kernel."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.engine.block import Memory
from game.engine.codegen import rows_decider
from game.engine.frame import Extras
from game.engine.jit import WIDTH
from game.engine.kernel import Weights
from game.engine.spec import Spec
from game.engine.track import lay
from game.world.clocks import STANDARD_DT
from game.world.courses import Courses
from game.world.lanes import Records
from game.world.lookahead import arrival, time_to_contact
from game.world.sensors import MAX_SENSORS, Sensor, sense
from game.world.shapes import FIELD_WIDTH, FLOOR, SHAPES
from game.world.unfolding import FRAME, pixels_moved

Inputs = NDArray[np.float64]


def ahead(course: Courses) -> Records:
    """An array of one FRAME record: the coming one, which holds what a dino senses now."""
    noisy_inputs = MAX_SENSORS if course.state["noise"][0] else 0
    frame = np.zeros(1, FRAME)
    lay(course.copy(), Extras(noisy_inputs=noisy_inputs), frame, course.state[:0])
    return frame


def facing(figure: int, distances: ArrayLike, speeds: ArrayLike) -> Records:
    """FRAME records of standard frames, with one of SHAPES alone at each distance and speed."""
    shape, (distance, speed) = SHAPES[figure], np.broadcast_arrays(distances, speeds)
    seen = np.zeros(distance.size, FRAME)
    seen["distance"], seen["speed"] = distance.ravel(), speed.ravel()
    seen["width"], seen["height"] = shape.width, shape.height
    seen["clearance"], seen["next_distance"] = FLOOR - shape.y - shape.height, FIELD_WIDTH
    seen["pace"] = pixels_moved(seen["speed"], STANDARD_DT) / STANDARD_DT
    seen["time_to_contact"] = time_to_contact(seen["distance"], seen["speed"])
    seen["arrival"] = arrival(seen["distance"], shape.width, seen["pace"])
    seen["next_arrival"] = arrival(FIELD_WIDTH, 0, seen["speed"] / STANDARD_DT)
    return seen


def readings(sensors: tuple[str, ...], frames: Records, dinos: Records) -> Inputs:
    """The inputs for FRAME records and one DINO record or as many, (frames, sensors)."""

    def measure(sensor: Sensor) -> Inputs:
        return (dinos if sensor.source == "dino" else frames)[sensor.field]

    rows = np.empty((len(frames), len(sensors)))
    for column, values in enumerate(sense(sensors, measure, lambda n: frames["noise"][:, n])):
        rows[:, column] = values
    return rows


def decide(
    spec: Spec, weights: Weights, inputs: Inputs, memory: Memory | None = None
) -> NDArray[np.intp]:
    """The action for each row of `inputs`, by the code that the kernel runs.

    Each row is decided from the one `memory`, or from that of a new dino.
    """
    count = -(-len(inputs) // WIDTH) * WIDTH
    columns, actions = np.zeros((len(spec.sensors), count)), np.empty(count, np.float32)
    columns[:, : len(inputs)] = inputs.T
    kept = np.zeros((spec.memory_size, count), np.float32)
    if memory is not None:
        kept[:] = memory[:, None]
    rows_decider(spec)(columns, actions, np.ascontiguousarray(weights), kept, count=count)
    return actions[: len(inputs)].astype(np.intp)
