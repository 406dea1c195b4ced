"""A trainer's progress as a file: plain arrays and one JSON record in a zip. Nothing is pickled."""

import io
import zipfile
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from brain.errors import InputError, check_finite
from brain.files import check_size, parse_document, write_atomically
from game.training.reports import Champion, Progress, Summary

FORMAT, VERSION = "checkpoint", 1
MAX_BYTES = 1 << 30
_STRATEGY = "strategy_"


class _Record(msgspec.Struct):
    format: str
    version: Annotated[int, msgspec.Meta(ge=1)]
    champion: Champion
    history: Annotated[list[Summary], msgspec.Meta(min_length=1)]


def save_checkpoint(path: Path, progress: Progress) -> None:
    assert progress.champion is not None
    record = msgspec.json.encode(_Record(FORMAT, VERSION, progress.champion, progress.history))
    arrays = {_STRATEGY + name: array for name, array in progress.strategy.items()}
    arrays |= {"fitness": progress.fitness, "crashes": progress.crashes}
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, record=np.frombuffer(record, np.uint8), **arrays)
    write_atomically(path, file.getvalue())


def load_checkpoint(path: Path, like: Progress) -> Progress:
    """Read progress whose arrays have the shapes of those in `like`."""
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
    record = parse_document(path, text, _Record, FORMAT, VERSION)
    expected = {_STRATEGY + name: array for name, array in like.strategy.items()}
    for name, model in (expected | {"fitness": like.fitness, "crashes": like.crashes}).items():
        found = arrays.get(name)
        shape_fits = found is not None and (name == "crashes" or found.shape == model.shape)
        if not shape_fits or arrays[name].dtype != model.dtype:
            raise InputError(f"{path} does not fit the run's settings: its {name} differs")
    check_finite(f"the fitness in {path}", arrays["fitness"])
    strategy = {name: arrays[_STRATEGY + name] for name in like.strategy}
    return Progress(record.history, record.champion, strategy, arrays["fitness"], arrays["crashes"])
