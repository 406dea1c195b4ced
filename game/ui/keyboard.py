"""A person as a player: the keys and mouse buttons that are down, as one action a frame."""

import pygame

from game.world.dino import DUCK, IDLE, JUMP

_KEYS = {pygame.K_UP: JUMP, pygame.K_SPACE: JUMP, pygame.K_DOWN: DUCK}
_BUTTONS = {pygame.BUTTON_LEFT: JUMP, pygame.BUTTON_RIGHT: DUCK}


class Keyboard:
    def __init__(self) -> None:
        self._held: dict[tuple[str, int], int] = {}
        self._tapped = IDLE

    def observe(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and event.key in _KEYS:
            self._held["key", event.key] = _KEYS[event.key]
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button in _BUTTONS:
            self._held["button", event.button] = _BUTTONS[event.button]
        elif event.type == pygame.KEYUP:
            self._held.pop(("key", event.key), None)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._held.pop(("button", event.button), None)

    def tap(self, action: int) -> None:
        """Counts for the next frame, even if the key is up again by then."""
        self._tapped = action

    def action(self) -> int:
        """As in Chrome, Down wins over Up."""
        action, self._tapped = max([self._tapped, *self._held.values()]), IDLE
        return action
