"""A dino runs while something slow happens on another thread."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.panels.introduction import draw_introduction
from game.ui.shell import Scene, Shell
from game.ui.sprites import put_sprite

PATIENT_SECONDS = 2.0


class Loading(Scene):
    """Gives way to the scene that `prepare` returns."""

    def __init__(self, shell: Shell, prepare: Callable[[], Scene]) -> None:
        self._shell, self._seconds = shell, 0.0
        self._worker = ThreadPoolExecutor(1)
        self._next = self._worker.submit(prepare)

    @property
    def is_waiting(self) -> bool:
        return not self._next.done()

    def update(self, seconds: float) -> None:
        self._seconds += seconds
        if self._next.done():
            scene = self._next.result()
            self._shell.pop()
            self._shell.push(scene)

    def draw(self, canvas: Canvas, area: FRect) -> None:
        draw_waiting(canvas, area, self._seconds, introduces=len(self._shell.scenes) == 1)

    def close(self) -> None:
        self._worker.shutdown()


def draw_waiting(canvas: Canvas, area: FRect, seconds: float, introduces: bool = False) -> None:
    """A wait that lasts is the first compile. If it `introduces`, it explains evolution."""
    is_long = seconds > PATIENT_SECONDS
    x, y = area.center
    if is_long and introduces:
        draw_introduction(canvas, area, seconds - PATIENT_SECONDS)
        y = area.bottom - 100
    else:
        put_sprite(canvas, f"run-{int(seconds * 8) % 2 + 1}", theme.ORANGE, (x, y), 6)
        canvas.text("Getting ready", (x, y + 44), theme.LARGE, anchor="center")
    if is_long:
        text = "The game is compiling for this computer. That takes a little while, and only once."
        canvas.text(text, (x, y + 82), theme.NORMAL, theme.MUTED, "center")
