"""A trainer as a file: plain arrays and one JSON record in a zip. Nothing is pickled."""

import io
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from numpy.lib.recfunctions import require_fields
from numpy.typing import NDArray

from brain.errors import InputError, check_finite
from brain.files import check_size, parse_document
from game.training.reports import Champion, Progress, Summary
from game.training.settings import Settings

FORMAT, VERSION = "checkpoint", 2
MAX_BYTES = 1 << 30
_STRATEGY = "strategy_"


class Record(msgspec.Struct):
    format: str
    version: Annotated[int, msgspec.Meta(ge=1)]
    champion: Champion
    history: Annotated[list[Summary], msgspec.Meta(min_length=1)]
    settings: dict[str, Any] = {}  # version 1 has none
    # The text of a settings file that could not be replaced, so that it is not taken for an edit.
    outdated_settings: str | None = None
    started_in: Annotated[int, msgspec.Meta(ge=1)] = 1


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    record: Record
    arrays: dict[str, NDArray[Any]]

    def progress(self, like: Progress) -> Progress:
        """The stored progress, whose arrays must have the shapes of those in `like`."""
        arrays, record = dict(self.arrays), self.record
        if "crashes" in arrays and {"seed", "frame"} <= {*(arrays["crashes"].dtype.names or ())}:
            # Older drills say less, and zero is right for the rest.
            arrays["crashes"] = require_fields(arrays["crashes"], like.crashes.dtype)
        for name, model in _arrays(like).items():
            found = arrays.get(name)
            shape = (np.size(arrays.get(name, ())),) if name == "crashes" else model.shape
            if found is None or (found.shape, found.dtype) != (shape, model.dtype):
                raise InputError(f"{self.path} does not fit the run's settings: its {name} differs")
        fitness = check_finite(f"the fitness in {self.path}", arrays["fitness"])
        strategy = {name: arrays[_STRATEGY + name] for name in like.strategy}
        history, crashes = record.history, arrays["crashes"]
        return Progress(history, record.champion, strategy, fitness, crashes, record.started_in)


def checkpoint_bytes(progress: Progress, settings: Settings, outdated: str | None) -> bytes:
    assert progress.champion is not None
    facts = progress.champion, progress.history, settings.values(), outdated, progress.started_in
    record = np.frombuffer(msgspec.json.encode(Record(FORMAT, VERSION, *facts)), np.uint8)
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, record=record, **_arrays(progress))
    return file.getvalue()


def load_checkpoint(path: Path) -> Checkpoint:
    check_size(path, path.stat().st_size, MAX_BYTES)
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                check_size("it", sum(member.file_size for member in archive.infolist()), MAX_BYTES)
            file.seek(0)
            arrays = dict(np.load(file, allow_pickle=False))
            text = arrays["record"].tobytes()
        except Exception as error:  # a damaged zip raises a dozen kinds
            raise InputError(f"{path} is damaged: {error}") from None
    return Checkpoint(path, parse_document(path, text, Record, FORMAT, VERSION), arrays)


def _arrays(progress: Progress) -> dict[str, NDArray[Any]]:
    arrays = {_STRATEGY + name: array for name, array in progress.strategy.items()}
    return arrays | {"fitness": progress.fitness, "crashes": progress.crashes}
