"""The page that holds all that was kept, and opens what is dropped on the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from pygame import FRect

from brain.errors import InputError
from brain.tabular import read_grid
from game.evaluation.entries import entry_files, is_run_folder
from game.evaluation.traces import is_trace
from game.policies.paths import BEST_FILE
from game.training.library import Entry, Recording
from game.ui import theme
from game.ui.canvas import take_top
from game.ui.workshop.brain_actions import BrainActions
from game.ui.workshop.brains_shelf import BrainsShelf
from game.ui.workshop.desk import Desk, Page
from game.ui.workshop.grids_shelf import GridsShelf
from game.ui.workshop.play_shelf import PlayShelf
from game.ui.workshop.widgets import CHIP, Action, Choice, Widgets


class LibraryPage(Page):
    title, purpose = "Library", "Your runs, brains and games, and the tournament"

    def __init__(
        self, desk: Desk, poke: Callable[[Entry], None], evolve: Callable[[Entry], None]
    ) -> None:
        self._desk = desk
        self.brains = BrainsShelf(desk, BrainActions(desk, poke, evolve))
        self.play, self.grids = PlayShelf(desk, evolve), GridsShelf(desk)
        self.shelf: Page = self.brains

    def enter(self) -> None:
        self.shelf.enter()

    def update(self, seconds: float) -> None:
        self.shelf.update(seconds)

    def draw(self, widgets: Widgets, area: FRect) -> None:
        strip, area = take_top(area, CHIP, 8)
        choices = [
            Choice(shelf.title, partial(self._turn_to, shelf), on=shelf is self.shelf)
            for shelf in (self.brains, self.play, self.grids)
        ]
        last = widgets.chips(strip, choices)
        widgets.canvas.text(
            f"{self.shelf.purpose}.", (last.right + 14, last.centery), colour=theme.MUTED
        )
        self.shelf.draw(widgets, area)

    def read(self, path: Path) -> Action:
        """The slow half of opening a file or folder. Returns the half for the window's thread."""
        if not path.exists():
            raise InputError(f"there is no file or folder {path}")
        files = list(entry_files([path]).values())
        if path.is_file() and path.suffix.lower() in (".txt", ".csv", ".tsv"):
            return partial(self.grids.open, read_grid(path))
        if path.is_file() and path.suffix.lower() not in (".json", ".onnx", ".gz"):
            raise InputError(f"{path.name} is not a brain, a run, a game, settings or a grid")
        if all(file.suffix.lower() == ".gz" for file in files) or is_trace(path):
            return partial(self._add_games, [*map(self._desk.library.recording, files)])
        paths = [f.parent if f.name == BEST_FILE and is_run_folder(f.parent) else f for f in files]
        return partial(self._add_brains, *self._desk.library.read(paths), path.is_dir())

    def _add_brains(self, entries: list[Entry], problems: list[str], is_folder: bool) -> None:
        """A folder is taken for a class, and only its brains are then ticked."""
        if is_folder and len(entries) > 1:
            self.brains.listing.ticked.clear()
        paths = [entry.path for entry in entries]
        self._desk.library.added += paths
        self.brains.listing.ticked.update(paths)
        if paths:
            self.brains.listing.reveal(paths[0])
        self._turn_to(self.brains)
        if problems:
            more = [f"And {len(problems) - 4} more."] * (len(problems) > 4)
            self._desk.tell(f"{len(problems)} left out", "\n".join(problems[:4] + more))

    def _add_games(self, games: list[Recording]) -> None:
        self.play.added += [game.path for game in games]
        self.play.listing.reveal(games[0].path)
        self._turn_to(self.play)

    def _turn_to(self, shelf: Page) -> None:
        self.shelf = shelf
        shelf.enter()
