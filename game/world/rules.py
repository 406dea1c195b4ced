"""The rule values that are data, and the player's handicaps."""

from typing import Annotated, Self

import msgspec

RULES_VERSION = 1  # changes only when the same actions on the same course play out differently

LONGEST_LAG = 63  # frames: a dino remembers its decisions in the bits of a word

# A slower start or smaller gaps would need more obstacle slots.
BOUNDS = {
    "start_speed": (6, 50),
    "top_speed": (6, 50),
    "acceleration": (0, 1),
    "gap_coefficient": (0.1, 10),
    "bird_speed": (6, 50),
    "delay": (0, 400),
    "jitter": (0, 200),
    "noise": (0, 1),
}
_BOUNDED = {name: msgspec.Meta(ge=least, le=most) for name, (least, most) in BOUNDS.items()}


class Rules(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The defaults are Chrome's."""

    start_speed: Annotated[float, _BOUNDED["start_speed"]] = 6.0
    top_speed: Annotated[float, _BOUNDED["top_speed"]] = 13.0
    acceleration: Annotated[float, _BOUNDED["acceleration"]] = 0.001
    gap_coefficient: Annotated[float, _BOUNDED["gap_coefficient"]] = 0.6
    bird_speed: Annotated[float, _BOUNDED["bird_speed"]] = 8.5
    delay: Annotated[float, _BOUNDED["delay"]] = 0.0  # ms from a decision to its key
    jitter: Annotated[float, _BOUNDED["jitter"]] = 0.0  # ms by which that varies, either way
    noise: Annotated[float, _BOUNDED["noise"]] = 0.0  # the deviation added to every input

    def __post_init__(self) -> None:
        if self.top_speed < self.start_speed:
            raise ValueError("top_speed must not be below start_speed")
        if self.jitter > self.delay or self.delay + self.jitter > BOUNDS["delay"][1]:
            raise ValueError("jitter must not exceed delay, nor the two together 400 ms")

    def without_handicaps(self) -> Self:
        return msgspec.structs.replace(self, delay=0.0, jitter=0.0, noise=0.0)

    def changes(self) -> dict[str, float]:
        """The values that are not Chrome's."""
        values = msgspec.structs.asdict(self)
        return {name: value for name, value in values.items() if value != getattr(CHROME, name)}

    def __str__(self) -> str:
        changes = [
            f"{name.replace('_', ' ')} {value:g}{' ms' * (name in ('delay', 'jitter'))}"
            for name, value in self.changes().items()
        ]
        return ", ".join(changes) or "Chrome's rules"


CHROME = Rules()
