"""The real game

Headless Chromium at 60 Hz. The two brains play at the same time, which can make these frame times
vary more than [our model's](games.md). The fresh brain is that of seed 90100. Each simulated share
is of 1,000 courses.

The rows for screens are three-minute runs through the exported script, with the page on a made-up
clock. The time between refreshes has a deviation of 0.02 ms on a steady screen and 0.6 ms on an
unsteady one. `python benchmarks/browser.py --help` shows how to measure more of them.
"""

import argparse
import asyncio
import itertools
from pathlib import Path

import numpy as np
from common import row

from game.browser.driver import board, dino_page
from game.browser.finding import find_browser
from game.browser.runs import Plan, browser_runs
from game.browser.screens import play_on_screen, refreshes
from game.browser.script import pilot_script
from game.evaluation.survival import evaluate_policy
from game.policies.mlp import Brain
from game.training.settings import Settings
from game.training.trainer import Trainer
from game.world.clocks import clock_tape
from game.world.courses import Courses, course_seeds

RATES = (30, 60, 75, 90, 120, 144, 165, 240, 360)
JITTERS = {"steady": 0.02, "unsteady": 0.6}
SECONDS = 180
# Drawing and sound take most of the page's time, and have no effect on play.
SKIP_DRAWING = """() => {
    const canvas = CanvasRenderingContext2D.prototype;
    canvas.drawImage = canvas.clearRect = Runner.prototype.playSound = () => {};
    document.getElementById("dinoevo").hidden = true;
}"""


async def play(brain, **plan):
    plan = Plan(find_browser(), headless=True, **plan)
    return [run async for run in browser_runs(brain, "benchmark", plan, lambda standing: None)]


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
    shares = [evaluate_policy(brain, courses[hz], 167 * hz).survival for hz in courses]
    result = ", ".join(f"{share:.1%}" for share in shares)
    row(f"{name}: 167 s at 60, 120, 144 Hz, simulated", result, "99%", min(shares) >= 0.99)
    runs = await play(brain, fast=False, runs=3, frames=180 * 60, seed=None)
    good = sum(not run.ending.crashed for run in runs)
    result = f"{good} of 3 survived, at x = {runs[0].standing.x}"
    row(f"{name}: 3 minutes on the game's clock", result, "3", good == 3)
    return runs


async def screens(brains, rates=RATES, runs=1):
    """Survival at each rate, over `runs` runs of each named brain on each kind of screen."""
    seeds = itertools.count()
    async with dino_page(find_browser(), headless=True, lockstep=True) as page:
        await board(page, pilot_script(Brain.load(None), "benchmark"))
        for hz, (kind, jitter) in itertools.product(rates, JITTERS.items()):
            crashed = []
            for name, brain in brains.items():
                await page.evaluate(pilot_script(brain, name))
                await page.evaluate(SKIP_DRAWING)
                for seed in itertools.islice(seeds, runs):
                    intervals = refreshes(hz, jitter, SECONDS, seed)
                    if (await play_on_screen(page, intervals, SECONDS, seed)).crashed:
                        crashed.append(name)
            total = runs * len(brains)
            result = f"{total - len(crashed)} of {total} survived"
            if crashed:
                result += f"; crashes by {', '.join(dict.fromkeys(crashed))}"
            row(f"Screen of {hz} Hz, {kind}", result, "99%", len(crashed) <= total / 100)


def trained(seed):
    trainer = Trainer(Settings(seed=seed))
    while not trainer.done:
        trainer.step()
    return trainer.best()


async def main():
    brains = {"Bundled champion": Brain.load(None), "Fresh brain": trained(90_100)}
    first, second = await asyncio.gather(*itertools.starmap(measure, brains.items()))
    times = [time for run in first + second for time in run.standing.frame_times]
    row(f"Frame times in browser {first[0].browser_version}", clock(times))
    row("Frame times in our model of 60 Hz", clock(clock_tape((60,))))
    await screens(brains, runs=3)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--screens", nargs="*", type=Path, metavar="BRAIN", help="only those rows")
    parser.add_argument("--fresh", type=int, default=3, help="brains to train if none is given")
    parser.add_argument("--hz", nargs="+", type=int, default=RATES)
    parser.add_argument("--runs", type=int, default=3, help="for each brain and screen")
    flags = parser.parse_args()
    if flags.screens is None:
        asyncio.run(main())
    else:
        given = {str(path): Brain.load(path) for path in flags.screens}
        fresh = range(90_100, 90_100 + flags.fresh)
        chosen = given or {f"seed {seed}": trained(seed) for seed in fresh}
        asyncio.run(screens(chosen, flags.hz, flags.runs))
