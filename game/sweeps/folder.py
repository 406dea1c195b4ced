"""A sweep's folder. Each trial is stored as it ends, so running again does only the others."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, as_completed
from pathlib import Path
from typing import Any

from brain.errors import InputError
from brain.files import parse_document, read_text, write_atomically, write_document
from game.sweeps.plan import Trial
from game.sweeps.statistics import estimates
from game.sweeps.trial import FORMAT, VERSION, Result, run_trial
from game.training.folders import claim, is_unused

RESULTS_FILE, SUMMARY_FILE, CURVES_FILE = "results.csv", "summary.csv", "curves.png"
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
    def __init__(self, folder: Path, trials: Sequence[Trial]) -> None:
        self.folder, self.trials = folder, trials
        folder.mkdir(parents=True, exist_ok=True)
        if not (is_unused(folder) or (folder / "trials").is_dir()):
            raise InputError(f"{folder} is not empty and holds no sweep: choose another --out")
        self.lock = claim(folder)
        for part in ("trials", "brains"):
            (folder / part).mkdir(exist_ok=True)
        self.results: dict[str, Result] = {}
        self.errors: dict[str, str] = {}
        for key in {trial.key for trial in trials}:
            if (file := self._file("trials", key)).exists():
                self.results[key] = parse_document(file, read_text(file), Result, FORMAT, VERSION)

    @property
    def missing(self) -> list[Trial]:
        return list({t.key: t for t in self.trials if t.key not in self.results}.values())

    def run(self, executor: Executor) -> Iterator[Trial]:
        """Yields each missing trial once it has a result or an error."""
        futures = {executor.submit(run_trial, trial): trial for trial in self.missing}
        for future in as_completed(futures):
            trial = futures.pop(future)
            try:
                result, champion = future.result()
            except Exception as error:  # whatever went wrong with one, the others go on
                self.errors[trial.key] = " ".join(f"{type(error).__name__}: {error}".split())
            else:
                champion.save(self._file("brains", trial.key))
                write_document(self._file("trials", trial.key), result)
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

    def write_tables(self) -> None:
        write_csv(self.folder / SUMMARY_FILE, self.summary())
        rows = [
            trial.varied
            | {"seed": trial.settings.seed}
            | {_heading(name, trial): getattr(self.results[trial.key], name) for name in _MEASURES}
            | {"brain": f"brains/{trial.key}.json"}
            for trial in self.trials
            if trial.key in self.results
        ]
        write_csv(self.folder / RESULTS_FILE, rows)

    def _file(self, part: str, key: str) -> Path:
        return self.folder / part / f"{key}.json"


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
