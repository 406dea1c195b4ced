"""Which players can be played together, in the lanes of one simulation."""

import math
from collections import defaultdict
from collections.abc import Sequence

from game.policies.interface import Policy


def crowds(players: Sequence[object], most_weights: float = math.inf) -> list[list[int]]:
    """The places of those that differ only in their weights. A function is always alone."""
    found = defaultdict[object, list[int]](list)
    for place, player in enumerate(players):
        if isinstance(player, Policy) and 0 < len(player.weights) <= most_weights:
            found[player.spec, player.rules].append(place)
        else:
            found[place].append(place)
    return list(found.values())
