"""dino tournament"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from brain.errors import InputError
from game.cli.flags import GameFlags, Json, Seed, Sensors, Switch, Threads, whole
from game.cli.output import Output, table_of
from game.cli.paths import expanded
from game.cli.windows import check_display, open_window
from game.cli.writing import Force, reserved

if TYPE_CHECKING:
    from game.evaluation.tournament import Tournament


def tournament(
    *entries: Path,
    seed: Seed = 0,
    rounds: Annotated[int, whole(2, 10_000)] = 200,
    out: Path | None = None,
    watch: Switch = False,
    sensors: Sensors = None,
    threads: Threads = None,
    force: Force = False,
    json: Json = False,
    game: GameFlags = None,
) -> None:
    """Rank brains on the same courses, in a game that gets harder until all are out.

    Args:
        entries: Brain files, run folders, or folders of them.
        seed: Chooses the courses.
        rounds: How many courses each entrant plays.
        out: The CSV file for the ranking. Else tournament.csv, or the next free name.
        watch: Show it in a window, and print the result only afterwards.
    """
    from rich.progress import Progress

    from game.evaluation.entries import read_entries
    from game.evaluation.tournament import hold_tournament
    from game.sweeps.rankings import free_name, write_ranking

    output, out = Output(json), out or free_name(Path())
    if not entries:
        raise InputError("name the brains, or the folder that holds them: dino tournament class")
    if out.suffix.lower() != ".csv":
        raise InputError(f"{out} must end in .csv")
    if watch:
        check_display("; leave out --watch")
    with reserved(out, force):
        paths = expanded(entries, lambda folder: [folder])
        if missing := [path for path in paths if not path.exists()]:
            raise InputError(f"there is no file or folder {missing[0]}")
        policies, unread = read_entries(paths, sensors)
        quiet = not output.console.is_terminal
        with Progress(console=output.console, transient=True, disable=quiet) as bar:
            task = bar.add_task("Playing", total=1)
            result = hold_tournament(
                policies,
                seed,
                rounds,
                game,
                threads,
                lambda done: bar.update(task, completed=done),
                unread,
            )
        write_ranking(out, result)
    if watch:
        from game.ui.scenes.tournament import Spectacle

        open_window(lambda shell: Spectacle(shell, result, out.parent))
    _report(result, output)
    output.say(f"Wrote {out}")
    facts = {"left_out": result.left_out, "seed": seed, "rounds": rounds, "rules": result.rules}
    output.result({"ranking": result.rows(), "close": result.is_close, "out": str(out)} | facts)


def _report(result: "Tournament", output: Output) -> None:
    has_delays = any(entrant.policy.rules != result.rules for entrant in result.ranking)
    numbers = ["Score", "Margin", "Standard survival", *["Reaction time"] * has_delays]
    table = table_of(["Place", "Name"], numbers)
    for entrant in result.ranking:
        delay = entrant.policy.rules.delay
        table.add_row(
            str(entrant.place),
            entrant.name,
            f"{entrant.score:,.1f}",
            f"{entrant.margin:,.0f}",
            f"{entrant.survival:.1%}",
            *[f"{delay:g} ms" if delay else ""] * has_delays,
        )
    output.say(f"{result.rounds:,} rounds with seed {result.seed}: {result.rules}", "bold")
    output.show(table)
    output.say("The score is the mean over the rounds, and luck may have moved it by the margin.")
    if result.is_close:
        output.say("First place was close enough for luck to matter; more --rounds narrow that.")
    for reason in result.left_out:
        output.say(f"Left out: {reason}", "yellow")
