from pathlib import Path

import numpy as np
import pytest

from game.browser.driver import board
from game.browser.screens import play_on_screen, refreshes
from game.browser.script import pilot_script
from game.policies.mlp import Brain

pytestmark = pytest.mark.slow

FAILS_UNPACED = Path(__file__).parents[1] / "data" / "fails-unpaced.json"
REMEMBER = "() => { window.own = [requestAnimationFrame, cancelAnimationFrame] }"
IS_LEFT_ALONE = "own[0] === requestAnimationFrame && own[1] === cancelAnimationFrame"
# Plays some refreshes, and counts the frames that the page gets.
COUNT_FRAMES = """(intervals) => {
    let [frames, request] = [0, 0];
    const count = () => (frames++, (request = requestAnimationFrame(count)));
    request = requestAnimationFrame(count);
    for (const interval of intervals) dinoevoTick(Runner.getInstance(), interval);
    cancelAnimationFrame(request);
    return frames;
}"""


async def says_paced(page):
    return "paced" in await page.locator("#dinoevo pre").text_content()


def test_a_brain_that_fails_on_fast_screens_survives_them_paced(on_page):
    async def visit(page):
        await board(page, pilot_script(Brain.load(FAILS_UNPACED), "brain"))
        for hz, jitter in (150, 0.6), (165, 0), (240, 0.6), (360, 0):
            run = await play_on_screen(page, refreshes(hz, jitter, 60), 60, seed=hz)
            assert not run.crashed
            assert np.mean(run.frame_times[-3000:]) == pytest.approx(1000 / 60, abs=0.02)
            assert await says_paced(page)

    on_page(visit, lockstep=True)


def test_up_to_144_hz_the_page_is_left_alone(on_page, champion):
    async def visit(page):
        await page.evaluate(REMEMBER)
        await page.evaluate(pilot_script(champion, "brain"))
        for hz, jitter in (30, 3), (60, 0.6), (120, 2), (144, 0), (144, 0.6):
            intervals = refreshes(hz, jitter, 30)
            assert await page.evaluate(COUNT_FRAMES, intervals) == len(intervals)
            assert await page.evaluate(IS_LEFT_ALONE)
            assert not await says_paced(page)

    on_page(visit, lockstep=True)


def test_a_run_goes_on_through_changes_of_rate(on_page, champion):
    rates = 60, 240, 144, 165, 30, 360, 120

    async def visit(page):
        await board(page, pilot_script(champion, "brain"))
        await play_on_screen(page, refreshes(60, 0, 1), 1)
        intervals = [ms for hz in rates for ms in refreshes(hz, 0.2, 10)]
        run = await play_on_screen(page, intervals, 70)
        assert not run.crashed
        frames, _ = np.histogram(np.cumsum(run.frame_times), 1000 * np.arange(71))
        assert frames[6::10] == pytest.approx([hz if hz <= 144 else 60 for hz in rates], abs=2)

    on_page(visit, lockstep=True)


def test_stalls_and_a_second_paste_keep_the_pace_and_stop_ends_it(on_page, champion):
    fast = refreshes(240, 0.1, 1)

    async def visit(page):
        await page.evaluate(REMEMBER)
        for _ in range(2):
            await page.evaluate(pilot_script(champion, "brain"))
            await page.evaluate(COUNT_FRAMES, [*fast, 33, 5000])
            assert await page.evaluate(COUNT_FRAMES, fast) == pytest.approx(60, abs=1)
        await page.evaluate("document.querySelector('#dinoevo button').click()")
        assert await page.evaluate(COUNT_FRAMES, fast) == 240
        assert await page.evaluate(IS_LEFT_ALONE)

    on_page(visit, lockstep=True)


def test_a_paced_request_can_be_cancelled_while_it_waits(on_page, champion):
    async def visit(page):
        await page.evaluate(pilot_script(champion, "brain"))
        await page.evaluate(COUNT_FRAMES, refreshes(360, 0, 1))
        calls = await page.evaluate("""() => {
            let [cancelled, late] = [new Set(), 0];
            for (let turn = 0; turn < 30; turn++) {
                const request = requestAnimationFrame(() => (late += cancelled.has(turn)));
                dinoevoTick(Runner.getInstance(), 1000 / 360);
                cancelAnimationFrame(request);
                cancelled.add(turn);
            }
            return late;
        }""")
        assert calls == 0

    on_page(visit, lockstep=True)
