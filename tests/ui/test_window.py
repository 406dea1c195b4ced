import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pygame
import pytest
from PIL import ImageGrab

from game.ui import theme
from game.ui.window import in_pixels

needs_x = pytest.mark.skipif(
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


@needs_x
@pytest.mark.slow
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


def test_the_mouse_is_given_in_pixels_on_a_dense_screen():
    window = SimpleNamespace(size=(1000, 600), get_surface=lambda: pygame.Surface((1500, 900)))
    moved = in_pixels(pygame.Event(pygame.MOUSEMOTION, pos=(100, 40), rel=(2, -4)), window)
    clicked = in_pixels(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(10, 20), button=1), window)
    assert (moved.pos, moved.rel, clicked.pos) == ((150, 60), (3, -6), (15, 30))


@pytest.mark.skipif(sys.platform != "linux", reason="ALSA is Linux's")
def test_a_missing_sound_card_is_not_announced():
    environment = os.environ | {"SDL_AUDIODRIVER": "alsa", "AUDIODEV": "no such card"}
    command = [sys.executable, "-c", "from game.ui.sounds import Sounds; Sounds().play('jump')"]
    result = subprocess.run(command, env=environment, capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")
