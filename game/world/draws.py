"""A course's random numbers: a function of its seed and a counter, so there is no state to keep."""

from typing import Any

import numpy as np

from brain.compiling import inlined
from game.world.lanes import cast

# Obstacles take a seed's draws from 0 on. Other needs start at numbers that they never reach.
LAG_DRAWS, NOISE_DRAWS, SETTING_DRAWS, PRACTICE_DRAWS = 2**60, 2**61, 2**62, 2**59


@inlined
def scramble(bits: Any) -> Any:
    """The SplitMix64 output function, on one uint64 or an array of them."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def seeded_draw(seed: Any, index: Any) -> Any:
    """Draw number `index` of `seed`, in [0, 1). Either may be a uint64 array."""
    return (_bits(seed, index) >> np.uint64(11)) * 2.0**-53


@inlined
def seeded_bell(seed: Any, index: Any) -> Any:
    """Nearly normal, with deviation 1: the sum of four uniform numbers."""
    bits, halves = _bits(seed, index), np.uint64(0x0000FFFF0000FFFF)
    pairs = (bits & halves) + (bits >> np.uint64(16) & halves)
    total = cast(pairs, np.int32) + cast(pairs >> np.uint64(32), np.int32)
    return (total - 2 * 0xFFFF) * (3**0.5 / 0x10000)


@inlined
def _bits(seed: Any, index: Any) -> Any:
    counter = (cast(index, np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return scramble(scramble(seed) + counter)
