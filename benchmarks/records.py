"""Record holders

Each challenge's bundled champion plays 10,000 unseen courses of 20,000 frames on mixed screens. For
up to 100 of its crashes, [a search over key presses](../benchmarks/ceiling.py) from 3 s before
looks for a way to be alive 1 s after. The search knows the whole course and every delay in advance,
so it shows that the game allowed an escape, and not that a brain's sensors could have found it.
"""

from ceiling import avoidable
from common import row

import game
from game.policies.paths import bundled_champion
from game.training.validation import is_mastery
from game.world.challenges import CHALLENGES
from game.world.courses import course_seeds

COURSES, SERIES = 10_000, 2
TARGETS = {"human": None, "fog": None, "crowded": None, "gauntlet": 0.99}  # None is mastery

if __name__ == "__main__":
    for name, target in TARGETS.items():
        brain = game.load(bundled_champion(CHALLENGES[name]))
        survival = game.report(brain, COURSES, seed=SERIES, hz="mixed")["survival"]
        searched, escapes = avoidable(brain, course_seeds(SERIES, COURSES))
        result = f"{survival:.2%}; {escapes} of {searched} crashes could have been avoided"
        validation = brain.origin["validation"]
        met = (
            survival >= target
            if target
            else is_mastery(validation["survived"], validation["courses"])
        )
        row(f"`{name}`", result, f"{target:.0%}" if target else "mastery", met)
