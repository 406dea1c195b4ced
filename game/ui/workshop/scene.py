"""The workshop's scene: its tabs, and its place in the shell."""

from collections import deque
from functools import partial
from pathlib import Path

import pygame
from pygame import FRect

from brain.errors import InputError
from game.training.library import Entry
from game.training.settings_file import read_config
from game.training.shorthands import spelt_out
from game.training.starting import settings_for, start_of
from game.ui import theme
from game.ui.canvas import Canvas, take_top
from game.ui.controls import Control, Group
from game.ui.shell import Scene, Shell
from game.ui.workshop.compare import Compare
from game.ui.workshop.desk import Desk, Page
from game.ui.workshop.dialogs import draw_dialog
from game.ui.workshop.library import LibraryPage
from game.ui.workshop.new_run import NewRun
from game.ui.workshop.poke import Poke
from game.ui.workshop.runs import WatchedRuns
from game.ui.workshop.widgets import Action, Widgets

TAB_HEIGHT, TAB_TEXT = 38, 20


class Workshop(Scene):
    """It keeps its pages as they were while it is out of sight. Close its `desk` at the end."""

    def __init__(self, shell: Shell, watched: WatchedRuns) -> None:
        self._shell, self.desk, self.widgets = shell, Desk(shell, watched), Widgets()
        self.new_run, self.poke = NewRun(self.desk), Poke(self.desk)
        self.compare = Compare(self.desk, self.new_run)
        self.library = LibraryPage(self.desk, self._poke, self._evolve)
        self.pages: list[Page] = [self.new_run, self.compare, self.library, self.poke]
        self.page: Page = self.new_run
        self._dropped: deque[Path] = deque()
        self._is_in_view = False
        about = "The workshop: new run, compare, library, poke a brain"
        shell.menu.append(Control(("w",), about, self._open_or_leave, "Workshop"))
        shell.on_drop = self._drop

    @property
    def is_typing(self) -> bool:
        return self.widgets.editor is not None

    def controls(self) -> list[Group]:
        if self.desk.naming or self.desk.notice or self.is_typing:
            return [[Control(("escape",), "Cancel", self._cancel)]]
        tabs = [
            Control((str(key),), page.title, partial(self.turn_to, page))
            for key, page in enumerate(self.pages, 1)
        ]
        return [*self.page.controls(), [] if self.desk.task else tabs]

    def turn_to(self, page: Page) -> None:
        self.page = page
        self.widgets.release()
        page.enter()

    def handle(self, event: pygame.Event) -> None:
        self.widgets.handle(event)

    def update(self, seconds: float) -> None:
        desk, was_naming = self.desk, self.desk.naming
        if not self._is_in_view:
            self.page.enter()
        desk.update()
        self._is_in_view = self._shell.scenes[-1] is self
        if was_naming and not desk.naming:
            self.widgets.release()
        if self._dropped and not desk.task:
            read = partial(self._read, self._dropped.popleft())
            desk.do("Opening", read, lambda show: show(), partial(desk.tell, "That did not open"))
        self.page.update(seconds)

    def draw(self, canvas: Canvas, area: FRect) -> None:
        self.widgets.begin(canvas)
        tabs, area = take_top(area, TAB_HEIGHT, 8)
        self._draw_tabs(canvas, tabs)
        self.page.draw(self.widgets, area)
        draw_dialog(self.widgets, self.desk)

    def close(self) -> None:
        self._is_in_view = False
        self._cancel()

    def _draw_tabs(self, canvas: Canvas, rect: FRect) -> None:
        x = rect.left
        canvas.box(take_top(rect.move(0, rect.height - 1), 1)[0], theme.RAISED)
        for page in self.pages:
            tab = FRect(x, rect.top, canvas.width_of(page.title, TAB_TEXT) + 32, rect.height)
            is_lit = self.widgets.clickable(tab, partial(self.turn_to, page)) or page is self.page
            ink = theme.WHITE if is_lit else theme.MUTED
            canvas.text(page.title, (tab.centerx, tab.centery - 2), TAB_TEXT, ink, "center")
            if page is self.page:
                canvas.box(FRect(tab.left, tab.bottom - 3, tab.width, 3), theme.ACCENT, 1)
            x = tab.right
        purpose = f"{self.page.purpose}."
        if canvas.width_of(purpose) < rect.right - x - 16:
            canvas.text(purpose, rect.midright, colour=theme.MUTED, anchor="midright")

    def _open_or_leave(self) -> None:
        self._shell.pop() if self._shell.scenes[-1] is self else self._open()

    def _open(self) -> None:
        if self not in self._shell.scenes:
            self._shell.push(self)
        while self._shell.scenes[-1] is not self:
            self._shell.pop()

    def _cancel(self) -> None:
        self.widgets.release()
        self.desk.dismiss()

    def _drop(self, path: Path) -> None:
        self._open()
        self._dropped.append(path)

    def _read(self, path: Path) -> Action:
        if path.suffix.lower() == ".toml":
            values = read_config(path)[0]
            if values.pop("changes", ()):
                raise InputError(f"{path.name} has changes in mid-run, which only --config takes")
            settings_for(values, start := start_of(values))
            page: Page = self.new_run
            show: Action = partial(self.new_run.set_up, spelt_out(values), start)
        else:
            page, show = self.library, self.library.read(path)

        def turn() -> None:
            self.turn_to(page)
            show()

        return turn

    def _poke(self, entry: Entry) -> None:
        self.poke.take(entry.name, lambda: entry.policy)
        self.turn_to(self.poke)

    def _evolve(self, entry: Entry) -> None:
        try:
            settings_for({}, entry.policy)
        except InputError as error:
            self._shell.say(str(error))
            return
        is_near = entry.path.is_relative_to(Path.cwd())
        path = entry.path.relative_to(Path.cwd()) if is_near else entry.path
        self.new_run.set_up({"from": path}, entry.policy)
        self.turn_to(self.new_run)
