import numpy as np
import pytest


@pytest.fixture(scope="session")
def random_model():
    """Ragged transitions, with terminal states and repeated targets."""

    def make(seed, states, rewards=range(-9, 10)):
        rng = np.random.default_rng(seed)

        def action():
            chances = rng.dirichlet(np.ones(rng.integers(1, 4)))
            return [(rng.integers(states), min(p, 1), rng.choice(rewards)) for p in chances]

        return [[action() for _ in range(rng.integers(0, 4))] for _ in range(states)]

    return make
