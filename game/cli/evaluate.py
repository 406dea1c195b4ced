"""dino eval"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from brain.errors import InputError, check_count
from game.arena.limits import MAX_COURSES, MAX_TRACE_FRAMES
from game.cli.flags import BrainPath, Frames, Hz, Json, Seed, Threads, screens, whole
from game.cli.output import Output

if TYPE_CHECKING:
    from game.arena.evaluation import Evaluation


def evaluate(
    brain: BrainPath = None,
    /,
    *,
    courses: Annotated[int, whole(1, MAX_COURSES)] = 1000,
    frames: Frames = 20_000,
    seed: Seed = 0,
    hz: Hz = None,
    traces: Path | None = None,
    threads: Threads = None,
    json: Json = False,
) -> None:
    """Play unseen courses, and report survival, scores and what killed the brain.

    Args:
        courses: How many to play.
        frames: A course is survived after so many.
        seed: Chooses the courses.
        traces: Write every run, frame by frame, into this new or empty folder.
    """
    from rich.progress import track

    from game.arena import evaluation
    from game.arena.brains import Brain
    from game.arena.traces import write_trace
    from game.world.courses import Courses, course_seeds

    output, player = Output(json), Brain.load(brain)
    unseen = Courses.from_seeds(course_seeds(seed, courses), screens(hz), player.rules)
    if traces:
        check_count("with --traces, --frames", frames, 1, MAX_TRACE_FRAMES)
        traces.mkdir(parents=True, exist_ok=True)
        if any(traces.glob("course-*.json.gz")):
            raise InputError(f"{traces} already holds traces: choose another folder")
    with output.console.status("Playing"):
        result = evaluation.judge(player, unseen, frames, threads)
    clocks = {None: "standard frames", "mixed": "frames on mixed screens"}
    report(result, clocks.get(hz and hz.lower(), f"frames at {hz} Hz"), output)
    if traces:
        runs = evaluation.traces(player, unseen, frames)
        quiet = not output.console.is_terminal
        for trace in track(
            runs, "Tracing", courses, console=output.console, transient=True, disable=quiet
        ):
            write_trace(traces / f"{trace['name']}.json.gz", trace)
        output.say(f"Traces are in {traces}")
    output.result(result)


def report(result: "Evaluation", clock: str, output: Output) -> None:
    from rich.box import SIMPLE_HEAD
    from rich.table import Table

    low, high = result.interval
    output.say(
        f"Survived {result.survived:,} of {result.courses:,} courses of {result.frames:,} {clock}",
        "bold",
    )
    output.say(f"Survival  {result.survival:.2%} (95% interval {low:.2%} to {high:.2%})")
    output.say("Score     " + ", ".join(f"{name} {n:,.0f}" for name, n in result.score.items()))
    if not result.deaths:
        return
    counts = {(deaths.obstacle, deaths.speed): deaths.count for deaths in result.deaths}
    totals = Counter[str]()
    for deaths in result.deaths:
        totals[deaths.obstacle] += deaths.count
    speeds = sorted({deaths.speed for deaths in result.deaths})
    table = Table("Killed by", box=SIMPLE_HEAD, pad_edge=False)
    for heading in ("all", f"at speed {speeds[0]}", *map(str, speeds[1:])):
        table.add_column(heading, justify="right")
    for obstacle, total in totals.most_common():
        table.add_row(obstacle, str(total), *(str(counts.get((obstacle, s), "")) for s in speeds))
    output.console.print(table)
