"""State laid out so that one scalar rule, looped over lanes, compiles to vector instructions."""

from functools import cache
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from brain.compiling import inlined

Value = TypeVar("Value")
Record: TypeAlias = Any  # one element of a structured array; its fields are known only to numba
Records: TypeAlias = NDArray[np.void]


def layout(**fields: str) -> np.dtype[np.void]:
    """A record of 64-bit fields. One width for all keeps vector code free of conversions."""
    return np.dtype(list(fields.items()))


@cache
def side_by_side(record: np.dtype[np.void], lanes: int) -> np.dtype[np.void]:
    """`lanes` records as one: every field gains a last axis. `words` and `doubles` overlay them.

    Numba then knows every offset at compile time. Rules take state in this form; an array of
    plain records is viewed as `side_by_side(record, 1)`.
    """
    names = list(record.names or ())
    formats = [(record[name].base, (*record[name].shape, lanes)) for name in names]
    offsets = [field[1] * lanes for field in (record.fields or {}).values()]
    whole = record.itemsize // 8, lanes
    return np.dtype(
        {
            "names": [*names, "words", "doubles"],
            "formats": [*formats, (np.uint64, whole), (np.float64, whole)],
            "offsets": [*offsets, 0, 0],
        }
    )


def one_lane(records: Records) -> Records:
    """View plain records in the form that rules take."""
    return records.view(side_by_side(records.dtype, 1))


@inlined
def copy_lane(source: Record, source_lane: int, target: Record, target_lane: int) -> None:
    for word in range(len(source.words)):
        target.words[word, target_lane] = source.words[word, source_lane]


@inlined
def column_of(frames: Record, lane: int) -> int:
    """A shared course has one column of frames for all lanes."""
    return lane if len(frames.dt) > 1 else 0


@inlined
def select(condition: bool, if_true: Value, if_false: Value) -> Value:
    """A choice between two values that are both computed: in vector code, one instruction."""
    return if_true if condition else if_false


@inlined
def round_half_up(value: Any) -> Any:
    """JavaScript's rounding; Python's sends halves to the even neighbour."""
    return np.floor(value + 0.5)
