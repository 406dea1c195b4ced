"""A brain's runs in the real game, each checked against our simulator if it is in lock-step."""

import itertools
from collections.abc import AsyncGenerator, Callable
from dataclasses import dataclass

import msgspec
import numpy as np
from numpy.typing import NDArray

from game.browser.driver import Setup, Standing, board, dino_page, play_run
from game.browser.script import pilot_script, rules_in_browser
from game.policies.interface import Policy
from game.world.courses import Courses, course_seeds
from game.world.draws import seeded_draw
from game.world.unfolding import score

ENDLESS_FRAMES = 200_000  # an endless run's course is seeded for so long, and then random


class Ending(msgspec.Struct, frozen=True):
    frames: int  # played, so counting the frame of a crash
    score: int
    crashed: bool


@dataclass(frozen=True)
class BrowserRun:
    ending: Ending
    predicted: Ending | None
    standing: Standing
    browser_version: str


@dataclass(frozen=True)
class Plan:
    browser: str
    headless: bool
    fast: bool  # needs `frames` and `seed`
    runs: int | None
    frames: int | None
    seed: int | None


async def browser_runs(
    brain: Policy, name: str, plan: Plan, progress: Callable[[Standing], object]
) -> AsyncGenerator[BrowserRun, None]:
    async with dino_page(plan.browser, plan.headless, plan.fast) as page:
        await board(page, pilot_script(brain, name))
        version = page.context.browser.version if page.context.browser else ""
        for number in itertools.islice(itertools.count(), plan.runs):
            draws, predicted = [], None
            if plan.seed is not None:
                seed = course_seeds(plan.seed, number + 1)[-1:]
                draws = course_draws(seed, plan.frames or ENDLESS_FRAMES)
                if plan.fast and plan.frames:
                    course = Courses.from_seeds(seed, rules=rules_in_browser(brain))
                    predicted = _predict(brain, course, plan.frames)
            end = await play_run(page, Setup(draws, plan.frames, lockstep=plan.fast), progress)
            yield BrowserRun(Ending(end.frames, end.score, end.crashed), predicted, end, version)


def course_draws(seed: NDArray[np.uint64], frames: int) -> list[float]:
    """Enough of a course's random numbers for so many standard frames."""
    count = 100 + frames // 4  # a course uses about 1 in 14
    draws: list[float] = seeded_draw(seed, np.arange(count)).tolist()
    return draws


def _predict(brain: Policy, course: Courses, frames: int) -> Ending:
    (run,) = brain.run(course, frames, threads=1)
    return Ending(
        int(run["frames"] + run["crashed"]), int(score(run["distance"])), bool(run["crashed"])
    )
