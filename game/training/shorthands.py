"""From settings as people write them to plain values: presets, challenges, and flags over files."""

from collections.abc import Container, Iterable, Mapping
from typing import Any

import numpy as np

from brain.errors import check_choice, whole_numbers
from brain.formulas import plain_formula
from game.world.challenges import (
    CHALLENGES,
    expand_challenge,
    hz_text,
)
from game.world.sensors import derived_sensors, sensors_named

PRESETS: dict[str, dict[str, Any]] = {
    "classic": {
        "population": 50,
        "drills": 0,
        "strategy": "hall-of-fame",
        "sigma": 0.06,
        "restart": 0,
        "inputs": "raw",
    },
    "top-two": {
        "population": 50,
        "drills": 0,
        "hidden": (8,),
        "activation": "relu",
        "init": "glorot",
        "selection": "top-two",
        "crossover": "layer-swap",
        "mutation": "uniform",
        "sigma": 1.0,
        "rate": 0.4,
        "elites": 0.0,
        "averaging": 0.0,
        "restart": 0,
        "inputs": "raw",
    },
}

# Keys of a file, and flags, that are not themselves stored as settings.
SHORTHANDS = {
    "challenge": f"A named game. One of: {', '.join(CHALLENGES)}. Single rule values win over it.",
    "preset": f"Defaults for teaching: {' or '.join(PRESETS)}. Other settings win over it.",
    "from": "Start from this brain and mutated copies of it.",
}


def spelt_out(values: Mapping[str, Any]) -> dict[str, Any]:
    """`values` with any `preset` and `challenge` replaced by what they stand for."""
    plain = {
        name: value if name == "from" else _tidy(name, value) for name, value in values.items()
    }
    preset = (
        PRESETS[check_choice("preset", plain.pop("preset"), PRESETS)] if "preset" in plain else {}
    )
    return preset | expand_challenge(plain)


def _tidy(name: str, value: Any) -> Any:
    """Letter case does not matter, and a list may be written as it is in a flag."""
    if name == "hidden" and isinstance(value, int | str):
        return () if str(value).lower() == "none" else whole_numbers(name, str(value))
    if name == "hz":
        return hz_text(value)
    if name == "sensors":
        return sensors_named(value)
    if name == "derive":
        return tuple(map(plain_formula, derived_sensors(value)))
    if name == "fitness" and isinstance(value, str):
        return plain_formula(value)
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    return value.lower() if isinstance(value, str) else value


def overridden(stored: Mapping[str, Any], flags: Mapping[str, Any]) -> dict[str, Any]:
    """A file's values under flags, which win over its `changes` too."""
    stored, flags = spelt_out(stored), spelt_out(flags)
    if "changes" in stored:
        stored["changes"] = without(stored["changes"], flags, after=0)
    return stored | flags


def without(
    changes: Iterable[dict[str, Any]], names: Container[str], after: int
) -> tuple[dict[str, Any], ...]:
    """`changes`, of which those after a generation no longer touch the named settings."""
    left = (
        {n: value for n, value in change.items() if n not in names or change["generation"] <= after}
        for change in changes
    )
    return tuple(change for change in left if len(change) > 1)
