"""State laid out so that one scalar rule, looped over lanes, becomes vector instructions.

A rule may also be traced, which is to run it on stand-ins that write those instructions. So it
chooses with `select` and not with `if`, converts with `cast`, and reads tables with `look_up`.
"""

from functools import cache, singledispatch
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from brain.compiling import inlined

Value = TypeVar("Value")
Real = TypeVar("Real", int, float)
Record: TypeAlias = Any  # one element of a structured array; its fields are known only to numba
Records: TypeAlias = NDArray[np.void]


def layout(**fields: str) -> np.dtype[np.void]:
    """A record of 64-bit fields. One width for all keeps vector code free of conversions."""
    return np.dtype(list(fields.items()))


@cache
def side_by_side(record: np.dtype[np.void], lanes: int) -> np.dtype[np.void]:
    """`lanes` records as one: every field gains a last axis. `words` overlays them all.

    Numba then knows every offset at compile time. Rules take state in this form; an array of
    plain records is viewed as `side_by_side(record, 1)`.
    """
    names = list(record.names or ())
    formats = [(record[name].base, (*record[name].shape, lanes)) for name in names]
    offsets = [field[1] * lanes for field in (record.fields or {}).values()]
    words = np.uint64, (record.itemsize // 8, lanes)
    return np.dtype(
        {"names": [*names, "words"], "formats": [*formats, words], "offsets": [*offsets, 0]}
    )


def one_lane(records: Records) -> Records:
    """View plain records in the form that rules take."""
    return records.view(side_by_side(records.dtype, 1))


@intrinsic  # type: ignore[untyped-decorator]
def copy_lane(_typing: Any, source: Any, source_lane: Any, target: Any, target_lane: Any) -> Any:
    """For compiled code. As a plain loop, numba would compile it for each pair of records."""

    def write(_context: Any, builder: Any, _signature: Any, values: Any) -> None:
        def place(record: Any, pointer: Any, lane: Any, word: int) -> Any:
            words = builder.bitcast(pointer, lane.type.as_pointer())
            return builder.gep(builder.gep(words, [lane]), [lane.type(word * shape(record)[1])])

        for word in range(shape(source)[0]):
            value = builder.load(place(source, values[0], values[1], word))
            builder.store(value, place(target, values[2], values[3], word))

    def shape(record: Any) -> Any:
        return record.typeof("words").shape

    return types.none(source, types.int64, target, types.int64), write


@inlined
@singledispatch
def select(condition: bool, if_true: Value, if_false: Value) -> Value:
    """A choice between two values that are both computed: in vector code, one instruction."""
    return if_true if condition else if_false


@inlined
@singledispatch
def cast(value: Any, kind: Any) -> Any:
    return kind(value)


@inlined
@singledispatch
def look_up(index: Any, table: NDArray[Any]) -> Any:
    return table[index]


@inlined
def whole(value: float) -> Any:
    """As a uint64, for a value from 0 to 2**31: AVX2 can convert doubles only to 32 bits."""
    return cast(cast(value, np.int32), np.uint64)


@inlined
def at_least(value: Real, bound: Real) -> Real:
    return select(value > bound, value, bound)


@inlined
def at_most(value: Real, bound: Real) -> Real:
    return select(value < bound, value, bound)


@inlined
def round_half_up(value: Any) -> Any:
    """JavaScript's rounding; Python's sends halves to the even neighbour."""
    return np.floor(value + 0.5)
