"""Bringing the trials of a version-1 sweep folder to version 2."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from brain.files import naming, write_atomically
from game.sweeps.exams import Exam, Marks
from game.sweeps.plan import Trial, digest
from game.sweeps.trial import FORMAT, VERSION, Birth, Count, Result
from game.training.settings import Settings
from game.training.settings_file import read_table

DEFAULTS_FILE = "defaults.toml"
_RULES_VERSION = 1
_NOTE = b"""\
# This folder was begun with version 1 of the settings. So that all its trials can be compared,
# that version's defaults hold where the sweep file is silent. A new folder has today's.
version = 1
"""


class Version1(msgspec.Struct):
    version: Literal[1]
    settings: dict[str, Any]
    generations: Count
    agent_steps: Count
    mastered: bool
    courses: Annotated[int, msgspec.Meta(ge=1)]
    survived: int
    mean_score: float
    seconds: float
    curve: Annotated[list[tuple[Count, Count, float]], msgspec.Meta(min_length=1)]


def folder_defaults(folder: Path, has_version_1: bool) -> dict[str, Any]:
    """What a folder's age implies. It is noted in a file, which outlasts the migration."""
    file = folder / DEFAULTS_FILE
    if has_version_1 and not file.exists():
        write_atomically(file, _NOTE)
    return read_table(file)[1] if file.exists() else {}


def migrated(
    stored: Mapping[Path, Version1], trials: Sequence[Trial], defaults: Mapping[str, Any]
) -> Iterator[tuple[Path, Result]]:
    """Those that belong to `trials`.

    Only a file's name, which is a hash, tells what it started from and how it was judged.
    """
    alike = defaultdict(list)
    for trial in trials if stored else ():
        alike[digest(trial.settings.values())].append(trial)
    for file, old in stored.items():
        with naming(f"{file} is damaged"):
            settings = Settings.from_values({**defaults, **old.settings})
        for trial in alike[digest(settings.values())]:
            for exam in _likely_exams(old, trial):
                if _name(old, trial, exam) == file.stem:
                    yield file, _result(old, trial, exam)


def _likely_exams(old: Version1, trial: Trial) -> list[Exam]:
    """[eval] may have been edited since, most likely from a default."""
    both = trial.exams[0], Exam()
    choices = ({getattr(exam, name) for exam in both} for name in ("frames", "seed", "hz"))
    return [
        Exam(old.courses, frames, seed, hz, trial.settings.rules)
        for frames, seed, hz in product(*choices)
    ]


def _name(old: Version1, trial: Trial, exam: Exam) -> str:
    hz = int(exam.hz) if exam.hz.isdigit() else None if exam.hz == "standard" else exam.hz
    judged = {"courses": exam.courses, "frames": exam.frames, "seed": exam.seed, "hz": hz}
    start = trial.start.weights.tolist() if trial.start else None
    return digest(_RULES_VERSION, old.settings, start, judged)


def _result(old: Version1, trial: Trial, exam: Exam) -> Result:
    return Result(
        FORMAT,
        VERSION,
        _RULES_VERSION,
        msgspec.to_builtins(trial.settings.values()),
        trial.start_key,
        old.generations,
        old.agent_steps,
        old.mastered,
        old.seconds,
        [Birth(generation, steps) for generation, steps, _ in old.curve],
        [Marks(exam, old.survived, old.mean_score, None, [score for *_, score in old.curve])],
    )
