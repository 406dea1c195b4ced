"""dino eval"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from brain.errors import InputError, check_count
from game.cli.flags import BrainPath, Frames, GameFlags, Hz, Json, Seed, Sensors, Threads, whole
from game.cli.output import Output, table_of
from game.limits import MAX_COURSES, MAX_TRACE_FRAMES
from game.world.challenges import changed_rules, hz_text, on_screens

if TYPE_CHECKING:
    from game.evaluation.survival import Evaluation


def evaluate(
    brain: BrainPath = None,
    /,
    *,
    courses: Annotated[int, whole(1, MAX_COURSES)] = 1000,
    frames: Frames = 20_000,
    seed: Seed = 0,
    hz: Hz = None,
    sensors: Sensors = None,
    traces: Path | None = None,
    threads: Threads = None,
    json: Json = False,
    game: GameFlags = None,
) -> None:
    """Play unseen courses, and report survival, scores and what killed the brain.

    Args:
        courses: How many to play.
        frames: A course is survived after so many.
        seed: Chooses the courses.
        traces: Write every run, frame by frame, into this new or empty folder.
    """
    from game.evaluation import survival
    from game.evaluation.traces import write_trace
    from game.policies.loading import load_policy

    output, player = Output(json), load_policy(brain, sensors)
    rules = changed_rules(player.rules, game or {})
    unseen = survival.unseen_courses(seed, courses, hz, rules)
    if traces:
        check_count("with --traces, --frames", frames, 1, MAX_TRACE_FRAMES)
        traces.mkdir(parents=True, exist_ok=True)
        if any(traces.glob("course-*.json.gz")):
            raise InputError(f"{traces} already holds traces: choose another folder")
    with output.console.status("Playing"):
        result = survival.evaluate_policy(player, unseen, frames, threads)
    report(result, output, hz)
    if traces:
        runs = survival.traces(player, unseen, frames)
        for trace in output.track(runs, "Tracing", courses):
            write_trace(traces / f"{trace['name']}.json.gz", trace)
        output.say(f"Traces are in {traces}")
    output.result(result)


def report(result: "Evaluation", output: Output, hz: int | str | None = None) -> None:
    low, high = result.interval
    clocks = {"standard": "standard frames", "mixed": "frames on mixed screens"}
    clock = clocks.get(hz_text(hz), f"frames {on_screens(hz)}")
    output.say(
        f"Survived {result.survived:,} of {result.courses:,} courses of {result.frames:,} {clock}",
        "bold",
    )
    if result.rules.changes():
        output.say(f"Game      {result.rules}")
    output.say(f"Survival  {result.survival:.2%} (95% interval {low:.2%} to {high:.2%})")
    output.say("Score     " + ", ".join(f"{name} {n:,.0f}" for name, n in result.score.items()))
    if not result.deaths:
        return
    counts = {(deaths.obstacle, deaths.speed): deaths.count for deaths in result.deaths}
    totals = Counter[str]()
    for deaths in result.deaths:
        totals[deaths.obstacle] += deaths.count
    speeds = sorted({deaths.speed for deaths in result.deaths})
    table = table_of(["Killed by"], ["all", f"at speed {speeds[0]}", *map(str, speeds[1:])])
    for obstacle, total in totals.most_common():
        table.add_row(obstacle, str(total), *(str(counts.get((obstacle, s), "")) for s in speeds))
    output.show(table)
