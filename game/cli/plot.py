"""dino plot"""

from pathlib import Path

from brain.errors import check_count
from game.cli.flags import check_picture
from game.cli.output import Output
from game.cli.paths import expanded, visible
from game.cli.writing import Force, reserved

MAX_RUNS = 24


def plot(*runs: Path, out: Path = Path("curves.png"), force: Force = False) -> None:
    """Draw the learning curves of runs, to compare them.

    Args:
        runs: Run folders, or folders of them.
        out: A PNG or SVG file.
    """
    check_picture(out)

    from game.charts.curves import plot_runs
    from game.training.history import read_history

    found = expanded(runs, _runs_in)
    check_count("the number of runs", len(found), 1, MAX_RUNS)
    names = [run.resolve().name if run.is_dir() else str(run) for run in found]
    if len(set(names)) < len(names):
        names = [str(run) for run in found]
    with reserved(out, force):
        plot_runs(out, dict(zip(names, map(read_history, found), strict=True)))
    Output().say(f"Wrote {out}")


def _runs_in(folder: Path) -> list[Path]:
    from game.training.history import HISTORY_FILE

    if (folder / HISTORY_FILE).exists():
        return [folder]
    return [path for path in visible(folder) if (path / HISTORY_FILE).exists()] or [folder]
