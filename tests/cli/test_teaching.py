import numpy as np
import pytest

from game.engine.rollout import roll_out
from game.evaluation.survival import evaluate_policy, unseen_courses
from game.policies.loading import load_policy
from game.policies.mlp import MlpSpec
from game.training.teaching import lessons_from, teach
from game.world.dino import DUCK, JUMP, new_dinos
from game.world.rules import CHROME

SCATTER_MS = 40


def champion_keys(course, frames, _rng):
    return load_policy(None).start(course).keys(frames)[0]


def unsteady_keys(course, frames, rng):
    """Aims to jump 245 ms before an obstacle's middle, and ducks under middle birds."""
    seen = roll_out(new_dinos(1), course.copy(), champion_keys(course, frames, rng)[None]).frames
    lead_ms = (seen["distance"] + seen["width"] / 2) / seen["speed"] * 1000 / 60
    keys = np.zeros(len(seen), np.uint8)
    for span in np.split(np.arange(len(seen)), np.flatnonzero(np.diff(seen["distance"]) > 20) + 1):
        clearance = seen["clearance"][span[-1]]
        for first in span[lead_ms[span] < rng.normal(400 if clearance else 245, SCATTER_MS)][:1]:
            if clearance == 0:
                keys[first : first + max(8, round(rng.normal(16, 3)))] = JUMP
            elif clearance < 50:
                keys[first : span[-1] + rng.integers(1, 6)] = DUCK
    return keys


@pytest.mark.slow
@pytest.mark.parametrize(("player", "frames"), [(champion_keys, 3000), (unsteady_keys, 3500)])
def test_five_games_of_a_minute_teach_a_brain_to_last_five_times_as_long(player, frames):
    rng, courses, spec = np.random.default_rng(0), unseen_courses(0, 5, None, CHROME), MlpSpec()
    games = [(courses[n : n + 1], player(courses[n : n + 1], frames, rng)) for n in range(5)]
    brain = teach(lessons_from(games, spec.sensors), spec, 600, 0)
    assert evaluate_policy(brain, unseen_courses(1, 100, None, CHROME), 20_000).survival > 0.6
