import numpy as np

from brain import Network
from game.policies.mlp import Brain
from game.ui.decision import Decision
from game.ui.panels.decision_map import FARTHEST, NEAREST, actions_map


def test_the_map_moves_the_arrival_with_the_distance_and_the_speed():
    jumps_half_a_second_before = Network([1, 3]).set_weights([0, 0, -1, 0.5, 0, -1])
    actions = actions_map(Decision.facing(Brain(jumps_half_a_second_before, "arrival"), 6))
    take_offs = NEAREST + (FARTHEST - NEAREST) * (actions == 1).mean(axis=0)
    np.testing.assert_allclose(take_offs[[0, -1]], [30 * 13, 30 * 6], atol=8)
