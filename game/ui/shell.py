"""What all scenes share: a stack of them, the toolbar, help, hints and short messages."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path

import pygame
from pygame import FRect, Surface

from game.ui import theme
from game.ui.canvas import Canvas, take_bottom
from game.ui.controls import TOOLBAR_HEIGHT, Control, Group, control_for, draw_toolbar
from game.ui.overlays import draw_help, draw_hint, draw_message

MESSAGE_SECONDS = 4.0


class Scene(ABC):
    seconds_between_pictures = 0.0

    @property
    def is_typing(self) -> bool:
        """While true, no key but Esc reaches a control, so that a text box can have them."""
        return False

    @property
    def is_waiting(self) -> bool:
        """True while there is nothing new to show, for want of a result. A film leaves that out."""
        return False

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
        self.menu: list[Control] = []  # in the toolbar of every scene
        self.on_drop: Callable[[Path], object] | None = None
        self.full_screen = self.helping = self.large = False
        self.canvas: Canvas | None = None  # the last picture
        self.message, self._message_seconds = "", 0.0
        self._mouse = (-1, -1)
        self._held: set[int] = set()
        self._help_page = 0
        self._is_pointing = False  # a key or a click puts the hint away, until the mouse moves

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
        if event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, pygame.WINDOWLEAVE):
            self._is_pointing = False
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.quit()
        elif event.type == pygame.KEYDOWN:
            self._press(event)
        elif event.type == pygame.DROPFILE and self.on_drop:
            self.on_drop(Path(event.file))
        elif not (
            event.type == pygame.MOUSEBUTTONDOWN and event.button == 1 and self._click(event)
        ):
            if event.type == pygame.KEYUP:
                self._held.discard(event.key)
            elif event.type == pygame.MOUSEMOTION:
                self._mouse, self._is_pointing = event.pos, True
            self.scenes[-1].handle(event)

    def update(self, seconds: float) -> None:
        self._message_seconds -= seconds
        if self._message_seconds <= 0:
            self.message = ""
        if self.scenes and not self.helping:
            self.scenes[-1].update(seconds)

    def draw(self, surface: Surface, has_toolbar: bool = True) -> None:
        surface.fill(theme.BACKGROUND)
        self.canvas = canvas = Canvas(
            surface, (-1, -1) if self.helping else self._mouse, large=self.large
        )
        toolbar, area = take_bottom(canvas.area, TOOLBAR_HEIGHT)
        area = area if has_toolbar else canvas.area
        self.scenes[-1].draw(canvas, area)
        if has_toolbar:
            draw_toolbar(canvas, toolbar, self.scenes[-1].controls(), self._own_controls())
        if self.message:
            draw_message(canvas, area, self.message)
        if self.helping:
            canvas.mouse = canvas.point(self._mouse)
            turn = Control((), "Show more controls", self._turn_help_page)
            draw_help(canvas, self.all_controls(), self._close_help, turn, self._help_page)
        if self._is_pointing:
            draw_hint(canvas)

    def all_controls(self) -> list[Control]:
        groups = [*self.scenes[-1].controls(), self._own_controls()]
        return [item for group in groups for item in group if isinstance(item, Control)]

    def _own_controls(self) -> list[Control]:
        nested = len(self.scenes) > 1
        return [
            *self.menu,
            Control(("z",), "Large text, for a projector", toggle(self, "large"), "Aa", self.large),
            Control(
                ("f", "f11"), "Full screen", toggle(self, "full_screen"), "Full", self.full_screen
            ),
            Control(("?", "f1"), "List the controls", toggle(self, "helping"), "?"),
            Control(("escape",), "Go back" if nested else "Leave", self._escape, "Back" * nested),
        ]

    def _press(self, event: pygame.Event) -> None:
        scene = self.scenes[-1]
        is_text = scene.is_typing and event.key != pygame.K_ESCAPE
        scene.handle(event)
        if not is_text and self.scenes and self.scenes[-1] is scene:
            control = control_for(event, self.all_controls())
            if control and (control.repeats or event.key not in self._held):
                control.action()
        self._held.add(event.key)

    def _close_help(self) -> None:
        self.helping = False

    def _turn_help_page(self) -> None:
        self._help_page += 1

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
