"""What a player is told. A brain file names its sensors, so a name never changes its meaning."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.world.shapes import STANDING_Y


class Sensor(NamedTuple):
    """A brain's input is `(source[field] - zero) / scale`."""

    source: Literal["frame", "dino"]
    field: str
    zero: float
    scale: float
    label: str
    display: str  # a format for the measurement

    def show(self, reading: float) -> str:
        return self.display.format(reading * abs(self.scale) + 0.0)


SENSORS = {
    "distance": Sensor("frame", "distance", 0, 600, "distance", "{:.0f} px"),
    "width": Sensor("frame", "width", 0, 75, "width", "{:.0f} px"),
    "height": Sensor("frame", "height", 0, 50, "height", "{:.0f} px"),
    "clearance": Sensor("frame", "clearance", 0, 50, "clearance", "{:.0f} px"),
    "speed": Sensor("frame", "speed", 0, 13, "speed", "{:.1f} px/frame"),
    "altitude": Sensor("dino", "y", STANDING_Y, -100, "altitude", "{:.0f} px"),
}
DEFAULT_SENSORS = ("distance", "width", "height", "clearance", "speed", "altitude")


def readings(names: tuple[str, ...], frames: Any, dinos: Any) -> NDArray[np.float64]:
    """The inputs for an array of FRAME records and one DINO record or as many, (frames, names)."""
    rows = np.empty((len(frames), len(names)))
    for column, name in enumerate(names):
        sensor = SENSORS[name]
        source = frames if sensor.source == "frame" else dinos
        rows[:, column] = (source[sensor.field] - sensor.zero) / sensor.scale
    return rows
