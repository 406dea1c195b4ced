"""A sweep's folder. Each trial is stored as it ends, so running again does only the others."""

import csv
import io
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from brain.files import (
    parse_document,
    read_text,
    save_unless_held,
    write_atomically,
    write_document,
)
from game.sweeps.ownership import check_holds_a_sweep, check_same_sweep, note_source
from game.sweeps.plan import Trial
from game.sweeps.statistics import estimates
from game.sweeps.trial import FORMAT, VERSION, Result, run_trial
from game.training.folders import claim

RESULTS_FILE, SUMMARY_FILE, CURVES_FILE = "results.csv", "summary.csv", "curves.png"
_WAKE_SECONDS = 0.2  # on Windows, Ctrl-C does not end a wait
_MEASURES = (
    "generations",
    "agent_steps",
    "mastered",
    "courses",
    "survived",
    "survival",
    "mean_score",
    "seconds",
)


class Sweep:
    def __init__(
        self, folder: Path, trials: Sequence[Trial], source: Path | None = None, force: bool = False
    ) -> None:
        """`source` is the sweep file. With `force`, the folder is used whatever it holds."""
        self.folder, self.trials = folder, trials
        self.results: dict[str, Result] = {}
        self.errors: dict[str, str] = {}
        folder.mkdir(parents=True, exist_ok=True)
        if not force:
            check_holds_a_sweep(folder)
        self.lock = claim(folder)
        try:
            self._open(source, force)
        except BaseException:
            self.lock.release()
            raise

    def _open(self, source: Path | None, force: bool) -> None:
        keys = {trial.key for trial in self.trials}
        if source:
            if not force:
                check_same_sweep(self.folder / RESULTS_FILE, source, keys)
            note_source(self.folder, source)
        for part in ("trials", "brains"):
            (self.folder / part).mkdir(exist_ok=True)
        for key in keys:
            if (file := self._file("trials", key)).exists() and self._file("brains", key).exists():
                self.results[key] = parse_document(file, read_text(file), Result, FORMAT, VERSION)

    @property
    def missing(self) -> list[Trial]:
        return list({t.key: t for t in self.trials if t.key not in self.results}.values())

    def run(self, executor: Executor) -> Iterator[Trial]:
        """Yields each missing trial once it has a result or an error."""
        futures = {executor.submit(run_trial, trial): trial for trial in self.missing}
        for future in _as_completed(list(futures)):
            trial = futures.pop(future)
            try:
                result, champion = future.result()
            except Exception as error:  # whatever went wrong with one, the others go on
                self.errors[trial.key] = " ".join(f"{type(error).__name__}: {error}".split())
            else:
                # A file that is held has this key, and so this content, already.
                save_unless_held(self._file("brains", trial.key), champion.save)
                save = partial(write_document, document=result)
                save_unless_held(self._file("trials", trial.key), save)
                self.results[trial.key] = result
            yield trial

    def groups(self) -> list[tuple[Trial, list[Result]]]:
        """For each combination that has any results, its first trial and those."""
        groups: dict[str, tuple[Trial, list[Result]]] = {}
        for trial in self.trials:
            results = groups.setdefault(trial.label, (trial, []))[1]
            results += [self.results[trial.key]] if trial.key in self.results else []
        return [group for group in groups.values() if group[1]]

    def summary(self) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = []
        for trial, results in self.groups():
            mastered = sum(result.mastered for result in results)
            rows.append(trial.varied | {"trials": len(results), "mastered": mastered})
            for name, estimate in estimates(results).items():
                for part, value in estimate._asdict().items():
                    rows[-1][f"{name}_{part}"] = None if math.isnan(value) else float(value)
        return rows

    def rows(self) -> list[dict[str, Any]]:
        return [
            trial.varied
            | {"seed": trial.settings.seed}
            | {_heading(name, trial): getattr(self.results[trial.key], name) for name in _MEASURES}
            | {"brain": f"brains/{trial.key}.json"}
            for trial in self.trials
            if trial.key in self.results
        ]

    def publish(self, name: str, save: Callable[[Path], object]) -> Path:
        """Write a table or picture. While a program holds it, a stand-in beside it is written."""
        path = self.folder / name
        for stale in self.folder.glob(f"{path.stem}.latest-[0-9]{path.suffix}"):
            with suppress(PermissionError):
                stale.unlink()
        stand_ins = (path.with_stem(f"{path.stem}.latest-{n}") for n in itertools.count(1))
        return next(f for f in itertools.chain([path], stand_ins) if save_unless_held(f, save))

    def _file(self, part: str, key: str) -> Path:
        return self.folder / part / f"{key}.json"


def _as_completed(futures: Sequence[Future[Any]]) -> Iterator[Future[Any]]:
    finished = SimpleQueue[Future[Any]]()
    for future in futures:
        future.add_done_callback(finished.put)
    left = len(futures)
    while left:
        with suppress(Empty):
            yield finished.get(timeout=_WAKE_SECONDS)
            left -= 1


def _heading(measure: str, trial: Trial) -> str:
    return f"{measure}_run" if measure in trial.varied else measure


def write_csv(path: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    text = io.StringIO()
    lines: Iterable[Iterable[Any]] = [*rows[:1], *(row.values() for row in rows)]
    csv.writer(text, lineterminator="\n").writerows(map(_inert, line) for line in lines)
    write_atomically(path, text.getvalue().encode())


def _inert(cell: Any) -> Any:
    """A spreadsheet would run a text that starts like a formula."""
    is_formula = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if is_formula else cell
