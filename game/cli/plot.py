"""dino plot"""

from pathlib import Path

from brain.errors import check_count
from game.cli.flags import check_picture
from game.cli.output import Output

MAX_RUNS = 24


def plot(*runs: Path, out: Path = Path("curves.png")) -> None:
    """Draw the learning curves of runs, to compare them.

    Args:
        runs: Run folders.
        out: A PNG or SVG file.
    """
    check_count("the number of runs", len(runs), 1, MAX_RUNS)
    check_picture(out)

    from game.charts.curves import plot_runs
    from game.training.history import read_history

    names = [run.resolve().name if run.is_dir() else str(run) for run in runs]
    if len(set(names)) < len(names):
        names = [str(run) for run in runs]
    plot_runs(out, dict(zip(names, map(read_history, runs), strict=True)))
    Output().say(f"Wrote {out}")
