"""Could a crash have been avoided? `python benchmarks/ceiling.py BRAIN.json COURSES`

A breadth-first search tries idle, jump and duck for each decision from 3 s before a crash, to be
alive 1 s after it. Decisions reach the keys as late as the brain's do, and those already on their
way stand. An escape counts only if it survives a replay. States that are alike merge, whatever
keys they have on the way, so an escape can be missed: the count is a lower bound. The search knows
the whole course and every lag, which no brain does.
"""

import sys

import numpy as np

import game
from game.engine.frame import Extras
from game.engine.rollout import roll_out
from game.engine.track import lay
from game.policies.function import FunctionPolicy
from game.world.challenges import screens
from game.world.courses import Courses, course_seeds
from game.world.dino import ACTIONS, DUCK, JUMP
from game.world.unfolding import COURSE, FRAME

FRAMES, AFTER_MS, REMEMBERED = 20_000, 1000, 64
GRAINS = (16, 4, 1)  # pixels of height within which states merge; a coarse search is faster
POSE = ("unit", "airborne", "ducking", "dropping", "cleared", "action")
_HASH = np.random.default_rng(0).random(len(POSE) + 2)


def avoidable(policy, seeds, hz="mixed", most=100, before_ms=3000):
    """How many of its crashes on these courses were searched, and how many had an escape."""
    courses = Courses.from_seeds(seeds, screens(hz, policy.rules), policy.rules)
    runs = policy.run(courses, FRAMES)
    crashed = np.flatnonzero(runs["crashed"])[:most]
    found = [has_escape(policy, courses[i : i + 1], runs["frames"][i], before_ms) for i in crashed]
    return len(found), sum(found)


def has_escape(policy, course, crash, before_ms):
    track = np.zeros(crash + AFTER_MS, FRAME)  # frames last over 1 ms, so these are enough
    lay(course.copy(), Extras(late=True), track, np.empty(0, COURSE))
    clock = track["dt"].cumsum()
    start, end = clock.searchsorted(clock[crash] + [-before_ms, AFTER_MS], "right")
    before = policy.start(course)
    if start:
        before.advance(start)
    for grain in GRAINS:
        decisions = search(before.dinos, before.courses.copy(), track["lag"][start:end], grain)
        if decisions is not None and survives(before, decisions):
            return True
    return False


def search(dinos, course, lags, grain):
    """A decision for each frame that keeps the dino alive, or None."""
    # A row for each state, from the oldest decision remembered. One is chosen when it first reaches
    # the keys, and is then fixed, since a lag that grows plays some decisions twice.
    decisions = np.zeros((1, REMEMBERED + len(lags)), np.uint8)
    is_fixed = np.arange(decisions.size) < REMEMBERED
    ages = np.arange(REMEMBERED, dtype=np.uint64)[::-1]
    jumps, ducks = (dinos[name] >> ages & 1 for name in ("jumps_decided", "ducks_decided"))
    decisions[0, is_fixed] = JUMP * jumps + DUCK * ducks
    for due in REMEMBERED + np.arange(len(lags)) - lags.astype(int):
        choices = 1 if is_fixed[due] else len(ACTIONS)
        keys, parents = np.divmod(np.arange(choices * len(dinos)), len(dinos))
        keys = decisions[:, due] if is_fixed[due] else keys.astype(np.uint8)
        dinos = dinos.take(parents)
        roll_out(dinos, course, keys[:, None])
        alive = np.flatnonzero(dinos["crashed"] == 0)
        if not len(alive):
            return None
        state = dinos["y"] // grain, 4 * dinos["v"] // grain, *(dinos[name] for name in POSE)
        hashes = sum(map(np.multiply, state, _HASH))
        kept = alive[np.unique(hashes[alive], return_index=True)[1]]
        dinos, decisions = dinos.take(kept), decisions[parents[kept]]
        decisions[:, due], is_fixed[due] = keys[kept], True
    return decisions[0, REMEMBERED:]


def survives(before, decisions):
    """Here the engine itself delays the decisions."""
    script = iter(decisions.astype(np.int64)[:, None])
    replay = FunctionPolicy.of(lambda _: next(script), before.spec.sensors).start(before.courses)
    replay.dinos[:] = before.dinos
    replay.advance(len(decisions))
    return replay.living == 1


if __name__ == "__main__":
    searched, escapes = avoidable(game.load(sys.argv[1]), course_seeds(1, int(sys.argv[2])))
    print(f"{escapes} of {searched} crashes could have been avoided")
