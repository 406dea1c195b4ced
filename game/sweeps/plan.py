"""A sweep file, and the trials that it asks for."""

import hashlib
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

import msgspec

from brain.errors import InputError, check_choice, check_count
from brain.files import naming
from game.limits import MAX_COURSES, MAX_FRAMES, MAX_SEED
from game.policies.mlp import Brain
from game.training.settings import KEYS, Settings, spelt_out
from game.training.settings_file import path_in, plain_keys, read_table
from game.training.starting import settings_for
from game.world.challenges import hz_text, screens
from game.world.rules import RULES_VERSION
from game.world.sensors import DEFAULT_SENSORS

MAX_TRIALS = 10_000
DEFAULT_SEEDS = [1, 2, 3, 4, 5]


class Exam(msgspec.Struct, frozen=True):
    """The unseen courses of every trial: those of `dino eval` with these flags."""

    courses: int = 1000
    frames: int = 20_000
    seed: int = 0
    hz: int | str | None = None


@dataclass(frozen=True, eq=False)
class Trial:
    varied: dict[str, str]  # each varied setting's value, as text
    settings: Settings
    start: Brain | None
    exam: Exam
    names_hz: bool = True  # whether the sweep file gives the screens to train on

    @cached_property
    def key(self) -> str:
        """Names all that decides the result, so an edited sweep file never reuses a wrong one."""
        start = self.start and self.start.weights.tolist()
        values = self.settings.values()
        if not self.names_hz:  # as in the keys of stored trials that had no such setting
            del values["hz"]
        facts = RULES_VERSION, values, start, self.exam
        return hashlib.sha256(msgspec.json.encode(facts, order="sorted")).hexdigest()[:16]

    @property
    def label(self) -> str:
        return ", ".join(self.varied.values()) or "all"


def read_sweep(path: Path) -> list[Trial]:
    """Seed by seed, so that a sweep that is stopped early is still a fair comparison."""
    base, implied = read_table(path)
    with naming(path):
        seeds = _listed("seeds", base.pop("seeds", DEFAULT_SEEDS))
        vary = {name: _listed(name, values) for name, values in _table(base, "vary").items()}
        exam = _exam(_table(base, "eval"))
        for name in (*base, *vary):
            check_choice("setting", name, [*KEYS, "seeds", "vary", "eval"])
        if "seed" in base | vary or "seeds" in vary:
            raise InputError("give the seeds as a list above any table, as in seeds = [1, 2, 3]")
        check_count(
            "the number of trials", math.prod(map(len, [seeds, *vary.values()])), 1, MAX_TRIALS
        )
        starts = {
            str(name): Brain.load(path_in(path, name))
            for name in vary.get("from", [base["from"]] if "from" in base else [])
        }
        trials = []
        for seed, *chosen in product(seeds, *vary.values()):
            varied = dict(zip(vary, chosen, strict=True))
            values = base | varied | {"seed": seed}
            start = starts.get(str(values.get("from")))
            settings = settings_for(implied | values, start)
            screens(exam.hz, settings.rules)
            texts = {name: _text(name, value) for name, value in varied.items()}
            trials.append(Trial(texts, settings, start, exam, "hz" in values))
        _check_distinct(trials)
    return trials


def _table(document: dict[str, Any], name: str) -> dict[str, Any]:
    table = document.pop(name, {})
    if not isinstance(table, dict):
        raise InputError(f"{name} must be a table, written [{name}]")
    return plain_keys(table)


def _listed(name: str, values: Any) -> list[Any]:
    if not (isinstance(values, list) and values):
        raise InputError(f"{name} must be a list of one or more values, in square brackets")
    return values


def _exam(values: dict[str, Any]) -> Exam:
    for name in values:
        check_choice("key of [eval]", name, Exam.__struct_fields__)
    given = Exam(**values)
    check_count("[eval] courses", given.courses, 1, MAX_COURSES)
    check_count("[eval] frames", given.frames, 1, MAX_FRAMES)
    check_count("[eval] seed", given.seed, 0, MAX_SEED)
    is_plain = given.hz is None or isinstance(given.hz, int)
    return given if is_plain else msgspec.structs.replace(given, hz=hz_text(given.hz))


def _check_distinct(trials: Iterable[Trial]) -> None:
    """A trial that counted twice would narrow the intervals falsely."""
    seen = set()
    for trial in trials:
        if (identity := (trial.label, trial.settings.seed)) in seen:
            raise InputError(f"a value is listed twice, so seed {identity[1]} of {trial.label} is")
        seen.add(identity)


def _text(name: str, value: Any) -> str:
    value = spelt_out({name: value}).get(name, str(value).lower())
    if name == "sensors":
        return _sensors_text(value)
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
