"""The field alone, for a program that runs its own loop."""

import numpy as np
import pygame
from numpy.typing import NDArray

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.stage import Moment, Stage
from game.world.course import score
from game.world.courses import Courses
from game.world.lanes import Records

SIZE = (920, 272)


class Peephole:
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

    def show(self) -> None:
        if self._window is None:
            pygame.display.init()
            self._window = pygame.Window("dinoevo", SIZE)
        pygame.event.pump()
        self._window.get_surface().blit(self._surface)
        self._window.flip()
        self._clock.tick(60)

    def close(self) -> None:
        if self._window:
            self._window.destroy()
