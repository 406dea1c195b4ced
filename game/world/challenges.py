"""Which game is played: named challenges, rule values given by name, and screens."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import msgspec

from brain.errors import InputError, check_choice, check_count, check_number, whole_numbers
from game.limits import MAX_HZ, MIN_HZ
from game.world.clocks import ANY_SCREEN, FASTEST_HZ, SCREEN_MIX, SLOWEST_HZ, STANDARD, refresh_rate
from game.world.rules import BOUNDS, CHROME, LONGEST_LAG, Rules
from game.world.sensors import DEFAULT_SENSORS

Hz: TypeAlias = int | str | Sequence[int] | None

SCREEN_SETS = {"any": ANY_SCREEN, "mixed": SCREEN_MIX, "standard": (STANDARD,)}
_SET_WORDS = {
    "any": f"on screens from {SLOWEST_HZ} to {FASTEST_HZ} Hz",
    "mixed": "on standard frames and at 60, 120 and 144 Hz",
    "standard": "on standard frames only",
}
_HZ_FORMS = f"hz must be {', '.join(SCREEN_SETS)} or refresh rates, as in 60 or 30,60,144"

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


def sensors_for(rules: Rules) -> tuple[str, ...]:
    """The default six, and those that make up for what this game takes away."""
    is_crowded = rules.gap_coefficient < CHROME.gap_coefficient
    needs = [
        (rules.delay > 0, ("arrival", "recent_jumps", "recent_ducks")),  # it must act well ahead
        (rules.noise > 0, ("arrival", "time_to_contact", "vertical_velocity")),  # second readings
        (is_crowded, ("arrival", "next_distance", "next_clearance", "vertical_velocity")),
        (is_crowded and rules.delay > 0, ("next_arrival",)),
    ]
    added = (sensor for is_needed, sensors in needs if is_needed for sensor in sensors)
    return *DEFAULT_SENSORS, *dict.fromkeys(added)


def screens(hz: Hz, rules: Rules = CHROME) -> tuple[int, ...]:
    """The screens of a named set, or of one or more rates. None means standard frames."""
    name = hz_text(hz)
    chosen = SCREEN_SETS[name] if name in SCREEN_SETS else tuple(map(int, name.split(",")))
    longest_ms = rules.delay + rules.jitter
    if longest_ms and max(map(refresh_rate, chosen)) * longest_ms > 1000 * LONGEST_LAG:
        fastest = math.floor(1000 * LONGEST_LAG / longest_ms)
        raise InputError(f"a delay of up to {longest_ms:g} ms allows at most {fastest} Hz")
    return chosen


def hz_text(hz: Hz) -> str:
    """The one way to write `hz`: the name of a set, or rising rates with commas between."""
    if hz is None:
        return "standard"
    if isinstance(hz, str):
        if (name := hz.strip().lower()) in SCREEN_SETS:
            return name
        if not name[:1].isdigit():
            raise InputError(f"{_HZ_FORMS}, not {hz!r:.40}")
        hz = whole_numbers("hz", name)
    rates = hz if isinstance(hz, list | tuple | range) else [hz]
    if not rates:
        raise InputError(_HZ_FORMS)
    return ",".join(map(str, sorted({check_count("hz", rate, MIN_HZ, MAX_HZ) for rate in rates})))


def on_screens(hz: Hz) -> str:
    """Words to follow "Mastered" or "survived", as in "at 60 and 144 Hz"."""
    name = hz_text(hz)
    *others, last = name.split(",")
    return _SET_WORDS.get(name, f"at {', '.join(others)}{' and ' * bool(others)}{last} Hz")
