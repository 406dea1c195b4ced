"""A dino runs while something slow happens on another thread."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.shell import Scene, Shell
from game.ui.sprites import sprite


class Loading(Scene):
    """Gives way to the scene that `prepare` returns."""

    def __init__(self, shell: Shell, prepare: Callable[[], Scene]) -> None:
        self._shell, self._seconds = shell, 0.0
        self._worker = ThreadPoolExecutor(1)
        self._next = self._worker.submit(prepare)

    def update(self, seconds: float) -> None:
        self._seconds += seconds
        if self._next.done():
            scene = self._next.result()
            self._shell.pop()
            self._shell.push(scene)

    def draw(self, canvas: Canvas, area: FRect) -> None:
        draw_waiting(canvas, area, self._seconds)

    def close(self) -> None:
        self._worker.shutdown()


def draw_waiting(canvas: Canvas, area: FRect, seconds: float) -> None:
    image = sprite(f"run-{int(seconds * 8) % 2 + 1}", theme.ORANGE, round(6 * canvas.scale), None)
    canvas.surface.blit(image, image.get_rect(midbottom=canvas.pixels(area).center))
    x, y = area.center
    canvas.text("Getting ready", (x, y + 44), theme.LARGE, anchor="center")
    if seconds > 1:
        text = "The game is compiling for this computer. That takes a few seconds, and only once."
        canvas.text(text, (x, y + 82), theme.NORMAL, theme.MUTED, "center")
