"""One line of text, as it is being typed."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame

LONGEST = 500


@dataclass
class Editor:
    name: str  # of its box
    text: str
    on_change: Callable[[str], object]
    on_enter: Callable[[], object]
    is_selected: bool = False  # all of it, so that typing replaces it
    cursor: int = LONGEST

    def __post_init__(self) -> None:
        self.move_to(self.cursor, self.is_selected)

    def move_to(self, cursor: int, is_selected: bool = False) -> None:
        self.cursor, self.is_selected = min(max(cursor, 0), len(self.text)), is_selected

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.TEXTINPUT:
            self._replace(0, 0, event.text)
        elif event.type == pygame.KEYDOWN:
            held = getattr(event, "mod", 0)
            # On Windows AltGr, which types letters, comes as Ctrl and Alt.
            if held & (pygame.KMOD_CTRL | pygame.KMOD_GUI) and not held & pygame.KMOD_ALT:
                self._command(event.key)
            else:
                self._key(event.key)

    def _key(self, key: int) -> None:
        moves = {
            pygame.K_LEFT: self.cursor - 1,
            pygame.K_RIGHT: self.cursor + 1,
            pygame.K_HOME: 0,
            pygame.K_END: LONGEST,
        }
        if key in moves:
            self.move_to(moves[key])
        elif key == pygame.K_BACKSPACE:
            self._replace(min(self.cursor, 1), 0, "")
        elif key == pygame.K_DELETE:
            self._replace(0, 1, "")
        elif key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            self.on_enter()

    def _command(self, key: int) -> None:
        if key == pygame.K_a:
            self.move_to(LONGEST, is_selected=True)
        elif key == pygame.K_c:
            pygame.scrap.put_text(self.text)
        elif key == pygame.K_v:
            self._replace(0, 0, " ".join(pygame.scrap.get_text().split()))

    def _replace(self, before: int, after: int, typed: str) -> None:
        """So many letters on each side of the cursor, or all if all is selected."""
        kept = "" if self.is_selected else self.text
        left, right = kept[: self.cursor - before], kept[self.cursor + after :]
        self.text = (left + typed + right)[:LONGEST]
        self.move_to(len(left + typed))
        self.on_change(self.text)
