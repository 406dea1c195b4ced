import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

from brain.activations import ACTIVATIONS
from game.browser.script import pilot_script
from game.policies.mlp import Brain, MlpSpec
from game.world.sensors import SENSORS

HOSTILE = "</script><img src=x onerror=alert(1)>`${alert(1)}`\"'\\\u2028"


@pytest.mark.slow
@pytest.mark.parametrize(("runs", "frames"), [(20, 20_000)])
def test_the_champion_survives_the_real_game(browser, dino, runs, frames):
    result = dino("chrome", "--headless", "--fast", "--runs", runs, "--frames", frames, "--json")
    assert result.status == 0
    assert [(run["frames"], run["crashed"]) for run in result.json()["runs"]] == [
        (frames, False)
    ] * runs


@pytest.mark.slow
def test_a_weak_brain_crashes_where_the_simulator_says(browser, dino, weak_file, unzip):
    runs = dino("chrome", weak_file, "--headless", "--fast", "--runs", 6, "--json").json()["runs"]
    dino("eval", weak_file, "--courses", 6, "--traces", "t")
    traces = [unzip(path) for path in sorted(Path("t").iterdir())]
    assert [(run["frames"], run["score"], run["crashed"]) for run in runs] == [
        (trace["frames"], trace["score"][-1], True) for trace in traces
    ]


@pytest.mark.slow
@pytest.mark.parametrize("delay", [0, 75])
def test_every_sensor_and_a_delay_work_in_the_real_game(browser, dino, delay):
    flags = "--seed", 1, "--generations", 12, "--delay", delay, "--out", "a"
    dino("train", "--sensors", ",".join(SENSORS), *flags)
    runs = dino("chrome", "a", "--headless", "--fast", "--frames", 3000, "--json").json()["runs"]
    assert [run | {"predicted": None} for run in runs] == [
        run["predicted"] | {"predicted": None} for run in runs
    ]
    assert max(run["frames"] for run in runs) > 1000


@pytest.mark.slow
def test_the_champion_plays_on_the_game_s_own_clock(browser, dino):
    result = dino("chrome", "--headless", "--runs", 1, "--frames", 900, "--seed", 1, "--json")
    assert [(run["frames"], run["crashed"]) for run in result.json()["runs"]] == [(900, False)]


@pytest.mark.slow
def test_the_script_as_a_user_pastes_it(on_page, champion):
    async def visit(page):
        script = pilot_script(champion, HOSTILE)
        await page.evaluate(script)
        assert await page.evaluate(script) == f"dinoevo: {HOSTILE} is playing."
        assert await page.locator("#dinoevo").count() == 1
        assert await page.locator("#dinoevo div").text_content() == HOSTILE
        assert await page.locator("#dinoevo img").count() == 0
        assert "distance" in await page.locator("#dinoevo pre").text_content()
        await page.locator("#dinoevo button").click()
        assert await page.evaluate("[window.dinoevo, document.getElementById('dinoevo')]") == [
            None,
            None,
        ]
        await page.goto("about:blank")
        assert "no dino game" in await page.evaluate(script)

    on_page(visit)


@pytest.mark.slow
def test_the_script_thinks_as_the_network_does(on_page):
    async def visit(page):
        rng = np.random.default_rng(0)
        for name in ACTIVATIONS:
            spec = MlpSpec(hidden=(7, 5), activation=name)
            brain = Brain.of(spec, rng.normal(size=spec.parameter_count).astype(np.float32))
            inputs = rng.normal(0, 2, (300, 6))
            await page.evaluate(pilot_script(brain, name))
            actions = await page.evaluate(
                "(rows) => rows.map((row) => dinoevo.think(row))", inputs.tolist()
            )
            outputs = brain.network.predict(inputs)
            assert (outputs.max(axis=1) - outputs[np.arange(300), actions]).max() < 1e-4

    on_page(visit)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends signals")
@pytest.mark.parametrize(("ending", "status"), [("ctrl-c", 130), ("browser closes", 0)])
def test_no_process_is_left_behind(browser, program, ending, status):
    command = [program, "chrome", "--headless", "--fast", "--runs", "9999", "--frames", "500"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, start_new_session=True, text=True, **pipes) as process:
        while "run 1" not in (process.stdout.readline() or "run 1"):
            pass
        family = psutil.Process(process.pid).children(recursive=True)
        if ending == "ctrl-c":
            os.killpg(process.pid, signal.SIGINT)
        else:
            family[0].children()[0].terminate()
        out, err = process.communicate(timeout=60)
    assert (process.returncode, err, "Survived" in out) == (status, "", True)
    time.sleep(1)
    assert len(family) > 2
    assert not [one for one in family if one.is_running() and one.status() != psutil.STATUS_ZOMBIE]
