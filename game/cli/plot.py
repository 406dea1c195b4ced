"""dino plot"""

from pathlib import Path

from brain.errors import InputError, check_count
from game.cli.flags import check_picture
from game.cli.output import Output
from game.cli.paths import expanded, visible
from game.cli.writing import Force, reserved

MAX_RUNS = 24


def plot(*runs: Path, out: Path = Path("curves.png"), force: Force = False) -> None:
    """Draw the learning curves of runs or of sweeps, to compare them.

    Args:
        runs: Run folders or sweep folders, or folders of them.
        out: A PNG, SVG or PDF file.
    """
    check_picture(out, (".png", ".svg", ".pdf"))

    from game.charts.curves import plot_runs, plot_sweeps
    from game.sweeps.ownership import holds_a_sweep
    from game.sweeps.sheets import Findings
    from game.training.history import read_history

    found = expanded(runs, _runs_in)
    check_count("the number of runs", len(found), 1, MAX_RUNS)
    names = [run.resolve().name if run.is_dir() else str(run) for run in found]
    if len(set(names)) < len(names):
        names = [str(run) for run in found]
    sweeps = list(filter(holds_a_sweep, found))
    if 0 < len(sweeps) < len(found):
        raise InputError(f"{sweeps[0]} is a sweep, and sweeps cannot share a figure with runs")
    with reserved(out, force):
        if sweeps:
            plot_sweeps(out, dict(zip(names, map(Findings.read, found), strict=True)))
        else:
            plot_runs(out, dict(zip(names, map(read_history, found), strict=True)))
    Output().say(f"Wrote {out}")


def _runs_in(folder: Path) -> list[Path]:
    from game.sweeps.ownership import holds_a_sweep
    from game.training.history import HISTORY_FILE

    def has_curves(path: Path) -> bool:
        return (path / HISTORY_FILE).exists() or holds_a_sweep(path)

    return [folder] if has_curves(folder) else list(filter(has_curves, visible(folder))) or [folder]
