"""Means over seeds, with 95% intervals."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.sweeps.trial import Result

MEASURES = {"survival": 1, "mean_score": math.inf, "generations": math.inf, "agent_steps": math.inf}


class Estimate(NamedTuple):
    mean: Any
    low: Any
    high: Any


def estimate(samples: ArrayLike, most: float = math.inf) -> Estimate:
    """Student's interval along the first axis, cut off at 0 and `most`. One sample gives NaN."""
    from scipy.special import stdtrit

    values = np.asarray(samples, np.float64)
    mean, count = values.mean(axis=0), len(values)
    spread = values.std(axis=0, ddof=1) if count > 1 else math.nan
    margin = stdtrit(count - 1, 0.975) * spread / math.sqrt(count)
    return Estimate(mean, np.maximum(mean - margin, 0), np.minimum(mean + margin, most))


def estimates(results: Sequence[Result]) -> dict[str, Estimate]:
    return {
        name: estimate([getattr(result, name) for result in results], most)
        for name, most in MEASURES.items()
    }


def curve(results: Sequence[Result], along: str, places: NDArray[Any]) -> Estimate:
    """The champion's score at each of `places`. A trial that has stopped keeps its last."""
    rows = []
    for result in results:
        reached = np.searchsorted([getattr(p, along) for p in result.curve], places, "right")
        rows.append(np.array([0, *(point.mean_score for point in result.curve)])[reached])
    return estimate(rows)
