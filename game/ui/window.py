"""The one loop, and the only code that touches the screen."""

import os
import sys
import time
from collections.abc import Callable

import pygame

from game.ui import theme
from game.ui.canvas import LEAST_SIZE
from game.ui.shell import Shell
from game.ui.sprites import sprite

SMALLEST_WINDOW = (960, 600)
TICK = 1 / 60
LONGEST_TICK = 0.1  # after a stall, the game does not leap ahead


def has_display() -> bool:
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"} & {
        *os.environ
    }:
        return False  # without asking SDL, whose search prints errors
    # Or Windows stretches a small picture. SDL's other hint, for scaling, would size the window in
    # points while it reports the desktop in pixels.
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    try:
        pygame.display.init()
    except pygame.error:
        return False
    # With no screen SDL falls back on these, and shows a window to nobody.
    is_unseen = pygame.display.get_driver() in ("offscreen", "dummy")
    return not is_unseen or pygame.display.get_driver() == os.environ.get("SDL_VIDEODRIVER")


def show(shell: Shell, after_picture: Callable[[], None] = lambda: None) -> None:
    """Run until the last scene is gone."""
    window = _open()
    full_screen, last, drawn, due = False, time.perf_counter(), 0.0, time.perf_counter()
    try:
        while shell.scenes:
            events = [in_pixels(event, window) for event in pygame.event.get()]
            for event in events:
                shell.handle(event)
            now = time.perf_counter()
            shell.update(min(now - last, LONGEST_TICK))
            last = now
            if shell.full_screen != full_screen:
                full_screen = shell.full_screen
                window.set_fullscreen(desktop=True) if full_screen else window.set_windowed()
            if shell.scenes and (
                events or now - drawn >= shell.scenes[-1].seconds_between_pictures
            ):
                shell.draw(window.get_surface())
                window.flip()
                after_picture()
                drawn = now
            due = max(due + TICK, now)
            time.sleep(max(0, due - time.perf_counter()))
    finally:
        window.destroy()
        shell.quit()


def in_pixels(event: pygame.Event, window: pygame.Window) -> pygame.Event:
    """On a Retina screen the mouse and the window's size come in points of several pixels."""
    if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        density = window.get_surface().width / window.size[0]
        for name in {"pos", "rel"} & event.dict.keys():
            event.dict[name] = tuple(round(points * density) for points in event.dict[name])
    return event


def _open() -> pygame.Window:
    if pygame.display.get_driver() == "x11":  # by way of OpenGL a picture can take 3 ms longer
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    # On a large screen the window opens larger, in steps that keep lines sharp.
    desktop = pygame.display.get_desktop_sizes()[0]
    room = min(0.95 * have / need for have, need in zip(desktop, LEAST_SIZE, strict=True))
    large = 1.25 if sys.platform == "win32" else 1.5  # there, a laptop's small pixels count
    zoom = max(int(room * 4) / 4, 0.75) if room < 0.95 or room > large else 1
    size = [
        max(round(need * zoom), least)
        for need, least in zip(LEAST_SIZE, SMALLEST_WINDOW, strict=True)
    ]
    window = pygame.Window("dinoevo", size, resizable=True, allow_high_dpi=True)
    window.minimum_size = SMALLEST_WINDOW
    window.set_icon(sprite("jump", theme.ORANGE, 3))
    pygame.key.set_repeat(350, 35)
    return window
