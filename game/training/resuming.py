"""Rebuilding a trainer from a run's folder, whatever has been edited or deleted there.

The checkpoint says what the run is. Nothing here writes, so a refusal costs nothing.
"""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from brain.errors import InputError
from brain.files import naming, read_text
from game.policies.interface import Policy
from game.policies.loading import load_policy
from game.policies.paths import BEST_FILE
from game.training.checkpoint import load_checkpoint
from game.training.history import HISTORY_FILE, read_history
from game.training.layout import CHECKPOINT_FILE, SETTINGS_FILE, START_FILE, winner_file
from game.training.own import Own
from game.training.reports import Summary
from game.training.settings import Settings
from game.training.settings_file import read_config
from game.training.shorthands import spelt_out
from game.training.starting import settings_for
from game.training.trainer import Trainer
from game.training.validation import Validation, validate

_CHECKED_COURSES = 32
_WAY_ON = "a new run can start from its best brain"


def restore(folder: Path, threads: int | None, own: Own) -> tuple[Trainer, dict[str, Any]]:
    """The trainer as it stopped, and the values that were edited in the settings file since."""
    file = folder / SETTINGS_FILE
    written = read_config(file)[0] if file.exists() else {}
    has_start = "from" in written or (folder / START_FILE).exists()
    start_file = written.pop("from", folder / START_FILE)
    if start_file.resolve() != (folder / START_FILE).resolve():
        raise InputError(f"{file}: from starts a new run, so it cannot change in this one")
    start = load_policy(start_file) if has_start else None
    if not (folder / CHECKPOINT_FILE).exists():
        results = [folder / BEST_FILE, folder / HISTORY_FILE, *_winner_files(folder)]
        if any(result.exists() for result in results):
            raise InputError(f"{folder} has lost its {CHECKPOINT_FILE}; {_WAY_ON}")
        return Trainer(settings_for(written, start), start, threads, own), {}

    checkpoint = load_checkpoint(folder / CHECKPOINT_FILE)
    record = checkpoint.record
    if file.exists() and read_text(file) == record.outdated_settings:
        written = {}
    with naming(folder / CHECKPOINT_FILE):
        values = record.settings or _version_1_settings(folder, written)
        Settings.from_values(values)
    values, edits = _split_edits(values, written, len(record.history))
    trainer = Trainer(settings_for(values, start), start, threads, own)
    trainer.progress = checkpoint.progress(like=trainer.progress)
    if not (record.settings or _witness(folder)):
        _check_by_playing(folder, trainer, record.champion.validation)
    _catch_up(folder, trainer)
    return trainer, edits


def _split_edits(
    values: Mapping[str, Any], written: Mapping[str, Any], reached: int
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The past stays as it was: the file can only plan changes, or differ, as a flag does."""
    settings, planned = Settings.from_values(values), written.get("changes", ())
    known = settings.values()
    past = [change for change in settings.changes if change["generation"] <= reached]
    edits: dict[str, Any] = {}
    for change in sorted(planned, key=lambda change: change["generation"]):
        if change["generation"] <= reached and change not in past:
            edits |= {name: value for name, value in change.items() if name != "generation"}
    for name, value in written.items():
        if name not in known or (
            name != "changes" and spelt_out({name: value})[name] != known[name]
        ):
            edits[name] = value
    if "changes" in written:
        known["changes"] = past + [change for change in planned if change["generation"] > reached]
    return known, spelt_out(edits)


def _version_1_settings(folder: Path, written: Mapping[str, Any]) -> dict[str, Any]:
    """Such a checkpoint holds none, but each of the run's brains tells the fixed ones."""
    if "seed" not in written:
        raise InputError(f"it needs the {SETTINGS_FILE} that the run wrote; {_WAY_ON}")
    values = Settings.from_values(written).values() | {"hz": "mixed", "inputs": "raw"}
    if (brain := _witness(folder)) is None:
        return values
    values |= brain.settings() | {"sensors": brain.sensors}
    told = {"seed": "seed", "population": "population", "strategy": "method"}
    values |= {name: brain.origin[fact] for name, fact in told.items() if fact in brain.origin}
    return values | msgspec.structs.asdict(brain.rules)


def _check_by_playing(folder: Path, trainer: Trainer, claimed: Validation) -> None:
    """With no brain left to tell the settings, the champion must get about as far as it did."""
    best = trainer.best()
    assert best is not None
    courses = min(claimed.courses, _CHECKED_COURSES)
    again, _ = validate(
        best, claimed.seed, trainer.threads, claimed.hz, lambda so_far: so_far.courses < courses
    )
    if again.steps * claimed.courses < 0.9 * claimed.steps * again.courses:
        raise InputError(f"{folder / SETTINGS_FILE} is not what the run's champion was bred with")


def _catch_up(folder: Path, trainer: Trainer) -> None:
    """Make again the generations that the other files know and an older checkpoint does not."""
    history: list[Summary] = []
    with suppress(InputError, FileNotFoundError):
        history = read_history(folder / HISTORY_FILE)
    stored = _readable_brain(folder / BEST_FILE)
    origin = stored.origin if stored else {}
    is_ours = origin.get("seed") == trainer.settings.seed
    born = origin["generation"] if is_ours and isinstance(origin.get("generation"), int) else 0
    for index in range(trainer.progress.generation, max(len(history), born)):
        summary = trainer.step().summary
        if index < len(history) and summary != history[index]:
            raise InputError(f"{folder}: its {CHECKPOINT_FILE} is out of date; {_WAY_ON}")
    best, champion = trainer.best(), trainer.progress.champion
    assert best is not None
    assert champion is not None
    if stored is None or (stored.weights.tolist(), stored.spec) == (
        champion.weights,
        best.spec,
    ):
        return
    crowned = {summary.champion_generation for summary in trainer.progress.history}
    if born not in crowned - {champion.generation}:
        raise InputError(
            f"{folder / BEST_FILE} is not the champion in {CHECKPOINT_FILE}, "
            "and would be replaced: move it out of the folder first"
        )


def _witness(folder: Path) -> Policy | None:
    brains = map(_readable_brain, [folder / BEST_FILE, *_winner_files(folder)])
    return next(filter(None, brains), None)


def _winner_files(folder: Path) -> list[Path]:
    return sorted(winner_file(folder, 1).parent.glob("*.json"))


def _readable_brain(file: Path) -> Policy | None:
    try:
        return load_policy(file)
    except (InputError, FileNotFoundError):
        return None
