"""The runs, brains and recorded games in a folder, and new files among them."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeVar

from brain.errors import InputError
from game.engine.rollout import roll_out
from game.evaluation.survival import Evaluation, evaluate_policy, unseen_courses
from game.evaluation.traces import read_trace
from game.policies.interface import Policy
from game.policies.loading import load_policy
from game.policies.paths import BEST_FILE, policy_file, policy_name
from game.training.history import HISTORY_FILE, read_history
from game.training.layout import CHECKPOINT_FILE
from game.training.reports import Summary
from game.training.run import DEFAULT_PARENT
from game.world.dino import new_dinos
from game.world.unfolding import score

Item = TypeVar("Item")

RUNS, BRAINS = DEFAULT_PARENT, Path("brains")
RECORDINGS, EXPORTS = Path("recordings"), Path("exports")
LONGEST_NAME = 60
_BUNDLED = policy_file(None).parent
_BARRED = '\\/:*?"<>|'
_TAKEN = re.compile(r"(?i)best|(con|prn|aux|nul|com\d|lpt\d)(\..*)?")  # by runs, and by Windows


@dataclass(frozen=True, eq=False)
class Entry:
    """A run with its champion, or a brain by itself."""

    path: Path  # absolute
    name: str
    policy: Policy
    history: list[Summary]
    saved: datetime | None  # None for a brain that comes with dinoevo

    @property
    def is_run(self) -> bool:
        return bool(self.history)

    @property
    def version(self) -> tuple[Path, object]:
        """Changes when its brain does, but not with every generation of a run."""
        return self.path, self.policy.weights.tobytes() if self.is_run else self.saved

    @classmethod
    def read(cls, path: Path) -> "Entry":
        policy, history = load_policy(path), []
        if (path / CHECKPOINT_FILE).is_file():
            with suppress(InputError):  # its champion is still of use
                history = read_history(path)
        saved = None if path.is_relative_to(_BUNDLED) else _saved(path)
        return cls(path.resolve(), policy_name(path), policy, history, saved)


@dataclass(frozen=True)
class Recording:
    path: Path
    name: str
    score: int
    seconds: float
    saved: datetime

    @classmethod
    def read(cls, path: Path) -> "Recording":
        (course, actions), dino = read_trace(path), new_dinos(1)
        clock = roll_out(dino, course.copy(), actions[None]).course["clock"]
        points, name = int(score(dino["distance"][0])), path.name.split(".json")[0]
        return cls(path.resolve(), name, points, float(clock[-1]) / 1000, _saved(path))


def brain_paths(folder: Path) -> list[Path]:
    """What may be runs and brains in a folder."""
    paths = []
    for path in sorted(folder.glob("[!.]*")):
        with suppress(OSError):
            if path.suffix.lower() in (".json", ".onnx") or (path / BEST_FILE).is_file():
                paths.append(path)
    return paths


class Found(NamedTuple):
    entries: list[Entry]  # the newest first
    problems: list[str]  # for each file that could not be read, a reason that names it


class Library:
    """What lies in the current folder, in its `runs` and `brains`, and at the `added` paths."""

    def __init__(self) -> None:
        self.added: list[Path] = []
        # What each path last gave, with the time and size that its file then had.
        self._entries: dict[Path, tuple[object, Entry | str]] = {}
        self._recordings: dict[Path, tuple[object, Recording]] = {}

    def scan(self) -> Found:
        """The current folder holds other things too, so what is no brain there is no problem."""
        nearby = self.read([*_BUNDLED.rglob("*.json"), *brain_paths(Path())]).entries
        own, problems = self.read([*brain_paths(RUNS), *brain_paths(BRAINS), *self.added])
        entries = {entry.path: entry for entry in nearby + own}.values()
        return Found(sorted(entries, key=lambda e: e.saved or datetime.min, reverse=True), problems)

    def read(self, paths: Iterable[Path]) -> Found:
        results = [self._read(path) for path in paths if path.exists()]
        problems = [result for result in results if isinstance(result, str)]
        return Found([result for result in results if isinstance(result, Entry)], problems)

    def recordings(self, added: Iterable[Path]) -> list[Recording]:
        """Those in `recordings` and at the `added` paths that can be read, the newest first."""
        found = {}
        for path in [*RECORDINGS.glob("[!.]*.json.gz"), *added]:
            with suppress(InputError, OSError):
                found[path.resolve()] = self.recording(path)
        return sorted(found.values(), key=lambda recording: recording.saved, reverse=True)

    def recording(self, path: Path) -> Recording:
        return _unless_known(self._recordings, path, Recording.read)

    def _read(self, path: Path) -> Entry | str:
        try:
            return _unless_known(self._entries, path, _entry_or_problem)
        except OSError as error:
            return f"{path.name}: {error.strerror}"
        except InputError as error:
            return _problem(path, error)


def _unless_known(
    known: dict[Path, tuple[object, Item]], path: Path, read: Callable[[Path], Item]
) -> Item:
    place, state = path.absolute(), (_saved(path), policy_file(path).stat().st_size)
    if place not in known or known[place][0] != state:
        known[place] = state, read(path)
    return known[place][1]


def _entry_or_problem(path: Path) -> Entry | str:
    try:
        return Entry.read(path)
    except InputError as error:
        return _problem(path, error)


def _problem(path: Path, error: InputError) -> str:
    return str(error).replace(str(path), path.name)


def quick_exam(policy: Policy, courses: int = 200) -> Evaluation:
    """What `dino eval` finds on so many courses."""
    return evaluate_policy(policy, unseen_courses(0, courses, None, policy.rules), 20_000)


def check_name(text: str) -> str:
    """A name that a file or folder can have on any system."""
    name = " ".join(text.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"a name has from 1 to {LONGEST_NAME} letters")
    if barred := [letter for letter in name if letter in _BARRED or not letter.isprintable()]:
        raise InputError(f"a name cannot have {barred[0]!r} in it")
    if name != name.strip("."):
        raise InputError("a name cannot start or end with a dot")
    if _TAKEN.fullmatch(name):
        raise InputError(f"{name} has a special meaning as a file's name: choose another")
    return name


def save_brain(policy: Policy, name: str) -> Path:
    """Under that name, unless a brain has it already."""
    path = BRAINS / f"{check_name(name.strip().removesuffix('.json'))}.json"
    try:
        return _fill(path, policy.save)
    except FileExistsError:
        raise InputError(
            f"there is a brain called {path.stem} already: choose another name"
        ) from None


def save_new(folder: Path, name: str, ending: str, write: Callable[[Path], object]) -> Path:
    """Under that name, with a number after it if it is taken."""
    folder.mkdir(exist_ok=True)
    for number in count(1):
        with suppress(FileExistsError):
            return _fill(folder / f"{_numbered(name, number)}{ending}", write)
    raise AssertionError


def new_run_folder(name: str) -> Path:
    RUNS.mkdir(exist_ok=True)
    for number in count(1):
        with suppress(FileExistsError):
            (folder := RUNS / _numbered(name, number)).mkdir()
            return folder
    raise AssertionError


def _numbered(name: str, number: int) -> str:
    name = "".join(letter for letter in name if letter not in _BARRED)[:LONGEST_NAME].strip(". ")
    return name if number == 1 else f"{name} {number}"


def _fill(path: Path, write: Callable[[Path], object]) -> Path:
    """The name is taken before the work begins, so that nothing can be replaced."""
    path.parent.mkdir(exist_ok=True)
    path.touch(exist_ok=False)
    try:
        write(path)
    except BaseException:
        path.unlink()
        raise
    return path


def _saved(path: Path) -> datetime:
    file = path / HISTORY_FILE if (path / HISTORY_FILE).is_file() else policy_file(path)
    return datetime.fromtimestamp(file.stat().st_mtime)
