"""Which game is played: named challenges, rule values given by name, and screens."""

import math
from collections.abc import Mapping
from typing import Any

import msgspec

from brain.errors import InputError, check_choice, check_count, check_number
from game.arena.limits import MAX_HZ, MIN_HZ
from game.world.clocks import SCREEN_MIX, STANDARD
from game.world.rules import BOUNDS, CHROME, LONGEST_LAG, Rules

CHALLENGES = {
    "none": CHROME,
    "human": Rules(delay=200.0, jitter=33.0),
    "fog": Rules(noise=0.05),
    "crowded": Rules(gap_coefficient=0.1, bird_speed=6.0),
    "gauntlet": Rules(gap_coefficient=0.1, bird_speed=6.0, delay=200.0, jitter=33.0),
}


def expand_challenge(values: Mapping[str, Any]) -> dict[str, Any]:
    """`values` with any `challenge` replaced by all its rule values. The others win over them."""
    others = dict(values)
    if "challenge" not in others:
        return others
    name = check_choice("challenge", str(others.pop("challenge")).lower(), CHALLENGES)
    return msgspec.structs.asdict(CHALLENGES[name]) | others


def changed_rules(rules: Rules, values: Mapping[str, Any]) -> Rules:
    """`values` holds rule values by name, and perhaps a `challenge`."""
    changes = {
        check_choice("rule", name, BOUNDS): check_number(name, value, *BOUNDS[name])
        for name, value in expand_challenge(values).items()
    }
    try:
        return Rules(**(msgspec.structs.asdict(rules) | changes))
    except ValueError as error:
        raise InputError(str(error)) from None


def screens(hz: int | str | None, rules: Rules = CHROME) -> tuple[int, ...]:
    """Standard frames, one refresh rate, or with `mixed` those of validation."""
    if hz is None:
        return (STANDARD,)
    if hz == "mixed":
        return SCREEN_MIX
    rate, longest_ms = check_count("hz", hz, MIN_HZ, MAX_HZ), rules.delay + rules.jitter
    if rate * longest_ms > 1000 * LONGEST_LAG:
        fastest = math.floor(1000 * LONGEST_LAG / longest_ms)
        raise InputError(f"a delay of up to {longest_ms:g} ms allows at most {fastest} Hz")
    return (rate,)
