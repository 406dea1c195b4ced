"""Pages and browsers whose game is not the usual one."""

import shlex
import sys
from pathlib import Path

import pytest

from brain import InputError
from game.browser import finding
from game.browser.script import pilot_script

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="writes a shell script")


def write_program(path, line=""):
    path.write_text(f"#!/bin/sh\n{line}\n")
    path.chmod(0o755)
    return path


async def switch_on_slow_mode(page):
    await page.evaluate("document.querySelector('.runner-container').focus()")
    await page.keyboard.press("Space")


@pytest.mark.slow
def test_slow_mode_is_named_and_the_advice_works(on_page, champion):
    script = pilot_script(champion, "brain")

    async def visit(page):
        await page.locator(".runner-container").click()
        await page.keyboard.press("Space")
        assert "slow mode" in await page.evaluate(script)
        assert await page.locator("#dinoevo").count() == 0
        with pytest.raises(Exception, match="ERR_INTERNET_DISCONNECTED"):
            await page.reload()
        await page.wait_for_selector(".runner-container")
        assert "is playing" in await page.evaluate(script)

    on_page(visit)


@pytest.mark.slow
def test_slow_mode_is_named_if_it_comes_on_after_pasting(on_page, champion):
    async def visit(page):
        await page.evaluate(pilot_script(champion, "brain"))
        await switch_on_slow_mode(page)
        await page.evaluate("dinoevoTick(Runner.getInstance())")
        assert "slow mode" in await page.locator("#dinoevo pre").text_content()

    on_page(visit, lockstep=True)


@pytest.mark.slow
@posix_only
def test_a_game_that_is_turned_off_is_named(browser, dino, tmp_path):
    line = f'exec {shlex.quote(browser)} --disable-dinosaur-easter-egg "$@"'
    result = dino("chrome", "--headless", "--browser", write_program(tmp_path / "managed", line))
    assert (result.status, len(result.err.splitlines())) == (2, 1)
    assert "administrator has turned the dino game off" in result.err


@pytest.mark.slow
def test_the_names_in_older_chrome_are_understood(on_page, champion):
    script = pilot_script(champion, "brain")

    async def visit(page):
        await page.evaluate("""() => {
            Runner.instance_ = Object.create(Runner.getInstance());
            Runner.getInstance = undefined;
            Runner.instance_.isDisabled = () => false;
        }""")
        for width in 600, 500:
            await page.evaluate(f"Runner.instance_.dimensions = {{ WIDTH: {width} }}")
            await page.evaluate(script)
            overlay = await page.locator("#dinoevo pre").text_content()
            assert ("not 600 wide" in overlay) == (width != 600)
        await page.evaluate("Runner.audioCues = true")
        assert "slow mode" in await page.evaluate(script)
        await page.evaluate("() => { Runner.instance_.isDisabled = () => true }")
        assert "administrator" in await page.evaluate(script)

    on_page(visit, lockstep=True)


@posix_only
def test_brave_is_found_and_edge_is_not(tmp_path, monkeypatch):
    which = finding.shutil.which
    monkeypatch.setattr(finding.shutil, "which", lambda name: which(tmp_path / Path(name).name))
    write_program(tmp_path / "microsoft-edge")
    with pytest.raises(InputError, match="found no Chrome, Chromium or Brave"):
        finding.find_browser()
    brave = write_program(tmp_path / "brave-browser")
    assert Path(finding.find_browser()) == brave
