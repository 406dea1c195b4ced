import pytest

from game.world import collision
from game.world.collision import contact, hazard, is_hit
from game.world.shapes import SHAPES, STANDING_BOXES


def test_every_verdict_of_the_real_game(data, unzip):
    figures = {(shape.kind, shape.size, shape.y): index for index, shape in enumerate(SHAPES)}
    rows = unzip(data / "collisions.json.gz")
    assert len(rows) == 945
    for kind, size, obstacle_y, ducking, y, ranges in rows:
        figure = figures[kind, size, obstacle_y]
        ours = [k for k in range(-100, 101) if is_hit(y, ducking, *hazard(contact(figure, k)))]
        assert ours == [k for first, last in ranges for k in range(first, last + 1)]


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.name)
def test_the_heights_that_hit_are_one_range_within_reach(shape):
    hits = collision._hits(STANDING_BOXES, shape)
    assert not hits[[0, -1]].any()
    assert not hits[:, 0].any()
    assert (hits[:, 1:] > hits[:, :-1]).sum(axis=1).max() == 1
