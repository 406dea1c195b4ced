"""Stand-ins for the records and tables that the rules read and write, while they are traced."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numpy.typing import NDArray

from game.engine.numbers import Number, element_type
from game.engine.vector import INT32, INT64, Index
from game.world.lanes import look_up


@dataclass
class TracedRecord:
    """To a rule it is a record of one lane. That lane is the `width` lanes from `first` on."""

    _pointer: Any
    _layout: np.dtype[np.void]  # from `side_by_side`
    _first: Index
    _width: int

    def load(self) -> None:
        """Read every field here, and not where a rule first asks for it."""
        for name in (self._layout.names or ())[:-1]:  # the last is `words`
            part = getattr(self, name)
            for row in range(len(part)):
                _ = part[row, 0]

    def __getattr__(self, name: str) -> Any:
        fields: Any = self._layout.fields
        kind, offset = fields[name]
        start = self._first.builder.gep(self._pointer, [INT64(offset)])
        part = (TracedRecord if kind.names else _Field)(start, kind, self._first, self._width)
        setattr(self, name, part)
        return part


@dataclass
class _Field:
    pointer: Any
    layout: np.dtype[Any]  # (lanes,) or (rows, lanes); a single lane is shared by all
    first: Index
    width: int
    known: dict[int, Number] = field(default_factory=dict)  # by row: each is loaded only once

    def __len__(self) -> int:
        return self.layout.shape[0] if self.layout.ndim == 2 else 1

    def __getitem__(self, place: int | tuple[int, int]) -> Number:
        builder, row = self.first.builder, place[0] if isinstance(place, tuple) else 0
        if row not in self.known:
            value = builder.load(self._start(row), align=8)
            self.known[row] = Number(builder, value, self.layout.base)
        return self.known[row]

    def __setitem__(self, place: int | tuple[int, int], number: Number) -> None:
        row = place[0] if isinstance(place, tuple) else 0
        start, self.known[row] = self._start(row), number
        stored = number.cast(self.layout.base).spread(start.type.pointee.count)
        self.first.builder.store(stored.value, start, align=8)

    def _start(self, row: int) -> Any:
        builder, lanes = self.first.builder, self.layout.shape[-1]
        offset = INT64(8 * row) if lanes == 1 else ((self.first + row * lanes) * 8).value
        kind = ir.VectorType(element_type(self.layout.base), min(self.width, lanes))
        return builder.bitcast(builder.gep(self.pointer, [offset]), kind.as_pointer())


@dataclass
class Table:
    """An array in which each lane reads a place of its own. Nothing checks that it exists."""

    pointer: Any
    dtype: np.dtype[Any]

    def __getitem__(self, places: Number) -> Number:
        builder, element = places.builder, element_type(self.dtype)
        start = builder.bitcast(self.pointer, element.as_pointer())
        values = ir.VectorType(element, places.lanes)(None)
        for lane in map(INT32, range(places.lanes)):
            place = builder.gep(start, [builder.extract_element(places.value, lane)])
            values = builder.insert_element(values, builder.load(place), lane)
        return Number(builder, values, self.dtype)


@look_up.register
def _look_up(places: Number, table: NDArray[Any]) -> Number:
    """The table must be a constant that lives as long as the process."""
    return Table(INT64(table.ctypes.data).inttoptr(cgutils.voidptr_t), table.dtype)[places]
