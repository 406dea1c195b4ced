"""Runs of the real game on a made-up screen, played as quickly as the page can."""

from collections.abc import Sequence

import numpy as np
from playwright.async_api import Page

from game.browser.driver import Setup, Standing, play_run
from game.browser.runs import course_draws
from game.world.courses import course_seeds
from game.world.shapes import STANDARD_X


def refreshes(hz: float, jitter: float, seconds: float, seed: int = 0) -> list[float]:
    """The ms between a screen's refreshes, which vary with a deviation of `jitter` ms."""
    intervals = np.random.default_rng(seed).normal(1000 / hz, jitter, round(hz * seconds))
    return list(map(float, intervals.clip(min=0.1)))


async def play_on_screen(
    page: Page, intervals: Sequence[float], seconds: float, seed: int = 0
) -> Standing:
    """One run on a page in lock-step. The seed picks the course and the dino's x."""
    draws = course_draws(course_seeds(seed, 1), round(60 * seconds))
    x = int(np.random.default_rng(seed).integers(STANDARD_X + 1))
    return await play_run(page, Setup(draws, None, seconds, True, intervals, x))
