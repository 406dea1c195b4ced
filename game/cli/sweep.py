"""dino sweep"""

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
    from game.sweeps.tables import Row

_SHOWN: dict[str, tuple[str, Callable[[float], str]]] = {
    "survival": ("Survival %", lambda share: f"{100 * share:.2f}"),
    "mean_score": ("Score", "{:.0f}".format),
    "mean_fitness": ("Fitness", "{:.1f}".format),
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
        file: TOML with settings, a list of seeds, a [vary] table of lists, and perhaps [eval].
        out: The sweep's folder. Else one under sweeps/, named after the file.
        scheduler: Run on the Dask cluster at this address.
    """
    from game.engine.batches import cores
    from game.sweeps.folder import Sweep
    from game.sweeps.workers import cluster_workers, local_workers

    output = Output(json)
    if scheduler is not None:
        require("distributed", "--scheduler")
    study = Sweep(out or Path("sweeps", file.stem), file, force)
    try:
        _introduce(study, output)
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
            f"{len(study.errors)} of {len(study.trials)} trials failed; run again to retry them"
        )


def _introduce(study: "Sweep", output: Output) -> None:
    trained = sum(trial.key in study.results for trial in study.missing)
    output.say(
        f"{len(study.trials):,} trials in {study.folder}, "
        f"{len(study.missing) - trained:,} of them to do"
        + f", and {trained:,} to judge again"
        * bool(trained)
    )
    if study.defaults:
        names = ", ".join(study.defaults)
        output.say(f"An earlier release began this folder, so its defaults hold for: {names}.")


def _follow(study: "Sweep", workers: "Executor", output: Output) -> None:
    count = len(study.missing)
    for number, trial in enumerate(output.track(study.run(workers), "Trials", count), 1):
        line = f"{number}/{count} {trial.label}, seed {trial.settings.seed}: "
        if trial.key in study.errors:
            output.say(f"{line}failed: {study.errors[trial.key]}", "red")
            continue
        result = study.results[trial.key]
        marks = list(filter(None, map(result.marks_in, trial.exams)))
        if trial.settings.fitness:
            line += "fitness " + ", ".join(f"{each.mean_fitness:.1f}" for each in marks)
        else:
            shares = (each.survived / each.exam.courses for each in marks)
            line += "survival " + ", ".join(f"{share:.1%}" for share in shares)
        output.say(f"{line} after {result.generations} generations")


def _conclude(study: "Sweep", output: Output) -> None:
    from game.sweeps.folder import RESULTS_FILE
    from game.sweeps.tables import lacks_curves, summary_rows

    summary = summary_rows(study)
    written = _publish(study, summary) if summary else {}
    if summary:
        _show_summary(summary, output)
        courses = f"{study.trials[0].exams[0].courses:,} unseen courses"
        output.say(f"Means over seeds, with 95% intervals, on the same {courses}.")
        output.say(f"See {', '.join(file.name for file in written.values())} in {study.folder}")
    if lacks_curves(study):
        output.say("Trials whose earlier champions were not kept are left out of new curves.")
    if held := [name for name, file in written.items() if file.name != name]:
        output.say(
            f"Another program has {', '.join(held)} open. To bring that up to date, "
            "close it and run the sweep again; no trial is repeated."
        )
    output.result(
        {
            "trials": len(study.trials),
            "done": sum(map(study.is_done, study.trials)),
            "failed": len(study.errors),
            "results": str(written[RESULTS_FILE]) if summary else None,
            "summary": summary,
        }
    )


def _publish(study: "Sweep", summary: list["Row"]) -> dict[str, Path]:
    """Where each output went."""
    from game.charts.curves import plot_sweeps
    from game.sweeps.folder import RESULTS_FILE
    from game.sweeps.sheets import CURVES_FILE, FIGURE_FILE, SUMMARY_FILE, Findings, write_csv
    from game.sweeps.tables import curve_rows, result_rows

    curves = curve_rows(study)
    savers: dict[str, Callable[[Path], None]] = {
        RESULTS_FILE: lambda file: write_csv(file, result_rows(study)),
        SUMMARY_FILE: lambda file: write_csv(file, summary),
        CURVES_FILE: lambda file: write_csv(file, curves),
        FIGURE_FILE: lambda file: plot_sweeps(file, {"": Findings.of(summary, curves)}),
    }
    return {name: study.publish(name, save) for name, save in savers.items()}


def _show_summary(summary: list["Row"], output: Output) -> None:
    from game.sweeps.sheets import labels_of

    labels, has_own = labels_of(summary[0]), "mean_fitness_mean" in summary[0]
    shown = [name for name in _SHOWN if name != ("mean_score" if has_own else "mean_fitness")]
    table = table_of(labels, ["Mastered", *(_SHOWN[name][0] for name in shown)])
    for row in summary:
        table.add_row(
            *(printable(row[name]) for name in labels),
            f"{row['mastered']} of {row['trials']}",
            *(_interval(row, name) for name in shown),
        )
    output.show(table)


def _interval(row: "Row", measure: str) -> str:
    mean, low, high = (row[f"{measure}_{part}"] for part in ("mean", "low", "high"))
    show = _SHOWN[measure][1]
    return show(mean) if low is None else f"{show(mean)} ({show(low)} to {show(high)})"
