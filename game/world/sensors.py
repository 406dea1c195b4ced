"""What a player is told. A brain file names its sensors, so a name never changes its meaning."""

from typing import Literal, NamedTuple

from game.world.shapes import STANDING_Y


class Sensor(NamedTuple):
    """A brain's input is `(source[field] - zero) / scale`."""

    source: Literal["frame", "dino"]
    field: str
    zero: float
    scale: float
    unit: str


SENSORS = {
    "distance": Sensor("frame", "distance", 0, 600, "px"),
    "width": Sensor("frame", "width", 0, 75, "px"),
    "height": Sensor("frame", "height", 0, 50, "px"),
    "clearance": Sensor("frame", "clearance", 0, 50, "px"),
    "speed": Sensor("frame", "speed", 0, 13, "px/frame"),
    "altitude": Sensor("dino", "y", STANDING_Y, -100, "px"),
}
DEFAULT_SENSORS = ("distance", "width", "height", "clearance", "speed", "altitude")
