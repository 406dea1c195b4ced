"""The least and the greatest input that each sensor can give in a game."""

import math
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from brain.tracing import COMPARISONS, Traced
from game.world.clocks import STANDARD_DT, clock_tape, refresh_rate
from game.world.dino import CEILING_Y, CUT_VELOCITY, DUCKING_UNIT, GRAVITY, JUMPING_UNIT
from game.world.lookahead import LEAST_PACE, arrival, time_to_contact
from game.world.reaction import RECENT_FIELDS
from game.world.rules import Rules
from game.world.sensors import sense
from game.world.shapes import FIELD_WIDTH, FLOOR, SHAPES, STANDARD_X, STANDING_Y
from game.world.unfolding import BIRD_DRIFT

_MOST_NOISE = 2 * math.sqrt(3)  # in deviations: a sum of four uniform numbers has no tails
_ENDLESS = 1e30  # and yet a float32


@dataclass(frozen=True, eq=False)
class Interval(Traced):
    """Arithmetic on it gives an interval that holds every possible result."""

    low: float
    high: float

    def apply(self, operation: str, *operands: "Interval | float") -> "Interval":
        a, *others = (x if isinstance(x, Interval) else Interval(x, x) for x in operands)
        if operation == "absolute":
            return Interval(max(a.low, -a.high, 0), max(-a.low, a.high))
        (b,) = others
        if operation in COMPARISONS and a.low <= b.high and b.low <= a.high:
            return Interval(0, 1)
        if operation == "divide" and b.low <= 0 <= b.high:
            return Interval(-math.inf, math.inf)
        if operation == "multiply" and a is b:
            a = b = abs(a)
        ends = product((a.low, a.high), (b.low, b.high))
        results = [float(getattr(np, operation)(*pair)) for pair in ends]
        return Interval(min(results), max(results))


def input_bounds(
    sensors: tuple[str, ...], screens: tuple[int, ...], rules: Rules
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    fields = _obstacle_fields(screens, rules) | _dino_fields(screens, rules)
    noise = _MOST_NOISE * rules.noise
    inputs = sense(sensors, lambda sensor: fields[sensor.field], lambda _: Interval(-noise, noise))
    low, high = np.array([(each.low, each.high) for each in inputs], np.float32).T
    return low, high


def _obstacle_fields(screens: tuple[int, ...], rules: Rules) -> dict[str, Any]:
    widest = max(shape.width for shape in SHAPES)
    farthest = FIELD_WIDTH + max(shape.width for shape in SHAPES if shape.size == 1)
    distance = Interval(-widest, farthest)
    speed = Interval(rules.start_speed, rules.top_speed + rules.acceleration)
    sizes = {
        "width": Interval(0, widest),
        "height": Interval(0, max(shape.height for shape in SHAPES)),
        "clearance": Interval(0, max(FLOOR - shape.y - shape.height for shape in SHAPES)),
    }
    # Birds drift, and each frame loses up to a pixel, so the second obstacle may pass the first.
    pace, lost = max(rules.start_speed, rules.bird_speed), 1 / _shortest_frame(screens)
    slow, fast = pace - BIRD_DRIFT - lost, pace + BIRD_DRIFT
    passed = FIELD_WIDTH * (fast / slow - 1) + STANDARD_X if slow > 0 else _ENDLESS
    next_distance = Interval(-passed, farthest)
    slowest = (rules.start_speed - BIRD_DRIFT) / STANDARD_DT - 1 / clock_tape(screens).min()
    paces = Interval(max(slowest, LEAST_PACE), (speed.high + BIRD_DRIFT) / STANDARD_DT)
    return {
        "distance": distance,
        "speed": speed,
        "time_to_contact": time_to_contact(distance, speed),
        "arrival": arrival(distance, sizes["width"], paces),
        "next_distance": next_distance,
        "next_arrival": arrival(next_distance, sizes["width"], paces),
        **sizes,
        **{f"next_{name}": size for name, size in sizes.items()},
    }


def _dino_fields(screens: tuple[int, ...], rules: Rules) -> dict[str, Any]:
    longest, shortest = clock_tape(screens).max() / JUMPING_UNIT, _shortest_frame(screens)
    take_off, cut = 10 + (rules.top_speed + rules.acceleration) / 10, -CUT_VELOCITY
    rounding = 0.5 / shortest  # the speed that rounding to whole pixels may add or take
    # One frame at full speed may cross the ceiling. From there it coasts, with its speed cut.
    coasted = (cut + rounding) ** 2 / (2 * GRAVITY) + cut * longest
    top = CEILING_Y - take_off * longest - coasted
    fall = math.sqrt(1 + 2 * GRAVITY * (STANDING_Y - top)) + rounding
    stuck = rounding * DUCKING_UNIT / JUMPING_UNIT  # it gains speed until that makes a pixel
    return {
        **dict.fromkeys(RECENT_FIELDS, Interval(0, 1)),
        "y": Interval(top, STANDING_Y),
        "v": Interval(-take_off, max(fall, 1.1 * stuck) + 2 * GRAVITY * longest),
    }


def _shortest_frame(screens: tuple[int, ...]) -> float:
    """The mean frame of the fastest screen, in standard frames."""
    return 60 / max(map(refresh_rate, screens))
