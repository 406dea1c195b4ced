"""Practice courses: short ones that reach a game's hard moments sooner than a whole course does.

One begins at any speed, with no calm before its first obstacle, and every second one has only
narrow gaps. All that happens on it can happen in the game.
"""

import numpy as np
from numpy.typing import NDArray

from game.world.draws import PRACTICE_DRAWS, seeded_draw
from game.world.lanes import Records
from game.world.rules import Rules
from game.world.unfolding import CALM_MS

WHOLE_COURSE = 20_000  # frames, in which a slow game may never reach its top speed
AT_TOP_SPEED = 0.3  # the share that begin there
NARROW_SHARE = 0.1  # of the range of gaps


def make_practice(courses: Records, chosen: NDArray[np.bool_], rules: Rules) -> None:
    """Turn the `chosen` of these new courses into practice courses. Their seeds decide how."""
    seeds = courses["seed"][chosen]
    draws = seeded_draw(seeds, np.full_like(seeds, PRACTICE_DRAWS))
    # Squared, since a slow game is hard in its own way, and soon over.
    progress = np.minimum(draws / (1 - AT_TOP_SPEED), 1) ** 2
    gain = min(rules.top_speed - rules.start_speed, rules.acceleration * WHOLE_COURSE)
    courses["speed"][chosen] += progress * gain
    courses["gap_share"][chosen] = np.where(seeds % 2, NARROW_SHARE, 1)
    courses["clock"][chosen] = CALM_MS
