"""A sweep's folder. Each trial is stored as it ends, so running again does only what is left."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import msgspec

from brain.files import naming, parse_document, read_text, save_unless_held, write_document
from game.policies.loading import load_policy
from game.sweeps.migration import Version1, folder_defaults, migrated
from game.sweeps.ownership import TRIAL_FILE, check_holds_a_sweep, check_same_sweep, note_source
from game.sweeps.plan import Plan, Trial, read_sweep, training_key
from game.sweeps.trial import FORMAT, VERSION, Birth, Result, Trained, run_trial
from game.training.folders import claim
from game.training.settings import Settings

RESULTS_FILE = "results.csv"
_WAKE_SECONDS = 0.2  # on Windows, Ctrl-C does not end a wait


class Sweep:
    def __init__(self, folder: Path, source: Path, force: bool = False) -> None:
        """`source` is the sweep file. With `force`, the folder is used whatever it holds."""
        self.folder = folder
        self.results: dict[str, Result] = {}  # by key, of the trials that are trained
        self.errors: dict[str, str] = {}
        self._names: dict[str, str] = {}  # a trial keeps its files, even if keys change their form
        plan = None if folder.exists() else read_sweep(source)  # a bad file makes no folder
        folder.mkdir(parents=True, exist_ok=True)
        if not force:
            check_holds_a_sweep(folder)
        self.lock = claim(folder)
        try:
            self._open(source, plan, force)
        except BaseException:
            self.lock.release()
            raise

    def _open(self, source: Path, plan: Plan | None, force: bool) -> None:
        files = [f for f in self.folder.glob("trials/*") if re.fullmatch(TRIAL_FILE, f.name)]
        stored = {file: _read_trial(file) for file in sorted(files)}
        old = {file: each for file, each in stored.items() if isinstance(each, Version1)}
        self.defaults = folder_defaults(self.folder, bool(old))
        self.trials, self.games = plan or read_sweep(source, self.defaults)
        renewed = dict(migrated(old, self.trials, self.defaults))
        for file, result in (stored | renewed).items():
            if isinstance(result, Result):
                self._take(file, result)
        if not force:
            names = {self._name(trial) for trial in self.trials}
            check_same_sweep(self.folder / RESULTS_FILE, source, names)
        note_source(self.folder, source)
        for file, result in renewed.items():
            save_unless_held(file, partial(write_document, document=result))

    def _take(self, file: Path, result: Result) -> None:
        with naming(f"{file} is damaged"):
            settings = Settings.from_values(result.settings)
        key = training_key(result.rules_version, settings, result.start)
        if key not in self.results:
            self._names[key] = file.stem
            if (self.folder / "brains" / file.name).exists():
                self.results[key] = result

    def is_done(self, trial: Trial) -> bool:
        return trial.key in self.results and all(map(self.results[trial.key].marks_in, trial.exams))

    @property
    def missing(self) -> list[Trial]:
        """The trials that are still to be trained, or to be judged."""
        return list({t.key: t for t in self.trials if not self.is_done(t)}.values())

    def run(self, executor: Executor) -> Iterator[Trial]:
        """Yields each missing trial once it has a result or an error."""
        futures = {executor.submit(run_trial, t, self._trained(t)): t for t in self.missing}
        for future in _as_completed(list(futures)):
            trial = futures.pop(future)
            try:
                trained = future.result()
            except Exception as error:  # whatever went wrong with one, the others go on
                self.errors[trial.key] = " ".join(f"{type(error).__name__}: {error}".split())
            else:
                self._store(trial, trained)
            yield trial

    def brain_file(self, trial: Trial) -> str:
        return f"brains/{self._name(trial)}.json"

    def publish(self, name: str, save: Callable[[Path], object]) -> Path:
        """Write a table or picture. While a program holds it, a stand-in beside it is written."""
        path = self.folder / name
        for stale in self.folder.glob(f"{path.stem}.latest-[0-9]{path.suffix}"):
            with suppress(PermissionError):
                stale.unlink()
        stand_ins = (path.with_stem(f"{path.stem}.latest-{n}") for n in itertools.count(1))
        return next(f for f in itertools.chain([path], stand_ins) if save_unless_held(f, save))

    def _trained(self, trial: Trial) -> Trained | None:
        if (result := self.results.get(trial.key)) is None:
            return None
        files = [self._champion_file(trial, birth) for birth in result.births]
        champions = list(map(load_policy, files)) if all(map(Path.exists, files)) else []
        return Trained(result, load_policy(self.folder / self.brain_file(trial)), champions)

    def _store(self, trial: Trial, trained: Trained) -> None:
        """The result goes last, since it says that the rest is there."""
        savers: dict[Path, Callable[[Path], object]] = {}
        if trial.key not in self.results:
            for birth, champion in zip(trained.result.births, trained.champions, strict=True):
                savers[self._champion_file(trial, birth)] = champion.save
            savers[self.folder / self.brain_file(trial)] = trained.best.save
        record = self.folder / "trials" / f"{self._name(trial)}.json"
        savers[record] = partial(write_document, document=trained.result)
        for file, save in savers.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            save_unless_held(file, save)  # a file that is held is of this same trial already
        self.results[trial.key] = trained.result

    def _champion_file(self, trial: Trial, birth: Birth) -> Path:
        return self.folder / "champions" / self._name(trial) / f"{birth.generation:04}.json"

    def _name(self, trial: Trial) -> str:
        return self._names.get(trial.key, trial.key)


class _Versioned(msgspec.Struct):
    version: int


def _read_trial(file: Path) -> Result | Version1:
    text = read_text(file)
    if parse_document(file, text, _Versioned, FORMAT, VERSION).version == 1:
        return parse_document(file, text, Version1, FORMAT, VERSION)
    return parse_document(file, text, Result, FORMAT, VERSION)


def _as_completed(futures: Sequence[Future[Any]]) -> Iterator[Future[Any]]:
    finished = SimpleQueue[Future[Any]]()
    for future in futures:
        future.add_done_callback(finished.put)
    left = len(futures)
    while left:
        with suppress(Empty):
            yield finished.get(timeout=_WAKE_SECONDS)
            left -= 1
