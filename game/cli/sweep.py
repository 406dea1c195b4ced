"""dino sweep"""

import math
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from game.cli.extras import require
from game.cli.flags import Json, Threads
from game.cli.output import Failure, Output, ending_with, printable, table_of
from game.cli.writing import Force

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from game.sweeps.folder import Sweep
    from game.sweeps.statistics import Estimate

_SHOWN: dict[str, tuple[str, Callable[[float], str]]] = {
    "survival": ("Survival %", lambda share: f"{100 * share:.2f}"),
    "mean_score": ("Score", "{:.0f}".format),
    "agent_steps": ("M steps", lambda steps: f"{steps / 1e6:.0f}"),
}


def sweep(
    file: Path,
    /,
    *,
    out: Path | None = None,
    scheduler: str | None = None,
    threads: Threads = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Train with every combination of some settings, over several seeds, and compare them.

    Args:
        file: TOML with settings, a list of seeds, and a [vary] table of lists.
        out: The sweep's folder. Else one under sweeps/, named after the file.
        scheduler: Run on the Dask cluster at this address.
    """
    from game.engine.batches import cores
    from game.sweeps.folder import Sweep
    from game.sweeps.plan import read_sweep
    from game.sweeps.workers import cluster_workers, local_workers

    output, trials = Output(json), read_sweep(file)
    if scheduler is not None:
        require("distributed", "--scheduler")
    study = Sweep(out or Path("sweeps", file.stem), trials, file, force)
    output.say(f"{len(trials):,} trials in {study.folder}, {len(study.missing):,} of them to do")
    try:
        with ending_with(lambda: _conclude(study, output)):
            if study.missing:
                local = local_workers(threads or cores())
                with (
                    local
                    if scheduler is None
                    else cluster_workers(scheduler, output.say) as workers
                ):
                    _follow(study, workers, output)
    finally:
        study.lock.release()
    if study.errors:
        raise Failure(
            f"{len(study.errors)} of {len(trials)} trials failed; run again to retry them"
        )


def _follow(study: "Sweep", workers: "Executor", output: Output) -> None:
    count = len(study.missing)
    for number, trial in enumerate(output.track(study.run(workers), "Training", count), 1):
        line = f"{number}/{count} {trial.label}, seed {trial.settings.seed}: "
        if result := study.results.get(trial.key):
            output.say(
                f"{line}survival {result.survival:.1%} after {result.generations} generations"
            )
        else:
            output.say(f"{line}failed: {study.errors[trial.key]}", "red")


def _conclude(study: "Sweep", output: Output) -> None:
    from game.sweeps.folder import RESULTS_FILE

    groups, first = study.groups(), study.trials[0]
    written = _publish(study) if groups else {}
    if groups:
        _show_summary(study, output)
        courses = f"{first.exam.courses:,} unseen courses"
        output.say(f"Means over seeds, with 95% intervals, on the same {courses}.")
        output.say(f"See {', '.join(file.name for file in written.values())} in {study.folder}")
    if held := [name for name, file in written.items() if file.name != name]:
        output.say(
            f"Another program has {', '.join(held)} open. To bring that up to date, "
            "close it and run the sweep again; no trial is repeated."
        )
    output.result(
        {
            "trials": len(study.trials),
            "done": sum(len(results) for _, results in groups),
            "failed": len(study.errors),
            "results": str(written[RESULTS_FILE]) if groups else None,
            "summary": study.summary(),
        }
    )


def _publish(study: "Sweep") -> dict[str, Path]:
    """Where each output went."""
    from game.charts.curves import plot_sweep
    from game.sweeps.folder import CURVES_FILE, RESULTS_FILE, SUMMARY_FILE, write_csv

    curves = {trial.label: results for trial, results in study.groups()}
    savers: dict[str, Callable[[Path], None]] = {
        RESULTS_FILE: lambda file: write_csv(file, study.rows()),
        SUMMARY_FILE: lambda file: write_csv(file, study.summary()),
        CURVES_FILE: lambda file: plot_sweep(file, curves, ", ".join(study.trials[0].varied)),
    }
    return {name: study.publish(name, save) for name, save in savers.items()}


def _show_summary(study: "Sweep", output: Output) -> None:
    from game.sweeps.statistics import estimates

    headings = ["Mastered", *(heading for heading, _ in _SHOWN.values())]
    table = table_of(study.trials[0].varied, headings)
    for trial, results in study.groups():
        found, mastered = estimates(results), sum(result.mastered for result in results)
        cells = [_interval(found[name], show) for name, (_, show) in _SHOWN.items()]
        table.add_row(
            *map(printable, trial.varied.values()), f"{mastered} of {len(results)}", *cells
        )
    output.show(table)


def _interval(estimate: "Estimate", show: Callable[[float], str]) -> str:
    mean, low, high = map(show, estimate)
    return mean if math.isnan(estimate.low) else f"{mean} ({low}-{high})"
