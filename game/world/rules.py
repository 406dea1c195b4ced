"""The rule values that are data."""

import msgspec

RULES_VERSION = 1  # changes only when the same actions on the same course play out differently


class Rules(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The defaults are Chrome's."""

    start_speed: float = 6.0
    top_speed: float = 13.0
    acceleration: float = 0.001
    gap_coefficient: float = 0.6
    bird_speed: float = 8.5


CHROME = Rules()
