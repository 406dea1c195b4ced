"""A run: a trainer, and the folder that holds all it has achieved."""

import math
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

from filelock import BaseFileLock

from brain.errors import InputError
from brain.files import PathLike, read_text, write_unless_held
from game.policies.paths import BEST_FILE
from game.training.checkpoint import checkpoint_bytes
from game.training.folders import claim, is_unused, new_folder
from game.training.history import HISTORY_FILE, history_rows
from game.training.layout import CHECKPOINT_FILE, SETTINGS_FILE, START_FILE, winner_file
from game.training.own import NOTHING, Own
from game.training.reports import Champion, Report
from game.training.resuming import restore
from game.training.settings_file import settings_bytes, with_home
from game.training.shorthands import spelt_out
from game.training.trainer import Trainer

CHECKPOINT_SECONDS = 0.2
DEFAULT_PARENT = Path("runs")


class Run:
    """Every file is replaced atomically and the checkpoint first, so a run may die at any time."""

    def __init__(self, folder: Path, lock: BaseFileLock, trainer: Trainer) -> None:
        self.folder, self.trainer = folder, trainer
        self._lock = lock
        self._first_goal = trainer.settings.generations
        self._history_lines = list[str]()
        self._saved_champion: Champion | None = None
        self._saved_winner = 0
        self._held: dict[Path, bytes] = {}  # what is still to be written
        self._settings_text: str | None = None
        self._saved_at = -math.inf

    @classmethod
    def start(
        cls, values: Mapping[str, Any], out: Path | None, threads: int | None, own: Own = NOTHING
    ) -> Self:
        """Begin in `out`, which must be new or empty, or else in a new folder under runs/."""
        trainer = Trainer.of(values, threads, own)
        folder = out or new_folder(DEFAULT_PARENT)
        folder.mkdir(parents=True, exist_ok=True)
        _check_unused(folder)
        lock = claim(folder)
        _check_unused(folder)  # another run may have come and gone before the lock was ours
        run = cls(folder, lock, trainer)
        if trainer.start:
            trainer.start.save(folder / START_FILE)
        run._save_settings()
        return run

    @classmethod
    def resume(
        cls, folder: Path, values: Mapping[str, Any], threads: int | None, own: Own = NOTHING
    ) -> Self:
        """Go on as if never stopped. `values` take effect from the next generation."""
        if not any((folder / name).is_file() for name in (SETTINGS_FILE, CHECKPOINT_FILE)):
            raise InputError(f"{folder} is not a run folder: it has no {SETTINGS_FILE}")
        if "from" in values:
            raise InputError(
                "a brain to start from begins a new run, so it does not go with resume"
            )
        with ExitStack() as on_failure:
            lock = claim(folder)
            on_failure.callback(lock.release)
            trainer, edits = restore(folder, threads, own)
            run = cls(folder, lock, trainer)
            run.change(edits | spelt_out(values))
            on_failure.pop_all()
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
        self.save()

    def step(self) -> Report:
        """Quick generations share a checkpoint: after a kill, a resume makes them again."""
        report, trainer = self.trainer.step(), self.trainer
        is_due = time.monotonic() - self._saved_at > CHECKPOINT_SECONDS
        if is_due or trainer.done or trainer.progress.champion is not self._saved_champion:
            self.save()
        self._save_winner()
        return report

    def save(self) -> None:
        """Bring the folder up to date with the trainer."""
        for file, data in list(self._held.items()):
            self._write(file, data)
        progress, best = self.trainer.progress, self.trainer.best()
        if best is None:
            return
        file = self.folder / SETTINGS_FILE
        outdated = self._settings_text if file in self._held else None
        checkpoint = checkpoint_bytes(progress, self.trainer.settings, outdated)
        self._write(self.folder / CHECKPOINT_FILE, checkpoint)
        if progress.champion is not self._saved_champion:
            self._write(self.best_file, best.encode())
            self._saved_champion = progress.champion
        rows = history_rows(progress.history[max(len(self._history_lines) - 1, 0) :])
        self._history_lines = self._history_lines or [",".join(rows[0])]
        self._history_lines += [",".join(map(str, row.values())) for row in rows]
        self._write(self.folder / HISTORY_FILE, "\n".join([*self._history_lines, ""]).encode())
        self._save_winner()
        self._saved_at = time.monotonic()

    @property
    def lagging_files(self) -> list[Path]:
        """Those that are out of date because another program holds them open."""
        return sorted(self._held)

    def close(self) -> None:
        """Save what an interruption left unsaved, and give up the folder."""
        try:
            if self._lock.is_locked:
                self.save()
        finally:
            self._lock.release()

    def _save_winner(self) -> None:
        generation = self.trainer.progress.generation
        if generation != self._saved_winner:
            file = winner_file(self.folder, generation)
            file.parent.mkdir(exist_ok=True)
            self._write(file, self.trainer.winner().encode())
            self._saved_winner = generation

    def _save_settings(self) -> None:
        file = self.folder / SETTINGS_FILE
        start_file = START_FILE if (self.folder / START_FILE).exists() else None
        self._write(file, settings_bytes(self.trainer.settings, start_file))
        if file in self._held:
            with suppress(PermissionError, InputError):
                self._settings_text = read_text(file)

    def _write(self, file: Path, data: bytes) -> None:
        if write_unless_held(file, data):
            self._held.pop(file, None)
        else:
            self._held[file] = data


def open_run(
    values: Mapping[str, Any],
    out: PathLike | None,
    resume: PathLike | None,
    threads: int | None,
    own: Own = NOTHING,
) -> Run:
    if resume and out:
        raise InputError("a resumed run stays in its folder, so out does not go with resume")
    if resume:
        return Run.resume(with_home(resume), values, threads, own)
    return Run.start(values, with_home(out) if out else None, threads, own)


def _check_unused(folder: Path) -> None:
    if not is_unused(folder):
        raise InputError(f"{folder} is not empty: choose another folder, or resume a run there")
