"""Sensors cut into bins, so that every situation is one row of a table."""

import math
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from brain.errors import check_count, check_number
from game.arena.anatomy import check_sensors
from game.arena.limits import MAX_TABLE_ROWS
from game.world.lanes import Record, column_of, rule
from game.world.perception import Gauges, gauges, reading


class Axis(msgspec.Struct, frozen=True):
    """`count` equal bins of a sensor's input. The first and last also take all beyond them."""

    sensor: str
    low: float
    high: float
    count: int


class Cuts(NamedTuple):
    """Bins as compiled code takes them."""

    gauges: Gauges
    axes: NDArray[np.float64]  # for each: low, bins to a unit, count


class Bins(msgspec.Struct, frozen=True):
    """To the kernel, what an `Anatomy` is for a brain. Its parameters are an action a row."""

    axes: tuple[Axis, ...]

    def __post_init__(self) -> None:
        check_sensors(self.sensors)
        for axis in self.axes:
            check_count("the number of bins", axis.count)
            check_number("the span of bins", axis.high - axis.low, 1e-6, 1e6)
        check_count("the number of rows", self.parameter_count, 1, MAX_TABLE_ROWS)

    @property
    def sensors(self) -> tuple[str, ...]:
        return tuple(axis.sensor for axis in self.axes)

    @property
    def parameter_count(self) -> int:
        return math.prod(axis.count for axis in self.axes)

    def cuts(self) -> Cuts:
        axes = [(axis.low, axis.count / (axis.high - axis.low), axis.count) for axis in self.axes]
        return Cuts(gauges(self.sensors), np.array(axes, np.float64))


@rule
def find_rows(cuts: Cuts, frames: Record, dinos: Record, rows: NDArray[np.float64]) -> None:
    """Each lane's row. The last axis changes fastest."""
    for lane in range(len(rows)):
        rows[lane] = 0
    for sensor in range(len(cuts.axes)):
        low, density, count = cuts.axes[sensor, 0], cuts.axes[sensor, 1], cuts.axes[sensor, 2]
        for lane in range(len(rows)):
            value = reading(cuts.gauges, sensor, frames, column_of(frames, lane), dinos, lane)
            rows[lane] = rows[lane] * count + min(
                max(np.floor((value - low) * density), 0), count - 1
            )


@rule
def look_up(cuts: Cuts, actions: NDArray[np.float32], frames: Record, bench: Record) -> None:
    """Set `bench.actions` from the action of each row."""
    find_rows(cuts, frames, bench.dinos, bench.actions)
    for lane in range(len(bench.actions)):
        bench.actions[lane] = actions[int(bench.actions[lane])]
