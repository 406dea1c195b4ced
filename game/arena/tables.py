"""A player that looks its actions up in a table of Q values."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from brain.errors import InputError
from brain.files import naming, parse_document, read_text, write_atomically
from game.arena.bins import Axis, Bins
from game.arena.kernel import Weights
from game.arena.players import Player
from game.world.rules import CHROME, RULES_VERSION, Rules

FORMAT, VERSION = "q-table", 1


class _File(msgspec.Struct):
    format: str
    version: Annotated[int, msgspec.Meta(ge=1)]
    axes: tuple[Axis, ...]
    rules_version: int
    rules: Rules
    origin: dict[str, Any]
    rows: list[tuple[Annotated[int, msgspec.Meta(ge=0)], float, float, float]]  # all but zeros


@dataclass(frozen=True, eq=False)
class QTable(Player):
    anatomy: Bins
    q: NDArray[np.float64]  # (rows, actions)
    origin: dict[str, Any] = field(default_factory=dict)
    rules: Rules = CHROME
    weights: Weights = field(init=False)  # the first best action of each row

    def __post_init__(self) -> None:
        object.__setattr__(self, "weights", self.q.argmax(axis=1).astype(np.float32))

    def save(self, path: Path) -> None:
        used = np.flatnonzero(self.q.any(axis=1))
        rows = list(zip(used.tolist(), *self.q[used].T.tolist(), strict=True))
        file = _File(
            FORMAT, VERSION, self.anatomy.axes, RULES_VERSION, self.rules, self.origin, rows
        )
        write_atomically(path, msgspec.json.encode(file) + b"\n")

    @classmethod
    def load(cls, path: Path) -> Self:
        file = parse_document(path, read_text(path), _File, FORMAT, VERSION)
        with naming(f"{path} is not a dino's Q table"):
            if file.rules_version > RULES_VERSION:
                raise InputError("it was made for newer rules: upgrade dinoevo")
            bins = Bins(file.axes)
            q = np.zeros((bins.parameter_count, 3))
            for row, *values in file.rows:
                if row >= len(q):
                    raise InputError(f"it has no row {row}")
                q[row] = values
        return cls(bins, q, file.origin, file.rules)
