import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from PIL import ImageGrab

from game.ui import theme

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)


@pytest.fixture
def display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


def eventually(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_a_real_window_draws_takes_keys_and_closes_cleanly(program, display):
    environment = os.environ | {"DISPLAY": display, "SDL_VIDEODRIVER": "x11"}

    def xdotool(*words):
        subprocess.run(["xdotool", *words], env=environment, check=True)

    def panels_are_drawn():
        colours = ImageGrab.grab(xdisplay=display).getcolors(1 << 24)
        return any(colour == theme.PANEL and count > 100_000 for count, colour in colours)

    command = [program, "--seed", "1", "--out", "run", "--json"]
    process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE)
    try:
        eventually(panels_are_drawn)
        xdotool("mousemove", "700", "300", "click", "1", "key", "space", "key", "t")
        eventually(Path("run/generations/0011.json").exists)
        xdotool("key", "Escape")
        out, _ = process.communicate(timeout=60)
    finally:
        process.kill()
    assert (process.returncode, json.loads(out)["generations"]) == (0, 11)
