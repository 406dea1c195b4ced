"""What all scenes share: a stack of them, the toolbar, help and short messages."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import pygame
from pygame import FRect, Surface

from game.ui import theme
from game.ui.canvas import Canvas, take_bottom
from game.ui.controls import TOOLBAR_HEIGHT, Control, Group, control_for, draw_help, draw_toolbar

MESSAGE_SECONDS = 4.0


class Scene(ABC):
    seconds_between_pictures = 0.0

    def controls(self) -> list[Group]:
        return []

    def handle(self, event: pygame.Event) -> None:  # noqa: B027
        """Every event, apart from a click on something that was drawn as clickable."""

    @abstractmethod
    def update(self, seconds: float) -> None: ...

    @abstractmethod
    def draw(self, canvas: Canvas, area: FRect) -> None: ...

    def close(self) -> None:  # noqa: B027
        """The scene leaves the stack."""


class Shell:
    """Knows nothing of the screen, so it also draws clips and is driven by tests."""

    def __init__(self) -> None:
        self.scenes: list[Scene] = []
        self.full_screen = self.helping = False
        self.canvas: Canvas | None = None  # the last picture
        self.message, self._message_seconds = "", 0.0
        self._mouse = (-1, -1)
        self._held: set[int] = set()

    def push(self, scene: Scene) -> None:
        self.scenes.append(scene)

    def pop(self) -> None:
        self.scenes.pop().close()

    def quit(self) -> None:
        while self.scenes:
            self.pop()

    def say(self, message: str) -> None:
        self.message, self._message_seconds = message, MESSAGE_SECONDS

    def handle(self, event: pygame.Event) -> None:
        if not self.scenes:
            return
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.quit()
        elif event.type == pygame.KEYDOWN:
            self.scenes[-1].handle(event)
            control = control_for(event, self.all_controls())
            if control and (control.repeats or event.key not in self._held):
                control.action()
            self._held.add(event.key)
        elif not (
            event.type == pygame.MOUSEBUTTONDOWN and event.button == 1 and self._click(event)
        ):
            if event.type == pygame.KEYUP:
                self._held.discard(event.key)
            elif event.type == pygame.MOUSEMOTION:
                self._mouse = event.pos
            self.scenes[-1].handle(event)

    def update(self, seconds: float) -> None:
        self._message_seconds -= seconds
        if self._message_seconds <= 0:
            self.message = ""
        if self.scenes and not self.helping:
            self.scenes[-1].update(seconds)

    def draw(self, surface: Surface) -> None:
        surface.fill(theme.BACKGROUND)
        self.canvas = canvas = Canvas(surface, (-1, -1) if self.helping else self._mouse)
        toolbar, area = take_bottom(canvas.area, TOOLBAR_HEIGHT)
        self.scenes[-1].draw(canvas, area)
        draw_toolbar(canvas, toolbar, self._groups())
        if self.message:
            width = min(canvas.width_of(self.message, theme.NORMAL) + 32, area.width)
            note = FRect(0, 0, width, 40).move_to(midbottom=(area.centerx, area.bottom - 8))
            canvas.box(note, theme.TEXT, 8)
            canvas.text(
                self.message, note.center, theme.NORMAL, theme.BACKGROUND, "center", width - 16
            )
        if self.helping:
            canvas.mouse = canvas.point(self._mouse)
            draw_help(canvas, self.all_controls(), lambda: setattr(self, "helping", False))

    def all_controls(self) -> list[Control]:
        return [item for group in self._groups() for item in group if isinstance(item, Control)]

    def _groups(self) -> list[Group]:
        nested = len(self.scenes) > 1
        own = [
            Control(
                ("f", "f11"), "Full screen", toggle(self, "full_screen"), "Full", self.full_screen
            ),
            Control(("?", "f1"), "List the controls", toggle(self, "helping"), "?"),
            Control(("escape",), "Go back" if nested else "Leave", self._escape, "Back" * nested),
        ]
        return [*self.scenes[-1].controls(), own]

    def _click(self, event: pygame.Event) -> bool:
        if self.canvas:
            for rect, action in reversed(self.canvas.hotspots):
                if rect.collidepoint(self.canvas.point(event.pos)):
                    action()
                    return True
        return False

    def _escape(self) -> None:
        if self.helping:
            self.helping = False
        elif self.full_screen and len(self.scenes) == 1:
            self.full_screen = False
        else:
            self.pop()


def toggle(owner: object, attribute: str) -> Callable[[], None]:
    return lambda: setattr(owner, attribute, not getattr(owner, attribute))
