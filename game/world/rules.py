"""The rule values that are data."""

from typing import Annotated

import msgspec

RULES_VERSION = 1  # changes only when the same actions on the same course play out differently

_Speed = Annotated[float, msgspec.Meta(ge=6, le=50)]


class Rules(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The defaults are Chrome's. A slower start or smaller gaps would need more obstacle slots."""

    start_speed: _Speed = 6.0
    top_speed: _Speed = 13.0
    acceleration: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.001
    gap_coefficient: Annotated[float, msgspec.Meta(ge=0.6, le=10)] = 0.6
    bird_speed: _Speed = 8.5


CHROME = Rules()
