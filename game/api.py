"""The functions that `import game` offers."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from brain.errors import InputError, check_count, check_finite
from game.engine.batches import run_batch
from game.limits import MAX_FRAMES
from game.policies.mlp import MlpSpec
from game.world.courses import Courses, check_seeds


def evaluate(
    weights: ArrayLike, seeds: ArrayLike, frames: int, threads: int | None = None
) -> NDArray[np.int64]:
    """How many of `frames` standard frames each default brain survives on each seed's course.

    `weights` is (brains, 155) and the result (brains, len(seeds)). The frame of a crash does not
    count. `threads` defaults to every core, and never changes the result.
    """
    spec, brains = MlpSpec(), np.atleast_2d(check_finite("weights", weights, np.float32))
    if brains.shape[1:] != (spec.parameter_count,):
        raise InputError(f"weights must have shape (brains, 155), not {np.shape(weights)}")
    courses = Courses.from_seeds(check_seeds(seeds))
    frames = check_count("frames", frames, 0, MAX_FRAMES)
    return run_batch(spec, brains, courses, frames, threads, ("frames",))["frames"]
