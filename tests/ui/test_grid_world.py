import numpy as np
import pytest

from brain.tabular import GRIDS, Grid
from game.ui.panels.grid_map import WALL
from game.ui.scenes.grid_world import GridWorld


def test_values_spread_until_they_are_exact(viewer):
    scene = viewer.open(GridWorld(viewer.shell, GRIDS["10x5"], 0.95, 0))
    assert not scene.learnt.v.any()
    viewer.wait(20)
    assert 0 < np.count_nonzero(scene.learnt.v) < 50
    viewer.check_layout()
    viewer.press(*"=" * 8)
    viewer.wait(2)
    assert {"50 of 50", "0.0%"} <= viewer.look().keys()
    assert scene.learnt.v == pytest.approx(scene.exact.v, rel=1e-3)
    viewer.check_layout()


def test_the_controls_change_the_world_and_start_afresh(viewer):
    scene = viewer.open(GridWorld(viewer.shell, GRIDS["5x3"], 0.95, 0))
    viewer.wait(5)
    viewer.press("[", "d", "e")
    viewer.click_on("Goal ends")
    assert (scene.discount, scene.grid.slip, scene.grid.terminal_goal) == (0.9, 0.025, True)
    assert (scene.exploration, scene.learner.steps) == ("epsilon-greedy", 1)
    viewer.press("right", "x")
    viewer.wait(1)
    assert scene.learner.steps == 2
    assert f"{scene.exact.v[0]:.2f}" in viewer.look()


def test_walls_exits_and_the_step_cost_are_shown_and_outlast_a_change(viewer):
    scene = viewer.open(GridWorld(viewer.shell, GRIDS["4x3"], 1, 0))
    viewer.press("x", "d", "s", "[", "]")
    assert {"0.812", "0.868", "0.918", "exit", "wall", "0.04"} <= viewer.look().keys()
    assert viewer.count(WALL) > 10_000
    viewer.check_layout()
    viewer.press(*"v" * 4)
    assert scene.grid.step_cost == 2
    assert scene.grid.arrows(scene.exact)[1][2] == "→"  # into the losing exit
    for _ in range(300):
        viewer.press("right")
        assert scene.learner.state != 5


def test_a_change_that_has_no_solution_is_refused(viewer):
    scene = viewer.open(GridWorld(viewer.shell, Grid([[0, 1]], terminal_goal=True), 1, 0))
    viewer.press("t")
    assert scene.grid.terminal_goal
    assert "never ends" in viewer.shell.message


@pytest.mark.parametrize("shape", [(1, 1), (1, 30), (20, 30), (100, 100)])
def test_any_size_fits(viewer, shape):
    rewards = np.random.default_rng(0).choice([5, 0, -1], shape, p=[0.1, 0.8, 0.1])
    rewards[0, 0] = 5
    walls = (rewards == 0) & (np.arange(shape[1]) % 7 == 3)
    grid = Grid(rewards, terminal_goal=True, walls=walls, exits=rewards < 0)
    viewer.open(GridWorld(viewer.shell, grid, 0.9, 0))
    viewer.wait(0.5)
    viewer.check_layout()
