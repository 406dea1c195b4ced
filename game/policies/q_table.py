"""The Q table: sensors are cut into bins, so that every situation is one row of action values."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from brain.compiling import inlined
from brain.errors import InputError, check_count, check_number
from brain.files import naming, parse_document, read_text
from game.engine.kernel import Weights
from game.engine.lanes_code import LanesCode
from game.engine.spec import Spec
from game.engine.vector import Vector
from game.limits import MAX_TABLE_ROWS
from game.policies.interface import Policy
from game.policies.metadata import Metadata
from game.world.dino import ACTIONS
from game.world.rules import RULES_VERSION, Rules
from game.world.sensors import check_sensors

FORMAT, VERSION = "q-table", 1


class Axis(msgspec.Struct, frozen=True):
    """`count` equal bins of a sensor's input. The first and last also take all beyond them."""

    sensor: str
    low: float
    high: float
    count: int


@inlined
def with_bin(row: Any, value: Any, low: float, density: float, count: float) -> Any:
    """A row's number, after one more axis. The last axis changes fastest."""
    return row * count + np.minimum(np.maximum(np.floor((value - low) * density), 0.0), count - 1)


@dataclass(frozen=True)
class TableSpec(Spec):
    """Its parameters are the best action of each row."""

    axes: tuple[Axis, ...]
    sensors: tuple[str, ...] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "sensors", tuple(axis.sensor for axis in self.axes))
        check_sensors(self.sensors)
        for axis in self.axes:
            check_count("the number of bins", axis.count)
            check_number("the span of bins", axis.high - axis.low, 1e-6, 1e6)
        check_count("the number of rows", self.parameter_count, 1, MAX_TABLE_ROWS)

    @cached_property
    def parameter_count(self) -> int:
        return math.prod(axis.count for axis in self.axes)

    def bins(self) -> NDArray[np.float64]:
        """For each axis, the last three arguments of `with_bin`."""
        return np.array([(a.low, a.count / (a.high - a.low), a.count) for a in self.axes], float)

    def checked(self, weights: Weights) -> Weights:
        if not np.isin(weights, range(len(ACTIONS))).all():
            raise InputError("a Q table's weights are its actions: 0, 1 or 2")
        return super().checked(weights)

    def decide(self, lanes: LanesCode) -> Vector:
        row: Any = 0.0
        for reading, axis in zip(lanes.readings, self.bins().tolist(), strict=True):
            row = with_bin(row, reading, *axis)
        return lanes.weights.pick(row)


class _File(msgspec.Struct):
    format: str
    version: Annotated[int, msgspec.Meta(ge=1)]
    axes: tuple[Axis, ...]
    rules_version: int
    rules: dict[str, Any]
    origin: dict[str, Any]
    rows: list[tuple[Annotated[int, msgspec.Meta(ge=0)], float, float, float]]  # all but zeros


@dataclass(frozen=True, eq=False, repr=False)
class QTable(Policy):
    kind = "Q table"

    spec: TableSpec
    q: NDArray[np.float64] = field(kw_only=True)  # (rows, actions)

    @classmethod
    def of(
        cls, spec: TableSpec, q: NDArray[np.float64], origin: dict[str, Any], rules: Rules
    ) -> Self:
        return cls(spec, q.argmax(axis=1).astype(np.float32), origin, rules, q=q)

    def encode(self) -> bytes:
        used, rules = np.flatnonzero(self.q.any(axis=1)), msgspec.structs.asdict(self.rules)
        rows = list(zip(used.tolist(), *self.q[used].T.tolist(), strict=True))
        file = _File(FORMAT, VERSION, self.spec.axes, RULES_VERSION, rules, self.origin, rows)
        return msgspec.json.encode(file) + b"\n"

    @classmethod
    def read(cls, path: Path) -> Self:
        file = parse_document(path, read_text(path), _File, FORMAT, VERSION)
        with naming(f"{path} is not a dino's Q table"):
            metadata, spec = Metadata.read(msgspec.structs.asdict(file)), TableSpec(file.axes)
            q = np.zeros((spec.parameter_count, 3))
            for row, *values in file.rows:
                if row >= len(q):
                    raise InputError(f"it has no row {row}")
                q[row] = values
        return cls.of(spec, q, metadata.origin, metadata.rules)

    @classmethod
    def describe(cls, path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
        table = cls.read(path)
        facts = {"bins": [axis.count for axis in table.spec.axes], "rows": len(table.q)}
        return facts | {"rows_learnt": int(table.q.any(axis=1).sum())}, Metadata.of(table)
