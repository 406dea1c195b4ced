"""The real game

Headless Chromium at 60 Hz. The two brains play at the same time, which can make these frame times
vary more than [our model's](chrome.md#real-screens). The fresh brain is that of seed 90100. Each
simulated share is of 1,000 courses.
"""

import asyncio

import numpy as np
from common import row

from game.arena.brains import Brain
from game.arena.evaluation import judge
from game.browser.finding import find_browser
from game.browser.trials import Plan, trials
from game.training.settings import Settings
from game.training.trainer import Trainer
from game.world.clocks import clock_tape
from game.world.courses import Courses, course_seeds


async def play(brain, **plan):
    plan = Plan(find_browser(), headless=True, **plan)
    return [trial async for trial in trials(brain, "benchmark", plan, lambda standing: None)]


def clock(times):
    low, high = np.percentile(times, [5, 95])
    stalls = np.mean(np.array(times) > 25)
    return f"mean {np.mean(times):.2f} ms, 90% in {low:.1f} to {high:.1f}, {stalls:.2%} over 25"


async def measure(name, brain):
    """Returns its runs on the game's own clock."""
    runs = await play(brain, fast=True, runs=20, frames=20_000, seed=0)
    good = sum(run.ending == run.predicted and not run.ending.crashed for run in runs)
    row(
        f"{name}: 20,000 frames in lock-step",
        f"{good} of 20 survived, as predicted",
        "20",
        good == 20,
    )
    courses = {hz: Courses.from_seeds(course_seeds(0, 1000), (hz,)) for hz in (60, 120, 144)}
    shares = [judge(brain, courses[hz], 167 * hz).survival for hz in courses]
    result = ", ".join(f"{share:.1%}" for share in shares)
    row(f"{name}: 167 s at 60, 120, 144 Hz, simulated", result, "99%", min(shares) >= 0.99)
    runs = await play(brain, fast=False, runs=3, frames=180 * 60, seed=None)
    good = sum(not run.ending.crashed for run in runs)
    result = f"{good} of 3 survived, at x = {runs[0].standing.x}"
    row(f"{name}: 3 minutes on the game's clock", result, "3", good == 3)
    return runs


async def main():
    trainer = Trainer(Settings(seed=90_100))
    while not trainer.done:
        trainer.step()
    first, second = await asyncio.gather(
        measure("Bundled champion", Brain.load(None)), measure("Fresh brain", trainer.best())
    )
    times = [time for run in first + second for time in run.standing.frame_times]
    row(f"Frame times in browser {first[0].browser_version}", clock(times))
    row("Frame times in our model of 60 Hz", clock(clock_tape((60,))))


if __name__ == "__main__":
    asyncio.run(main())
