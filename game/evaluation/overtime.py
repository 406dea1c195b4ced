"""A round of a tournament: the standard game, and then levels that get harder without end."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import msgspec

from game.world.courses import Courses
from game.world.rules import BOUNDS, Rules

STANDARD_FRAMES = 20_000  # as in `dino eval`
LEVEL_FRAMES = 300
SPEED_STEP, GAP_STEP, NOISE_STEP = 0.25, 0.05, 0.005


def levels() -> Iterator[tuple[int, int]]:
    """Each level's number and frames. Level 0 is the standard game."""
    return ((level, LEVEL_FRAMES if level else STANDARD_FRAMES) for level in count())


def level_at(frame: int) -> int:
    """That of the frame that follows `frame` others."""
    return max((frame - STANDARD_FRAMES) // LEVEL_FRAMES + 1, 0)


def harder(rules: Rules, level: int) -> Rules:
    """Speed alone would not do, since a fast enough dino passes through a cactus between frames.

    Noise has no limit, so in the end every dino runs blind.
    """
    if not level:
        return rules
    return msgspec.structs.replace(
        rules,
        top_speed=min(rules.top_speed + level * SPEED_STEP, BOUNDS["top_speed"][1]),
        acceleration=max(rules.acceleration, SPEED_STEP / LEVEL_FRAMES),
        gap_coefficient=max(rules.gap_coefficient - level * GAP_STEP, BOUNDS["gap_coefficient"][0]),
        noise=rules.noise + level * NOISE_STEP,
    )


def under(courses: Courses, rules: Rules) -> Courses:
    """The same courses, going on from where they are by other rules with the same delay."""
    changed = replace(courses.copy(), rules=rules)
    for name in ("top_speed", "acceleration", "gap_coefficient", "noise"):
        changed.state[name] = getattr(rules, name)
    return changed
