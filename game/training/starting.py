"""Starting a run from a policy, which lends the run its shape, its sensors and its game."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from game.policies.interface import Policy
from game.policies.loading import load_policy
from game.training.settings import Settings
from game.training.settings_file import with_home
from game.training.shorthands import spelt_out
from game.world.sensors import SENSORS


def start_of(values: Mapping[str, Any]) -> Policy | None:
    start = values.get("from")
    return start if start is None or isinstance(start, Policy) else load_policy(with_home(start))


def settings_for(values: Mapping[str, Any], start: Policy | None) -> Settings:
    values = spelt_out({name: value for name, value in values.items() if name != "from"})
    if start is None:
        return Settings.from_values(values)
    built_in = [sensor for sensor in start.sensors if sensor in SENSORS]
    inherited: dict[str, Any] = (
        start.settings() | start.rules.changes() | {"sensors": built_in or start.sensors}
    )
    values = inherited | dict(values)
    derived = [sensor for sensor in start.sensors if sensor not in (*SENSORS, *values["sensors"])]
    values["derive"] = tuple(dict.fromkeys([*derived, *values.get("derive", ())]))
    settings = Settings.from_values(values)
    settings.spec.adopt(start, np.random.default_rng(0))  # so a misfit is refused now
    return settings
