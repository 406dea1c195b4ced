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
from game.ui.panels.deaths import EARLY, LATE, NO_JUMP, tally
from game.ui.panels.network import driving_path
from game.ui.scenes.play import Play
from game.world.courses import Courses
from game.world.dino import new_dinos
from game.world.rules import Rules


@pytest.mark.parametrize("speed", ["auto", "max", "64"])
def test_one_seed_gives_one_champion_watched_or_not(dino, speed):
    run = ("--seed", 6, "--generations", 1 if speed == "auto" else 3, "--frames", 200, "--json")
    headless = dino("train", *run, "--out", "a", "--threads", 1).json()
    watched = dino(*run, "--out", "b", "--speed", speed, "--exit-when-done").json()
    assert watched["agent_steps"] == headless["agent_steps"]
    for name in ("best.json", "history.csv"):
        assert Path("a", name).read_bytes() == Path("b", name).read_bytes()


def test_what_is_shown_is_what_selection_used(viewer, lab):
    session = lab(speed=8).session
    playback = session.playback
    assert session.history == []
    viewer.until(lambda: playback.is_over)
    assert (playback.dinos == playback.report.runs).all()
    assert (playback.fitness == playback.report.fitness).all()
    assert f"{session.history[0].best_fitness:.1f}" in viewer.look()


def test_time_controls(viewer, lab):
    session = lab().session
    viewer.wait(1)
    viewer.press("space")
    viewer.wait(1)
    viewer.press("right")
    assert session.playback.frame == 61
    time.sleep(0.1)
    assert session.run.trainer.progress.generation == 1  # the trainer waits for the viewer
    viewer.click_on("Pause")
    viewer.press("+", "+", "+", "-")
    viewer.wait(0.5)
    assert session.playback.frame == 61 + 120
    viewer.press("space", "n")
    viewer.until(lambda: session.generation == 2)
    viewer.click_on("+10")
    viewer.until(lambda: session.generation == 12)
    assert (session.playback.frame, session.run.trainer.progress.generation) == (0, 12)


def test_live_changes_are_recorded_and_reproducible(viewer, lab, dino):
    session = lab(generations=4).session
    viewer.press("k", "k", "u")
    assert {"strength 0.4", "rate 0.2"} <= viewer.look().keys()
    viewer.press("x")
    viewer.until(lambda: session.is_finished)
    viewer.shell.handle(pygame.Event(pygame.QUIT))
    assert session.run.trainer.settings.changes == ({"generation": 2, "sigma": 0.4, "rate": 0.2},)
    dino("train", "--config", "run/settings.toml", "--out", "again")
    assert Path("again/history.csv").read_text() == Path("run/history.csv").read_text()


def test_following_ancestry_and_saving(viewer, lab):
    scene = lab()
    session, first = scene.session, scene.session.playback.report
    viewer.press("n")
    viewer.until(lambda: session.generation == 2, tick=0)
    playback = session.playback
    child = next(index for index in playback.order[1:] if index >= 10)
    viewer.click_on(session.lineage.name(child))
    assert scene.followed == child
    parent = playback.report.parents[child]
    assert session.lineage.ancestors(child) == [
        (f"1-{parent + 1}", pytest.approx(first.fitness[parent]))
    ]
    assert session.lineage.name(0) == f"1-{first.fitness.argmax() + 1}"  # an elite keeps its name
    viewer.press("s")
    assert (
        Brain.load(Path(f"run/dino-2-{child + 1}.json")).weights == playback.report.weights[child]
    ).all()
    viewer.press("l", "down")
    assert scene.followed == playback.order[1]


def test_clicking_a_dino_follows_it(viewer, lab):
    scene = lab()
    viewer.wait(0.2)
    viewer.look()
    dinos = scene.session.playback.dinos
    airborne = dinos["airborne"][scene.followed]
    sprites = [
        rect for rect, _ in viewer.shell.canvas.hotspots if rect.right < 200 and rect.bottom < 370
    ]
    viewer.click(max(sprites, key=lambda rect: rect.top if airborne else -rect.top).center)
    assert dinos["airborne"][scene.followed] != airborne


def test_the_panel_shows_the_action_that_is_then_taken(lab):
    playback = lab().session.playback
    index = int(playback.report.runs["frames"].argmax())
    actions = set()
    while not playback.is_over:
        expected = playback.decision(index, "").action
        playback.play(1)
        assert playback.dinos["action"][index] == expected
        actions.add(expected)
    assert len(actions) > 1
    assert playback.decision(index, "").action == expected  # its last decision stays on show


def test_toggles_change_the_picture(viewer, lab):
    lab()
    viewer.wait(3.8)
    before = viewer.count(theme.VERMILION)
    viewer.press("b")
    assert viewer.count(theme.VERMILION) > before + 300
    for key, start in (
        ("v", "distance "),
        ("1", "Brain"),
        ("2", "Decision"),
        ("3", "Fitness"),
        ("4", "What"),
        ("5", "Leader"),
    ):
        assert any(text.startswith(start) and text != "distance, px" for text in viewer.look())
        viewer.press(key)
        assert not any(text.startswith(start) for text in viewer.look())


def test_help_lists_every_control_and_each_line_can_be_clicked(viewer, lab):
    scene = lab()
    controls = viewer.shell.all_controls()
    keys = [key for control in controls for key in control.keys]
    assert len(keys) == len(set(keys))
    viewer.press("?")
    assert {control.help for control in controls} <= viewer.look().keys()
    viewer.check_layout()
    viewer.click_on("Show or hide the deaths panel")
    assert ("deaths" in scene.open_panels, viewer.shell.helping) == (False, False)


def test_the_offers_at_the_end(viewer, lab):
    scene = lab("max", generations=2)
    viewer.until(lambda: scene.lap)
    viewer.wait(1)
    assert scene.lap.course.state["frame"][0] >= 60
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


@pytest.mark.parametrize(
    "values",
    [
        {"population": 2000},
        {"hidden": (), "strategy": "es"},
        pytest.param({"hidden": (256, 3, 64, 9), "population": 20}, marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_nothing_is_clipped_or_overlaps(viewer, lab, values):
    session = lab(**values).session
    viewer.press("v", "t")
    viewer.until(lambda: session.generation == 11, tick=0.001)
    session.playback.play(1000)
    viewer.check_layout()


def test_ever_later_jumps_are_none_then_early_then_clear_then_late():
    actions, dinos = np.eye(240, dtype=np.uint8)[100:], new_dinos(140)
    roll_out(dinos, Courses.from_seeds([0], rules=Rules(start_speed=12)), actions)
    verdicts = [
        tally(dino[None]).sum(axis=0).argmax() if dino["crashed"] else None for dino in dinos
    ]
    assert [kind for kind, _ in groupby(verdicts)] == [NO_JUMP, EARLY, None, LATE, NO_JUMP]


def test_the_path_follows_the_strongest_pushes():
    sources, targets = [0, 1, 2, 0, 1, 2, 3, 4, 3, 4, 3, 4], [3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 7]
    weights = [1, 0.5, 0.1, 9, 9, 9, 0, 0, -1, -2, 5, 5]
    wiring = Wiring((3, 2, 3), *map(np.array, (sources, targets, weights)))
    assert driving_path(wiring, np.ones(8), 1) == [(3, 6), (0, 3), (1, 3)]
