"""The bundled champion and a fresh brain in real Chromium. It takes about 20 minutes."""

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


def main():
    trainer = Trainer(Settings(seed=90_100))
    while not trainer.done:
        trainer.step()
    times = []
    for name, brain in (("Bundled champion", Brain.load(None)), ("Fresh brain", trainer.best())):
        runs = asyncio.run(play(brain, fast=True, runs=20, frames=20_000, seed=0))
        good = sum(run.ending == run.predicted and not run.ending.crashed for run in runs)
        row(
            f"{name}: 20,000 frames in lock-step",
            f"{good} of 20 survived, as predicted",
            "20",
            good == 20,
        )
        runs = asyncio.run(play(brain, fast=False, runs=3, frames=180 * 60, seed=None))
        good = sum(not run.ending.crashed for run in runs)
        row(
            f"{name}: 3 minutes on the game's clock",
            f"{good} of 3 survived, at x = {runs[0].standing.x}",
            "3",
            good == 3,
        )
        times += [time for run in runs for time in run.standing.frame_times]
        courses = {hz: Courses.from_seeds(course_seeds(0, 1000), (hz,)) for hz in (60, 120, 144)}
        shares = [judge(brain, courses[hz], 167 * hz).survival for hz in courses]
        result = ", ".join(f"{share:.1%}" for share in shares)
        row(f"{name}: 167 s at 60, 120, 144 Hz, simulated", result, "99%", min(shares) >= 0.99)
    row(f"Frame times in browser {runs[0].browser_version}", clock(times))
    row("Frame times in our model of 60 Hz", clock(clock_tape((60,))))


if __name__ == "__main__":
    main()
