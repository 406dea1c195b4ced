"""dino watch, and dino by itself"""

import math
from contextlib import closing
from typing import TYPE_CHECKING

from brain.errors import InputError
from game.cli.filming import NO_FILM, FilmFlags, film_evolution
from game.cli.flags import SettingFlags, Switch
from game.cli.output import Output, ending_with
from game.cli.runs import NO_FLAGS, RunFlags, conclude
from game.cli.train import train_headless

if TYPE_CHECKING:
    from game.training.run import Run
    from game.ui.lab.session import Speed

MAX_SPEED = 10_000


def watch(
    *,
    speed: str | None = None,
    exit_when_done: Switch = False,
    film: FilmFlags = NO_FILM,
    flags: RunFlags = NO_FLAGS,
    settings: SettingFlags = None,
) -> None:
    """Watch dinos evolve in a window. This is what `dino` alone does.

    Args:
        speed: A multiple of normal speed, auto or max. [default: auto]
        exit_when_done: Close the window when training ends.
    """
    from game.ui import window
    from game.ui.shell import Shell
    from game.ui.workshop.runs import WatchedRuns
    from game.ui.workshop.scene import Workshop

    _, options = flags.file
    output, pace = Output(flags.json), _speed(speed or str(options.speed))
    exit_when_done |= options.exit_when_done
    if film.record:
        film_evolution(film.record, film, lambda: flags.open(settings), pace, output)
        return
    film.check_unused()
    run = flags.open(settings)
    if not window.has_display():
        output.say("There is no display, so training runs without a window.")
        train_headless(run, output)
        return

    def left(run: "Run") -> None:
        output.say(f"The last run is in {run.folder}")

    shell = Shell()
    watched = WatchedRuns(shell, pace, exit_when_done, left)
    workshop = Workshop(shell, watched)
    watched.show(run)
    with ending_with(lambda: conclude(watched.runs[-1], output)), closing(workshop.desk):
        window.show(shell)


def _speed(text: str) -> "Speed":
    match text.lower():
        case "auto":
            return "auto"
        case "max":
            return "max"
    try:
        speed = float(text.lower().removesuffix("x"))
    except ValueError:
        speed = math.nan
    if not 0 < speed <= MAX_SPEED:
        raise InputError(f"--speed must be auto, max or a number up to {MAX_SPEED:,}, not {text!r}")
    return speed
