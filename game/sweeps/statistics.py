"""Means over seeds, with 95% intervals."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

_RANGES = {"survival": (0, 1), "mean_fitness": (-math.inf, math.inf)}


class Estimate(NamedTuple):
    mean: Any
    low: Any
    high: Any


def estimate(samples: ArrayLike, measure: str) -> Estimate:
    """Student's interval along the first axis, cut off where the measure ends. One gives NaN."""
    from scipy.special import stdtrit

    values = np.asarray(samples, np.float64)
    mean, count = values.mean(axis=0), len(values)
    spread = values.std(axis=0, ddof=1) if count > 1 else math.nan
    margin = stdtrit(count - 1, 0.975) * spread / math.sqrt(count)
    least, most = _RANGES.get(measure, (0, math.inf))
    return Estimate(mean, np.maximum(mean - margin, least), np.minimum(mean + margin, most))
