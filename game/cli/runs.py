"""What `dino train` and `dino watch` share: opening a run, and the last word on it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from game.cli.flags import Json, Threads
from game.cli.output import Output, quoted
from game.training.settings_file import Options, read_config, with_home
from game.training.shorthands import overridden

if TYPE_CHECKING:
    from game.training.run import Run


@Parameter(name="*")
@dataclass(frozen=True)
class RunFlags:
    out: Annotated[
        Path | None, Parameter(help="A new folder for the run. Else one under runs/.")
    ] = None
    resume: Annotated[Path | None, Parameter(help="Go on with the run in this folder.")] = None
    config: Annotated[Path | None, Parameter(help="A TOML file of settings. Flags win.")] = None
    threads: Threads = None
    json: Json = False

    @cached_property
    def file(self) -> tuple[dict[str, Any], Options]:
        return read_config(with_home(self.config)) if self.config else ({}, Options())

    def open(self, flags: Mapping[str, Any] | None) -> "Run":
        from game.training.run import open_run

        stored, options = self.file
        out, threads = (
            self.out or (None if self.resume else options.out),
            self.threads or options.threads,
        )
        return open_run(overridden(stored, flags or {}), out, self.resume, threads)


NO_FLAGS = RunFlags()


def conclude(run: "Run", output: Output) -> None:
    """Close the run, and say what it achieved."""
    from game.training.validation import mastered_on

    run.close()
    trainer, folder = run.trainer, quoted(run.folder)
    progress = trainer.progress
    output.result(
        {
            "generations": progress.generation,
            "agent_steps": progress.agent_steps,
            "mastered": progress.mastered,
            "hz": trainer.settings.hz,
            "best": str(run.best_file) if progress.champion else None,
            "folder": str(run.folder),
            "seed": trainer.settings.seed,
            "champion_generation": progress.champion and progress.champion.generation,
            "validation": progress.champion and progress.champion.validation,
        }
    )
    if not progress.history:
        output.say(f"Stopped before the first generation. Next: dino train --resume {folder}")
        return
    last = progress.history[-1]
    if progress.mastered:
        claim = mastered_on(trainer.settings.hz)
        output.say(f"{claim}, in generation {last.champion_generation}.", "bold green")
    elif trainer.done and trainer.settings.generations is None and trainer.settings.fitness:
        output.say(f"Done: no fitter brain in the last {last.stalled_for} generations.", "bold")
    elif trainer.done and trainer.settings.generations is None:
        output.say(f"Gave up short of mastery, after {last.generation} generations.", "bold yellow")
        output.say("Try another --seed, a larger --population or more --drills.")
    else:
        output.say(f"Stopped after generation {last.generation}, short of mastery.", "bold")
    score = f", with a mean score of {last.champion_score:,.0f}" * (not trainer.settings.fitness)
    output.say(f"The best brain {last.champion_claim}{score}.")
    if trainer.done and not progress.mastered and trainer.settings.generations is None:
        _say_how_good(run, output)
    output.say(f"It is in {run.best_file}")
    for file in run.lagging_files:
        output.say(
            f"{file} is out of date, because another program holds it open. "
            f"Close it there, then run: dino train --resume {folder} "
            f"--generations {last.generation}",
            "bold yellow",
        )
    output.say(f"Next: dino eval {folder}")
    output.say(f"      dino replay {folder}")
    if not progress.mastered:
        further = f" --generations {last.generation + 100}" if trainer.done else ""
        output.say(f"      dino train --resume {folder}{further}")


def _say_how_good(run: "Run", output: Output) -> None:
    """The courses that picked a champion flatter it, so it plays others."""
    from game.api import report

    if best := run.trainer.best():
        found = report(best, hz=run.trainer.settings.hz, threads=run.trainer.threads)
        low, high = found["interval"]
        output.say(
            f"On {found['courses']:,} more courses it survived {found['survival']:.1%}, "
            f"so its true survival is {low:.1%} to {high:.1%}."
        )
