"""Three quiet sounds, made from notes. With no sound card there are none."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np
import pygame

RATE, VOLUME = 22_050, 0.12
TUNES = {  # notes as (Hz, seconds)
    "jump": [(440, 0.035), (660, 0.05)],
    "milestone": [(784, 0.07), (988, 0.07), (1319, 0.14)],
    "crash": [(196, 0.07), (147, 0.07), (98, 0.18)],
}


class Sounds:
    def __init__(self) -> None:
        self.muted = False
        self._sounds: dict[str, pygame.mixer.Sound] = {}
        with suppress(pygame.error, NotImplementedError), _without_alsa_errors():
            pygame.mixer.init(RATE, -16, 1, 256, allowedchanges=0)
            self._sounds = {name: pygame.mixer.Sound(buffer=_wave(TUNES[name])) for name in TUNES}

    def play(self, name: str) -> None:
        if name in self._sounds and not self.muted:
            self._sounds[name].play()


@contextmanager
def _without_alsa_errors() -> Iterator[None]:
    """Linux's sound library writes straight to the terminal when it finds no card."""
    if sys.platform != "linux":
        yield
        return
    terminal, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(terminal, 2)
        os.close(terminal)
        os.close(nowhere)


def _wave(notes: list[tuple[int, float]]) -> bytes:
    """Triangle waves, each of which fades to nothing so that none ends in a click."""
    parts = []
    for pitch, seconds in notes:
        time = np.arange(int(RATE * seconds)) / RATE
        parts.append(
            np.arcsin(np.sin(2 * np.pi * pitch * time)) * (2 / np.pi) * (1 - time / seconds)
        )
    return bytes((np.concatenate(parts) * VOLUME * 32767).astype(np.int16).tobytes())
