"""What the pages of the workshop share."""

import time
from abc import abstractmethod
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import Any

from pygame import FRect

from game.policies.interface import Policy
from game.training.library import Library, save_brain
from game.ui.controls import Group
from game.ui.shell import Scene, Shell
from game.ui.workshop.jobs import USERS_ERRORS, Result, message_of
from game.ui.workshop.runs import WatchedRuns
from game.ui.workshop.widgets import Widgets


class Page:
    title: str
    purpose: str

    def enter(self) -> None:
        """It comes into view."""

    def controls(self) -> list[Group]:
        return []

    def update(self, seconds: float) -> None: ...

    @abstractmethod
    def draw(self, widgets: Widgets, area: FRect) -> None: ...


@dataclass
class Task:
    """Work for which the user waits."""

    label: str
    job: Future[Any]
    then: Callable[[Any], object]
    failed: Callable[[str], object]
    began: float = field(default_factory=time.monotonic)


@dataclass
class Naming:
    """A brain that waits for a name."""

    policy: Policy
    name: str
    error: str = ""


class Desk:
    def __init__(self, shell: Shell, watched: WatchedRuns) -> None:
        self.shell, self.watched, self.library = shell, watched, Library()
        self.workers = ThreadPoolExecutor(8)
        self.task: Task | None = None
        self.naming: Naming | None = None
        self.notice: tuple[str, str] | None = None  # a title and a text
        self.stops: list[Event] = []  # each ends some long work
        self.just_saved: Path | None = None  # for the library to turn to
        self.changes = 0  # to the library's files

    def do(
        self,
        label: str,
        work: Callable[[], Result],
        then: Callable[[Result], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """`then` gets the result on the window's thread, or `failed` a message."""
        if self.task is None:
            self.task = Task(label, self.workers.submit(work), then, failed or self.shell.say)

    def open(self, prepare: Callable[[], Scene]) -> None:
        self.do("Getting ready", prepare, self.shell.push)

    def tell(self, title: str, text: str) -> None:
        """What takes longer to read than a passing message stays."""
        self.notice = title, text

    def dismiss(self) -> None:
        self.naming = self.notice = None

    def return_to_run(self) -> None:
        while len(self.shell.scenes) > 1:
            self.shell.pop()

    def save(self, naming: Naming) -> None:
        def saved(path: Path) -> None:
            self.naming, self.just_saved = None, path.resolve()
            self.shell.say(f"Saved as {path}. It is in the library.")

        def failed(message: str) -> None:
            naming.error = message

        self.do("Saving", lambda: save_brain(naming.policy, naming.name), saved, failed)

    def close(self) -> None:
        """Stop what goes on in the background, and wait until its files are whole."""
        for stop in self.stops:
            stop.set()
        self.workers.shutdown(cancel_futures=True)

    def update(self) -> None:
        if (task := self.task) and task.job.done():
            self.task, self.changes = None, self.changes + 1
            try:
                result = task.job.result()
            except USERS_ERRORS as error:
                task.failed(message_of(error))
            else:
                task.then(result)
