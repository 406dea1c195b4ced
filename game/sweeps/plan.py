"""A sweep file, and the trials that it asks for."""

import hashlib
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from brain.errors import InputError, check_choice, check_count
from brain.files import naming
from game.policies.interface import Policy
from game.sweeps.exams import Exam, read_exams
from game.training.settings import IN_PYTHON, KEYS, Settings
from game.training.settings_file import path_in, plain_keys, read_table, with_implied
from game.training.shorthands import spelt_out
from game.training.starting import settings_for, start_of
from game.world.rules import RULES_VERSION
from game.world.sensors import DEFAULT_SENSORS

MAX_TRIALS = 10_000
DEFAULT_SEEDS = [1, 2, 3, 4, 5]


@dataclass(frozen=True, eq=False)
class Trial:
    varied: dict[str, str]  # each varied setting's value, as text
    settings: Settings
    start: Policy | None
    exams: list[Exam]  # one for each game of the plan

    @cached_property
    def start_key(self) -> str | None:
        return digest(self.start.sensors, self.start.weights.tolist()) if self.start else None

    @cached_property
    def key(self) -> str:
        return training_key(RULES_VERSION, self.settings, self.start_key)

    @property
    def label(self) -> str:
        return ", ".join(self.varied.values()) or "all"


class Plan(NamedTuple):
    trials: list[Trial]  # seed by seed, so that a sweep that is stopped early is still fair
    games: list[dict[str, str]]  # what [eval] says of each, as text


def training_key(rules_version: int, settings: Settings, start_key: str | None) -> str:
    """Names all that decides a champion, so an edited sweep file never reuses a wrong one."""
    return digest(rules_version, settings.values(), start_key)


def digest(*facts: Any) -> str:
    return hashlib.sha256(msgspec.json.encode(facts, order="sorted")).hexdigest()[:16]


def read_sweep(path: Path, defaults: Mapping[str, Any] | None = None) -> Plan:
    """`defaults` hold where the file is silent."""
    base, implied = read_table(path)
    with naming(path):
        seeds = _listed("seeds", base.pop("seeds", DEFAULT_SEEDS))
        vary = {name: _listed(name, values) for name, values in _table(base, "vary").items()}
        table = _table(base, "eval")
        with naming("[eval]"):
            judging = read_exams(table)
        for name in (*base, *vary):
            check_choice("setting", name, [*KEYS, "seeds", "vary", "eval"])
        if "seed" in base | vary or "seeds" in vary:
            raise InputError("give the seeds as a list above any table, as in seeds = [1, 2, 3]")
        check_count(
            "the number of trials", math.prod(map(len, [seeds, *vary.values()])), 1, MAX_TRIALS
        )
        starts = {
            str(name): start_of({"from": path_in(path, name)})
            for name in vary.get("from", [base["from"]] if "from" in base else [])
        }
        trials, implied = [], {**(defaults or {}), **implied}
        for seed, *chosen in product(seeds, *vary.values()):
            varied = dict(zip(vary, chosen, strict=True))
            values = base | varied | {"seed": seed}
            start = starts.get(str(values.get("from")))
            settings = _settings(values, implied, start)
            with naming("[eval]"):
                exams = judging.exams_for(settings.rules)
            trials.append(Trial(_texts(varied), settings, start, exams))
        _check_distinct(trials)
    games = [{name: str(value).lower() for name, value in game.items()} for game in judging.games]
    return Plan(trials, games)


def _settings(values: dict[str, Any], implied: dict[str, Any], start: Policy | None) -> Settings:
    settings = settings_for(with_implied(values, implied, has_start=start is not None), start)
    if IN_PYTHON in (settings.fitness, settings.strategy):
        raise InputError("a sweep cannot use a fitness or strategy that is a Python object")
    return settings


def _table(document: dict[str, Any], name: str) -> dict[str, Any]:
    table = document.pop(name, {})
    if not isinstance(table, dict):
        raise InputError(f"{name} must be a table, written [{name}]")
    return plain_keys(table)


def _listed(name: str, values: Any) -> list[Any]:
    if not (isinstance(values, list) and values):
        raise InputError(f"{name} must be a list of one or more values, in square brackets")
    return values


def _check_distinct(trials: Iterable[Trial]) -> None:
    """A trial that counted twice would narrow the intervals falsely."""
    seen = set()
    for trial in trials:
        if (identity := (trial.label, trial.settings.seed)) in seen:
            raise InputError(f"a value is listed twice, so seed {identity[1]} of {trial.label} is")
        seen.add(identity)


def _texts(varied: dict[str, Any]) -> dict[str, str]:
    return {name: _text(name, value) for name, value in varied.items()}


def _text(name: str, value: Any) -> str:
    value = spelt_out({name: value}).get(name, str(value).lower())
    if name == "sensors":
        return _sensors_text(value)
    if isinstance(value, bool):
        return str(value).lower()
    return (",".join(map(str, value)) or "none") if isinstance(value, list | tuple) else str(value)


def _sensors_text(sensors: tuple[str, ...]) -> str:
    """How they differ from the default ones, if that says it all and is shorter."""
    kept = [name for name in DEFAULT_SENSORS if name in sensors]
    added = [name for name in sensors if name not in DEFAULT_SENSORS]
    changes = [f"no {name}" for name in DEFAULT_SENSORS if name not in kept]
    changes += [f"with {name}" for name in added]
    if sensors == (*kept, *added) and len(changes) < len(sensors):
        return ", ".join(changes) or "default"
    return ",".join(sensors)
