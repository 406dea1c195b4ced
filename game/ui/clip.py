"""A scene as a film. It needs no display, and the film's clock waits for the scene."""

import base64
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pygame

from brain.files import check_folder, drafting
from game.ui.encoders import Picture, Size, check_encoder, is_gif, write_gif, write_mp4
from game.ui.scenes.replay import Replay
from game.ui.shell import Shell

_WAIT_SECONDS = 0.005


@dataclass(frozen=True)
class Camera:
    size: Size
    fps: int
    large: bool = False

    @staticmethod
    def default_for(path: Path) -> "Camera":
        return Camera((960, 540), 30) if is_gif(path) else Camera((1280, 720), 60)

    def pictures(
        self, shell: Shell, seconds: float, is_over: Callable[[], bool], epilogue: float = 0
    ) -> Iterator[Picture]:
        """For `seconds`, or until `epilogue` seconds after the scene `is_over`."""
        surface, tick = pygame.Surface(self.size), 1 / self.fps
        shell.large = self.large
        taken, wanted = 0, round(seconds * self.fps, 6)
        while taken < wanted and shell.scenes:
            if shell.scenes[-1].is_waiting:
                time.sleep(_WAIT_SECONDS)
            else:
                shell.draw(surface, has_toolbar=False)
                data = pygame.image.tobytes(surface, "RGBX")
                yield np.frombuffer(data, np.uint8).reshape(surface.height, surface.width, 4)
                taken += 1
                if is_over():
                    wanted = min(wanted, taken + math.ceil(epilogue * self.fps))
            shell.update(tick)

    def pictures_of_replay(self, scene: Replay, seconds: float) -> Iterator[Picture]:
        """From where the scene stands."""
        scene.stage.darkness = float(scene.rollout.course["night"][scene.at] > 0)
        shell = Shell()
        shell.push(scene)
        return self.pictures(shell, seconds, lambda: scene.at == len(scene.rollout) - 1)

    def write(self, path: Path, pictures: Iterator[Picture]) -> int:
        """Returns their number. The file appears whole, or not at all."""
        check_encoder(path)
        check_folder(path)
        encode = write_gif if is_gif(path) else write_mp4
        with drafting(path) as draft:
            return encode(draft, pictures, self.size, self.fps)


@dataclass(frozen=True, repr=False)
class Clip:
    data: bytes
    pictures: int
    is_gif: bool

    def __repr__(self) -> str:
        return f"<clip of {self.pictures} pictures, {len(self.data) / 1e6:.2f} MB>"

    def _repr_html_(self) -> str:
        data = base64.b64encode(self.data).decode()
        if self.is_gif:
            return f'<img src="data:image/gif;base64,{data}">'
        return f'<video src="data:video/mp4;base64,{data}" controls width="960"></video>'


def film(scene: Replay, seconds: float, path: Path | None) -> Clip:
    """Record from where the scene stands. With no path the clip is a GIF, and is not kept."""
    if path is None:
        with TemporaryDirectory() as folder:
            return film(scene, seconds, Path(folder, "clip.gif"))
    camera = Camera.default_for(path)
    count = camera.write(path, camera.pictures_of_replay(scene, seconds))
    return Clip(path.read_bytes(), count, is_gif(path))
