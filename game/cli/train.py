"""dino train"""

import time
from typing import TYPE_CHECKING

from game.cli.flags import SettingFlags
from game.cli.output import Output, ending_with
from game.cli.runs import NO_FLAGS, RunFlags, conclude

if TYPE_CHECKING:
    from game.training.reports import Summary
    from game.training.run import Run

WORD_AFTER = 50  # generations without a better brain


def train(*, flags: RunFlags = NO_FLAGS, settings: SettingFlags = None) -> None:
    """Evolve without a window, as fast as possible, until a brain masters the game."""
    train_headless(flags.open(settings), Output(flags.json))


def train_headless(run: "Run", output: Output) -> None:
    settings = run.trainer.settings
    output.say(f"Evolving {settings.population:,} dinos with seed {settings.seed} in {run.folder}")
    with ending_with(lambda: conclude(run, output)):
        (_show_live if output.console.is_terminal else _show_lines)(run, output)


def _show_lines(run: "Run", output: Output) -> None:
    while not run.trainer.done:
        summary = _step(run, output)
        output.say(
            f"generation {summary.generation}: best fitness {summary.best_fitness:.1f}, "
            f"median {summary.median_fitness:.1f}; champion {summary.champion_claim}"
            + _stall_note(summary)
        )


def _show_live(run: "Run", output: Output) -> None:
    from rich.text import Text

    trainer, started, steps_before = run.trainer, time.monotonic(), run.trainer.progress.agent_steps
    with output.console.status(
        "Preparing the kernel; the first time takes a few seconds"
    ) as status:
        while not trainer.done:
            summary = _step(run, output)
            rate = (summary.agent_steps - steps_before) / (time.monotonic() - started)
            curve = _sparkline([row.median_fitness for row in trainer.progress.history[-30:]])
            lines = [
                f"Generation {summary.generation}{_stall_note(summary)}",
                f"  Fitness   best {summary.best_fitness:.1f}, median {summary.median_fitness:.1f} "
                + (curve if output.console.encoding.startswith("utf") else ""),
                f"  Champion  {summary.champion_claim}",
                f"  Steps     {summary.agent_steps / 1e6:,.0f} M, {rate / 1e6:,.0f} M a second",
            ]
            status.update(Text("\n".join(lines)))


def _sparkline(values: list[float]) -> str:
    low, high = min(0, *values), max(100, *values)
    return "".join("▁▂▃▄▅▆▇█"[min(int(8 * (value - low) / (high - low)), 7)] for value in values)


def _step(run: "Run", output: Output) -> "Summary":
    from game.training.stages import NEW_STARTS

    report = run.step()
    if report.origin in NEW_STARTS:
        output.say(NEW_STARTS[report.origin])
    return report.summary


def _stall_note(summary: "Summary") -> str:
    if summary.mastered or summary.stalled_for < WORD_AFTER:
        return ""
    return f" (no better brain for {summary.stalled_for} generations)"
