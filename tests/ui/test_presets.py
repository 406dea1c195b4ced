import pytest

import game
from game.ui.workshop.fields import PRESETS


def jumps_a_frame(values):
    outcomes = game.outcomes(game.train(seed=1, generations=15, **values).best, range(50), 5000)
    return outcomes["jumps"].sum() / outcomes["frames"].sum()


@pytest.mark.slow
def test_a_keen_jumper_plainly_jumps_more_than_a_standard_dino():
    keen, standard = (jumps_a_frame(PRESETS[name][0]) for name in ("Keen jumper", "Standard"))
    assert keen > 3 * standard
