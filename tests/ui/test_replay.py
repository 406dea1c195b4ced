import numpy as np
import pygame
import pytest

from game.evaluation.traces import read_trace
from game.policies.interface import keys_on
from game.policies.mlp import Brain, MlpSpec
from game.ui import sprites
from game.ui.scenes.replay import Replay
from game.world.courses import Courses
from game.world.rules import Rules
from game.world.sensors import SENSORS
from game.world.shapes import DUCKING_BOXES, SHAPES, STANDING_BOXES


@pytest.fixture
def race(viewer, champion, weak_file):
    course, policies = Courses.from_seeds(np.array([0])), [champion, Brain.load(weak_file)]
    return viewer.open(
        Replay(course, ["strong", "weak"], keys_on(course, policies, 8000), policies)
    )


def test_the_timeline(viewer, race):
    viewer.wait(2)
    assert race.at == 120
    viewer.press("r")
    viewer.wait(0.5)
    viewer.press("left", "left", "right")
    assert (race.at, race.paused) == (89, True)
    viewer.click_on("Crash")
    crashed = race.rollout.dinos["crashed"][:, 1]
    assert (crashed[race.at - 1], crashed[race.at]) == (0, 1)
    assert "weak, as it crashed" in viewer.look()
    viewer.press("v")
    viewer.check_layout()
    viewer.look()
    y = race._timeline.centery
    viewer.shell.handle(pygame.Event(pygame.MOUSEBUTTONDOWN, button=1, pos=(100, y)))
    viewer.shell.handle(pygame.Event(pygame.MOUSEMOTION, pos=(640, 0)))
    assert race.at == pytest.approx(4000, abs=2)


def test_night_falls(viewer, race):
    viewer.look()
    day = viewer.surface.get_at((640, 80))
    race.seek(3700)
    viewer.wait(1)
    viewer.look()
    assert sum(viewer.surface.get_at((640, 80))[:3]) < sum(day[:3]) / 3


def test_a_trace_plays_at_its_own_rate(viewer, data):
    course, actions = read_trace(data / "traces-uneven/04-144hz-x0.json.gz")
    scene = viewer.open(Replay(course, ["recorded"], actions[None], [None]))
    viewer.wait(5)
    assert scene.at == pytest.approx(5 * 144, abs=10)


@pytest.mark.parametrize(
    ("name", "height", "boxes"),
    [
        *((name, 47, STANDING_BOXES) for name in ("run-1", "run-2", "jump", "crash")),
        *((name, 47, DUCKING_BOXES) for name in ("duck-1", "duck-2")),
        ("cactus-small", 35, SHAPES[0].boxes),
        ("cactus-large", 50, SHAPES[3].boxes),
        *((name, 40, SHAPES[6].boxes) for name in ("bird-1", "bird-2")),
    ],
)
def test_sprites_fit_their_collision_boxes(name, height, boxes):
    dots = np.array([list(row.ljust(29, ".")) for row in sprites.art()[name]]) != "."
    drawn, solid = np.zeros((2, 52, 60), bool)
    drawn[height - 2 * len(dots) : height, : 2 * dots.shape[1]] = dots.repeat(2, 0).repeat(2, 1)
    for x, y, width, box_height in boxes:
        solid[y + 1 : y + 1 + box_height, x + 1 : x + 1 + width] = True
    assert (drawn & solid).sum() > 0.6 * solid.sum()
    assert (drawn & solid).sum() > 0.5 * drawn.sum()  # a wing is harmless


def test_every_sensor_and_a_changed_game_fit(viewer):
    spec, rules = MlpSpec(tuple(SENSORS), (6,)), Rules(top_speed=20.0, delay=100.0, noise=0.02)
    brain = Brain.of(spec, np.ones(spec.parameter_count, np.float32), rules=rules)
    course = Courses.from_seeds([1], rules=rules)
    viewer.open(Replay(course, ["a"], keys_on(course, [brain], 250), [brain])).seek(240)
    assert {"2nd clearance", "top speed 20, delay 100 ms, noise 0.02"} <= viewer.look().keys()
    viewer.check_layout()
