"""Opening the real game in a throwaway profile, and following the runs that are played in it."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress

import msgspec
from playwright.async_api import Error, Page, async_playwright

from brain.errors import InputError
from game.browser.script import source
from game.world.shapes import STANDARD_X

VIEWPORT = {"width": 960, "height": 640}  # a smaller one would narrow the field
LOADING_SECONDS = 20
_IS_READY = """() => {
    const game = Runner.getInstance?.() ?? Runner.instance_;
    return !!(game.tRex || game.containerEl);  // a game that is turned off has only the latter
}"""


class Setup(msgspec.Struct, frozen=True):
    """How one run is to be played."""

    draws: Sequence[float] = ()  # the course; a random one if there are none
    frames: int | None = None  # the run ends after so many
    seconds: float | None = None  # or after so long on the page's clock
    lockstep: bool = False  # the rest applies only to a page in lock-step
    refreshes: Sequence[float] = ()  # the screen's intervals in ms, looped; else standard frames
    x: int = STANDARD_X  # of the dino


class Standing(msgspec.Struct, rename="camel"):
    """How one run stands."""

    frames: int
    score: int
    crashed: bool
    over: bool
    frame_times: list[float]  # once it is over; the first 20,000
    x: int
    stopped: bool  # by the overlay's button


class Closed(Exception):
    """The user closed the window, or stopped the script."""


@asynccontextmanager
async def dino_page(browser: str, headless: bool, lockstep: bool) -> AsyncIterator[Page]:
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium has no sandbox for root
    async with async_playwright() as playwright:
        try:
            instance = await playwright.chromium.launch(
                executable_path=browser, headless=headless, chromium_sandbox=not is_root
            )
        except Error as error:
            reason = (
                "it has no display; try --headless" if "XServer" in str(error) else error.message
            )
            raise InputError(f"{browser} did not start: {reason.splitlines()[0]}") from None
        try:
            page = await instance.new_page(viewport=VIEWPORT)  # type: ignore[arg-type]
            if lockstep:
                await page.add_init_script(source("lockstep.js"))
            await _load_game(page, browser)
            yield page
        finally:
            with suppress(Exception):  # Ctrl-C reaches the driver too, which may have gone first
                await instance.close()


async def play_run(
    page: Page, setup: Setup, progress: Callable[[Standing], object] = lambda standing: None
) -> Standing:
    """Follow the pilot's next run."""
    text = msgspec.json.encode(setup).decode()  # Playwright is slow to pass long lists
    try:
        await page.evaluate("(setup) => dinoevoReferee.prepare(JSON.parse(setup))", text)
        while True:
            standing = msgspec.convert(await page.evaluate("dinoevoReferee.proceed()"), Standing)
            if standing.stopped:
                raise Closed
            if standing.over:
                return standing
            progress(standing)
    except Error as error:
        if page.is_closed() or any(word in error.message for word in ("closed", "destroyed")):
            raise Closed from None
        raise InputError(
            f"this browser's game is not one we know: {error.message.splitlines()[0]}"
        ) from None


async def board(page: Page, script: str) -> None:
    answer = await page.evaluate(script)
    if not await page.evaluate("'dinoevo' in window"):
        raise InputError(answer.removeprefix("dinoevo: "))
    await page.evaluate(source("referee.js"))


async def _load_game(page: Page, browser: str) -> None:
    with suppress(Error):  # the game is an error page, and loading it reports that error
        await page.goto("chrome://dino")
    for _ in range(LOADING_SECONDS * 20):
        with suppress(Error):
            if await page.evaluate(_IS_READY):
                return
        if page.is_closed():
            raise Closed
        await asyncio.sleep(0.05)
    raise InputError(
        f"{browser} shows no dino game at chrome://dino: use Chrome, Chromium or Brave"
    )
