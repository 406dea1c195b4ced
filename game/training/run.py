"""A run: a trainer, and the folder that holds all it has achieved."""

import math
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import msgspec
from filelock import BaseFileLock

from brain.errors import InputError
from brain.files import write_atomically
from game.arena.brains import Brain
from game.arena.files import BEST_FILE
from game.training.checkpoint import load_checkpoint, save_checkpoint
from game.training.folders import claim, is_unused, new_folder
from game.training.history import HISTORY_FILE
from game.training.reports import Champion, Report, Summary
from game.training.settings import Settings, spelt_out
from game.training.settings_file import read_config, write_settings
from game.training.trainer import Trainer

SETTINGS_FILE, CHECKPOINT_FILE, START_FILE = "settings.toml", "checkpoint.npz", "start.json"
CHECKPOINT_SECONDS = 0.2
DEFAULT_PARENT = Path("runs")


def winner_file(folder: Path, generation: int) -> Path:
    """Where a run keeps the fittest brain of one generation."""
    return folder / "generations" / f"{generation:04}.json"


class Run:
    """Every file is replaced atomically and the checkpoint last, so a run may die at any moment."""

    def __init__(self, folder: Path, lock: BaseFileLock, trainer: Trainer) -> None:
        self.folder, self.trainer = folder, trainer
        self._lock = lock
        self._first_goal = trainer.settings.generations
        self._history_lines = [",".join(Summary.__struct_fields__)]
        self._saved_champion: Champion | None = None
        self._saved_at = -math.inf

    @classmethod
    def start(cls, values: Mapping[str, Any], out: Path | None, threads: int | None) -> Self:
        """Begin in `out`, which must be new or empty, or else in a new folder under runs/."""
        start = Brain.load(values["from"]) if "from" in values else None
        trainer = Trainer(settings_for(values, start), start, threads)
        folder = out or new_folder(DEFAULT_PARENT)
        folder.mkdir(parents=True, exist_ok=True)
        _check_unused(folder)
        lock = claim(folder)
        _check_unused(folder)  # another run may have come and gone before the lock was ours
        run = cls(folder, lock, trainer)
        if start:
            start.save(folder / START_FILE)
        run._save_settings()
        return run

    @classmethod
    def resume(cls, folder: Path, values: Mapping[str, Any], threads: int | None) -> Self:
        """Go on as if never stopped. `values` take effect from the next generation."""
        if not (folder / SETTINGS_FILE).is_file():
            raise InputError(f"{folder} is not a run folder: it has no {SETTINGS_FILE}")
        if "from" in values:
            raise InputError("--from starts a new run, so it does not go with --resume")
        lock = claim(folder)
        stored, _ = read_config(folder / SETTINGS_FILE)
        start = Brain.load(stored["from"]) if "from" in stored else None
        trainer = Trainer(settings_for(stored, start), start, threads)
        if (folder / CHECKPOINT_FILE).exists():
            trainer.progress = load_checkpoint(folder / CHECKPOINT_FILE, trainer.progress)
        elif winner_file(folder, 2).exists():
            raise InputError(f"{folder} has lost its {CHECKPOINT_FILE}; --from can use its brain")
        run = cls(folder, lock, trainer)
        run.change(values)
        run.save()
        return run

    def another(self) -> Self:
        """A new run beside this one, set up as this one was at first, but with a new seed."""
        values = self.trainer.settings.values()
        del values["seed"], values["changes"]
        values["generations"] = self._first_goal
        if (self.folder / START_FILE).exists():
            values["from"] = self.folder / START_FILE
        return self.start(values, new_folder(self.folder.parent), self.trainer.threads)

    @property
    def best_file(self) -> Path:
        return self.folder / BEST_FILE

    def change(self, values: Mapping[str, Any]) -> None:
        """Change settings from the next generation on, and record that."""
        values = {name: value for name, value in values.items() if name != "changes"}
        reached = self.trainer.progress.generation
        if values.get("generations", reached) < reached:
            raise InputError(f"{self.folder} is already at generation {reached}")
        self.trainer.settings = self.trainer.settings.changed(reached + 1, values)
        self._save_settings()

    def step(self) -> Report:
        """Quick generations share a checkpoint: after a kill, a resume makes them again."""
        report, trainer = self.trainer.step(), self.trainer
        self._save_winner()
        is_due = time.monotonic() - self._saved_at > CHECKPOINT_SECONDS
        if is_due or trainer.done or trainer.progress.champion is not self._saved_champion:
            self.save()
        return report

    def save(self) -> None:
        """Bring the folder up to date with the trainer."""
        progress, best = self.trainer.progress, self.trainer.best()
        if best is None:
            return
        if progress.champion is not self._saved_champion:
            best.save(self.best_file)
            self._saved_champion = progress.champion
        if not winner_file(self.folder, progress.generation).exists():  # `step` was interrupted
            self._save_winner()
        for summary in progress.history[len(self._history_lines) - 1 :]:
            self._history_lines.append(",".join(map(str, msgspec.structs.astuple(summary))))
        write_atomically(self.folder / HISTORY_FILE, "\n".join([*self._history_lines, ""]).encode())
        save_checkpoint(self.folder / CHECKPOINT_FILE, progress)
        self._saved_at = time.monotonic()

    def close(self) -> None:
        self._lock.release()

    def _save_winner(self) -> None:
        file = winner_file(self.folder, self.trainer.progress.generation)
        file.parent.mkdir(exist_ok=True)
        self.trainer.winner().save(file)

    def _save_settings(self) -> None:
        start_file = START_FILE if (self.folder / START_FILE).exists() else None
        write_settings(self.folder / SETTINGS_FILE, self.trainer.settings, start_file)


def settings_for(values: Mapping[str, Any], start: Brain | None) -> Settings:
    values = {name: value for name, value in values.items() if name != "from"}
    if start is None:
        return Settings.from_values(values)
    inherited = {name: getattr(start.anatomy, name) for name in ("sensors", "hidden", "activation")}
    settings = Settings.from_values(inherited | start.rules.changes() | spelt_out(values))
    for name in start.anatomy.__struct_fields__:
        if (theirs := getattr(start.anatomy, name)) != (ours := getattr(settings.anatomy, name)):
            raise InputError(f"the brain to start from has {name} {theirs}, but the run {ours}")
    return settings


def _check_unused(folder: Path) -> None:
    if not is_unused(folder):
        raise InputError(f"{folder} is not empty: choose another --out, or --resume a run there")
