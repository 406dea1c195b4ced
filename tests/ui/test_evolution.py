import time
from itertools import groupby
from pathlib import Path

import numpy as np
import pygame
import pytest

from game.engine.rollout import roll_out
from game.policies.interface import Wiring
from game.policies.mlp import Brain
from game.ui import theme
from game.ui.lab.milestones import Milestone, furthest_runner
from game.ui.lab.session import LEAD
from game.ui.panels.deaths import EARLY, LATE, NO_JUMP, tally
from game.ui.panels.fitness import spaced_marks
from game.ui.panels.network import driving_path
from game.ui.scenes.play import Play
from game.world.courses import Courses
from game.world.dino import new_dinos
from game.world.rules import Rules

TINY = {"population": 12, "drills": 4, "frames": 600, "hz": "standard"}


@pytest.mark.parametrize("speed", [pytest.param("auto", marks=pytest.mark.slow), "max", "64"])
def test_one_seed_gives_one_champion_watched_or_not(dino, speed):
    run = ("--seed", 6, "--population", 12, "--generations", 1 if speed == "auto" else 3, "--json")
    run += ("--drills", 0, "--frames", 30) if speed == "auto" else ("--frames", 200, "--drills", 4)
    headless = dino("train", *run, "--out", "a", "--threads", 1).json()
    watched = dino(*run, "--out", "b", "--speed", speed, "--exit-when-done").json()
    assert watched["agent_steps"] == headless["agent_steps"]
    for name in ("best.json", "history.csv"):
        assert Path("a", name).read_bytes() == Path("b", name).read_bytes()


def test_time_controls(viewer, lab):
    session = lab(**TINY).session
    viewer.wait(1)
    viewer.press("space")
    viewer.wait(1)
    viewer.press("right")
    assert session.act.herd.frame == 61
    time.sleep(0.1)
    assert session.run.trainer.progress.generation == 1  # the trainer waits for the viewer
    viewer.click_on("Pause")
    viewer.press("+", "+", "+", "-")
    viewer.wait(0.5)
    assert session.act.herd.frame == 61 + 120
    viewer.press("space", "n")
    viewer.until(lambda: session.generation == 2)
    viewer.click_on("+10")
    viewer.until(lambda: session.generation == 12)
    assert (session.act.herd.frame, session.run.trainer.progress.generation) == (0, 12)


def test_live_changes_are_recorded_and_reproducible(viewer, lab, dino):
    session = lab(**TINY, generations=4, sigma=0.15).session
    viewer.press("k", "k", "u")
    assert {"strength 0.4", "rate 0.2"} <= viewer.look().keys()
    viewer.press("x")
    viewer.until(lambda: session.is_finished)
    viewer.shell.handle(pygame.Event(pygame.QUIT))
    assert session.run.trainer.settings.changes == ({"generation": 2, "sigma": 0.4, "rate": 0.2},)
    dino("train", "--config", "run/settings.toml", "--out", "again")
    assert Path("again/history.csv").read_text() == Path("run/history.csv").read_text()


def test_following_and_saving(viewer, lab):
    act = lab(**TINY).session.act
    viewer.click_on("1-3")
    viewer.press("s")
    assert (Brain.load(Path("run/dino-1-3.json")).weights == act.generation.report.weights[2]).all()
    viewer.press("l")
    assert act.followed == furthest_runner(act.generation.report)


def test_the_panel_shows_the_action_that_is_then_taken(lab):
    act, actions = lab(frames=400, drills=0).session.act, set()
    while not act.runner.has_ended:
        expected = act.runner.decision("").action
        act.step()
        assert act.runner.dinos["action"][0] == expected
        actions.add(expected)
    assert len(actions) > 1
    assert act.runner.decision("").action == expected  # its last decision stays on show


def test_toggles_change_the_picture(viewer, lab):
    lab(**TINY)
    viewer.wait(4.1)
    before = viewer.count(theme.VERMILION)
    viewer.press("b")
    assert viewer.count(theme.VERMILION) > before + 150
    for key, start in (
        ("v", "distance "),
        ("5", "Brain"),
        ("6", "Decision"),
        ("7", "Fitness"),
        ("9", "Leader"),
    ):
        assert any(text.startswith(start) and text != "distance, px" for text in viewer.look())
        viewer.press(key)
        assert not any(text.startswith(start) for text in viewer.look())


def test_help_lists_every_control_and_each_line_can_be_clicked(viewer, lab):
    scene = lab(**TINY)
    controls = viewer.shell.all_controls()
    keys = [key for control in controls for key in control.keys]
    assert len(keys) == len(set(keys))
    viewer.press("?")
    assert {control.help for control in controls} <= viewer.look().keys()
    viewer.check_layout()
    viewer.click_on("Show or hide the deaths panel")
    assert ("deaths" in scene.open_panels, viewer.shell.helping) == (False, False)


@pytest.mark.slow
def test_the_offers_at_the_end(viewer, lab):
    scene = lab("max", **TINY, generations=2)
    viewer.until(lambda: scene.lap)
    assert scene.lap.dinos["frames"][0] > 100  # maximum speed holds for the champion too
    viewer.check_layout()
    viewer.click_on("Race it (R)")
    viewer.until(lambda: isinstance(viewer.scene, Play))
    viewer.press("escape", "e")
    viewer.until(lambda: scene.lap and scene.session.generation == 22)
    first = scene.session.run
    viewer.press("g")
    viewer.until(lambda: scene.lap)
    assert scene.session.generation == 2
    assert scene.session.run.best_file.exists()
    assert scene.session.run.folder != first.folder


def test_ever_later_jumps_are_none_then_early_then_clear_then_late():
    actions, dinos = np.eye(240, dtype=np.uint8)[100:], new_dinos(140)
    roll_out(dinos, Courses.from_seeds([0], rules=Rules(start_speed=12)), actions)
    verdicts = [
        tally(dino[None]).sum(axis=0).argmax() if dino["crashed"] else None for dino in dinos
    ]
    assert [kind for kind, _ in groupby(verdicts)] == [NO_JUMP, EARLY, None, LATE, NO_JUMP]


def test_marks_on_the_chart_give_way_to_firsts_and_to_later_ones():
    first = Milestone(2, 0, "First", "", frame=100)
    champions = [Milestone(generation, 0, "Champion", "") for generation in (1, 3, 8, 9, 20)]
    marks = spaced_marks([first, *champions], lambda generation: 4.0 * generation)
    assert sorted(each.generation for each, _ in marks) == [2, 9, 20]


def test_the_path_follows_the_strongest_pushes():
    sources, targets = [0, 1, 2, 0, 1, 2, 3, 4, 3, 4, 3, 4], [3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 7]
    weights = [1, 0.5, 0.1, 9, 9, 9, 0, 0, -1, -2, 5, 5]
    wiring = Wiring((3, 2, 3), *map(np.array, (sources, targets, weights, range(8), [False] * 12)))
    assert driving_path(wiring, np.ones(8), 1) == [(3, 6), (0, 3), (1, 3)]


def test_the_trainer_does_not_run_away_from_a_covered_scene(lab):
    session = lab("max", **TINY | {"drills": 0, "frames": 10}, generations=1000).session
    trainer = session.run.trainer
    deadline = time.monotonic() + 30
    while trainer.progress.generation <= session.generation + LEAD and time.monotonic() < deadline:
        time.sleep(0.01)
    time.sleep(0.2)
    assert trainer.progress.generation == session.generation + 1 + LEAD
