"""dino chrome"""

from contextlib import aclosing, suppress
from typing import TYPE_CHECKING, Annotated

import msgspec

from game.cli.extras import require
from game.cli.flags import BrainPath, Json, Switch, whole
from game.cli.output import Failure, Output, ending_with
from game.limits import MAX_COURSES, MAX_SEED, MAX_TRACE_FRAMES
from game.policies.paths import policy_name

if TYPE_CHECKING:
    from game.browser.runs import BrowserRun, Ending, Plan
    from game.policies.interface import Policy

FAST_RUNS, FAST_FRAMES = 5, 20_000


def chrome(
    brain: BrainPath = None,
    /,
    *,
    fast: Switch = False,
    headless: Switch = False,
    runs: Annotated[int | None, whole(1, MAX_COURSES)] = None,
    frames: Annotated[int | None, whole(1, MAX_TRACE_FRAMES)] = None,
    seed: Annotated[int | None, whole(0, MAX_SEED)] = None,
    browser: str | None = None,
    json: Json = False,
) -> None:
    """Let a brain play the real chrome://dino in your browser.

    Args:
        fast: Play standard frames as quickly as the page can, and check our simulator against them.
        headless: Show no window.
        runs: Stop after so many. With --fast 5; otherwise no limit.
        frames: End each run after so many. With --fast 20,000; otherwise no limit.
        seed: Play the courses that `dino eval` plays with this seed. With --fast 0.
        browser: The program to run, if it is not found.
    """
    import asyncio

    from game.browser.finding import find_browser
    from game.policies.loading import load_policy

    output, player = Output(json), load_policy(brain)
    require("playwright", "dino chrome")
    from game.browser.runs import Plan

    if fast:
        runs, frames, seed = runs or FAST_RUNS, frames or FAST_FRAMES, seed or 0
    plan = Plan(find_browser(browser), headless, fast, runs, frames, seed)
    done: list[BrowserRun] = []

    with ending_with(lambda: _conclude(done, output)):
        asyncio.run(_follow(player, policy_name(brain), plan, done, output))
    if misses := sum(run.predicted not in (None, run.ending) for run in done):
        raise Failure(f"{misses} of {len(done)} runs did not end as our simulator predicted")


async def _follow(
    brain: "Policy", name: str, plan: "Plan", done: list["BrowserRun"], output: Output
) -> None:
    from game.browser.driver import Closed, Standing
    from game.browser.runs import browser_runs

    output.say(f"Opening chrome://dino in {plan.browser}")
    with output.console.status("Waiting for the game") as status, suppress(Closed):
        thousands = 0

        def progress(standing: Standing) -> None:
            nonlocal thousands
            line = f"run {len(done) + 1}: score {standing.score:,} at frame {standing.frames:,}"
            status.update(line if standing.frames else "Waiting for the game")
            if standing.frames // 1000 > thousands and not (
                plan.fast or output.console.is_terminal
            ):
                output.say(line)
            thousands = standing.frames // 1000

        async with aclosing(browser_runs(brain, name, plan, progress)) as stream:
            async for run in stream:
                done.append(run)
                line = f"run {len(done)}: {_words(run.ending)}"
                if run.predicted == run.ending:
                    line += ", as predicted"
                elif run.predicted:
                    line += f", but our simulator {_words(run.predicted)}"
                output.say(line)


def _words(ending: "Ending") -> str:
    outcome = (
        f"crashed on frame {ending.frames:,}"
        if ending.crashed
        else f"survived {ending.frames:,} frames"
    )
    return f"{outcome} with score {ending.score:,}"


def _conclude(done: list["BrowserRun"], output: Output) -> None:
    version = done[0].browser_version if done else None
    survived = sum(not run.ending.crashed for run in done)
    if done:
        output.say(f"Survived {survived} of {len(done)} runs in browser version {version}.", "bold")
    runs = [msgspec.structs.asdict(run.ending) | {"predicted": run.predicted} for run in done]
    output.result({"runs": runs, "survived": survived, "browser_version": version})
