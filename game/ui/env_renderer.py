"""The field alone, for a program that runs its own loop."""

from contextlib import suppress

import numpy as np
import pygame
from numpy.typing import NDArray

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.stage import Moment, Stage
from game.world.courses import Courses
from game.world.lanes import Records
from game.world.unfolding import score

SIZE = (920, 272)


class EnvRenderer:
    def __init__(self) -> None:
        self._surface, self._stage, self._clock = pygame.Surface(SIZE), Stage(), pygame.Clock()
        self._window: pygame.Window | None = None

    def draw(self, course: Courses, dinos: Records) -> None:
        canvas, state = Canvas(self._surface, scale=1), course.state[0]
        self._stage.darkness = float(state["night"] > 0)
        field = self._stage.draw(
            canvas, canvas.whole, Moment(course, dinos, np.zeros(1, np.intp), 0)
        )
        canvas.text(f"{score(state['distance']):05.0f}", (14, 18), theme.NORMAL, field.ink)

    def pixels(self) -> NDArray[np.uint8]:
        data = bytearray(pygame.image.tobytes(self._surface, "RGB"))
        return np.frombuffer(data, np.uint8).reshape(SIZE[1], SIZE[0], 3)

    def show(self, fps: float) -> None:
        window = self._open_window()
        pygame.event.pump()
        window.get_surface().blit(self._surface)
        window.flip()
        self._clock.tick(fps)

    def close(self) -> None:
        if self._window:
            self._window.destroy()
        self._window = None

    def _open_window(self) -> pygame.Window:
        """Other environments quit pygame when they close, which ends every window."""
        if self._window:
            with suppress(pygame.error):
                self._window.get_surface()
                return self._window
        self.close()
        pygame.display.init()
        self._window = pygame.Window("dinoevo", SIZE)
        # Or pygame would keep the freed window's address, which a later window may get.
        pygame.register_quit(self._window.destroy)
        return self._window
