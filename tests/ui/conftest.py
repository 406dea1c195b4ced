import itertools
import time

import pygame
import pytest

from game.training.run import Run
from game.ui.scenes.evolution import Evolution
from game.ui.shell import Shell

SIZES = ((960, 600), (1280, 720), (1366, 768), (1000, 1100), (2560, 1080), (3840, 2160))


class Viewer:
    """A person at the window: real events in, state and pixels out."""

    def __init__(self):
        pygame.display.init()
        self.shell, self.surface = Shell(), pygame.Surface((1280, 720))

    @property
    def scene(self):
        return self.shell.scenes[-1]

    def open(self, scene):
        self.shell.push(scene)
        return scene

    def down(self, name):
        typed = name if len(name) == 1 else ""
        self.shell.handle(
            pygame.Event(pygame.KEYDOWN, key=pygame.key.key_code(name), unicode=typed)
        )

    def up(self, name):
        self.shell.handle(pygame.Event(pygame.KEYUP, key=pygame.key.key_code(name)))

    def press(self, *names):
        for name in names:
            self.down(name)
            self.up(name)

    def click(self, position):
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self.shell.handle(pygame.Event(kind, button=1, pos=position))

    def click_on(self, text):
        self.click(self.look()[text].center)

    def look(self):
        """Where each text is."""
        self.shell.draw(self.surface)
        return dict(self.shell.canvas.texts)

    def count(self, colour):
        self.look()
        return pygame.mask.from_threshold(self.surface, colour, (1, 1, 1)).count()

    def wait(self, seconds, hz=60):
        for _ in range(round(seconds * hz)):
            self.shell.update(1 / hz)

    def until(self, condition, tick=1 / 60):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            self.shell.update(tick)
            time.sleep(0.0002)

    def check_layout(self, sizes=SIZES):
        for size in sizes:
            surface = pygame.Surface(size)
            self.shell.draw(surface)
            texts = self.shell.canvas.texts
            for text, rect in texts:
                assert surface.get_rect().contains(rect), (size, text)
                assert "…" not in text, size
            for (first, a), (second, b) in itertools.combinations(texts, 2):
                assert not a.inflate(0, -a.height // 5).colliderect(b), (size, first, second)


@pytest.fixture
def viewer():
    viewer = Viewer()
    yield viewer
    viewer.shell.quit()


@pytest.fixture
def lab(viewer, tmp_path):
    def open_lab(speed=1, **values):
        runs = [Run.start({"seed": 1} | values, tmp_path / "run", None)]
        scene = viewer.open(Evolution(viewer.shell, runs, runs[0].another, speed))
        viewer.until(lambda: scene.session.act, tick=0 if speed != "max" else 0.01)
        return scene

    return open_lab
