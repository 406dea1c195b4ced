"""What a player is told. A brain file names its sensors, so a name never changes its meaning."""

from typing import Literal, NamedTuple

from game.world.shapes import STANDING_Y


class Sensor(NamedTuple):
    """A brain's input is `(source[field] - zero) / scale`, plus any noise."""

    source: Literal["frame", "dino"]
    field: str
    zero: float
    scale: float
    label: str
    display: str  # a format for the measurement

    def show(self, reading: float) -> str:
        return self.display.format(reading * abs(self.scale) + 0.0)


_PIXELS, _PACE = "{:.0f} px", "{:.1f} px/frame"
SENSORS = {
    "distance": Sensor("frame", "distance", 0, 600, "distance", _PIXELS),
    "width": Sensor("frame", "width", 0, 75, "width", _PIXELS),
    "height": Sensor("frame", "height", 0, 50, "height", _PIXELS),
    "clearance": Sensor("frame", "clearance", 0, 50, "clearance", _PIXELS),
    "speed": Sensor("frame", "speed", 0, 13, "speed", _PACE),
    "altitude": Sensor("dino", "y", STANDING_Y, -100, "altitude", _PIXELS),
    "vertical_velocity": Sensor("dino", "v", 0, -10, "rising", _PACE),
    "time_to_contact": Sensor("frame", "time_to_contact", 0, 1, "contact in", "{:.2f} s"),
    "next_distance": Sensor("frame", "next_distance", 0, 600, "2nd distance", _PIXELS),
    "next_width": Sensor("frame", "next_width", 0, 75, "2nd width", _PIXELS),
    "next_height": Sensor("frame", "next_height", 0, 50, "2nd height", _PIXELS),
    "next_clearance": Sensor("frame", "next_clearance", 0, 50, "2nd clearance", _PIXELS),
}
DEFAULT_SENSORS = ("distance", "width", "height", "clearance", "speed", "altitude")
