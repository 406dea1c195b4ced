from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from game.cli.app import main
from game.engine.inputs import readings
from game.engine.rollout import roll_out
from game.policies.q_table import QTable
from game.ui.scenes.play import Play
from game.ui.shell import Shell
from game.world.courses import Courses
from game.world.dino import new_dinos


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("q") / "table.json"
    assert main(["qlearn", "--steps", "1000000", "--out", str(path)]) == 0
    return path


@pytest.mark.slow
def test_it_survives_unseen_courses_and_reports_the_saved_table(dino):
    dino("qlearn", "--steps", 30_000_000, "--out", table := "table.json")
    assert dino("eval", table, "--json").json()["survival"] >= 0.9
    claimed = dino("info", table, "--json").json()["metadata"]["origin"]["validation"]
    again = dino(
        "eval", table, "--seed", claimed["seed"], "--courses", claimed["courses"], "--json"
    )
    assert again.json()["score"]["mean"] == claimed["mean_score"]


def test_every_action_is_the_best_of_its_row(table):
    player, course = QTable.load(table), Courses.from_seeds([4])
    (actions,) = player.start(course).keys(5000)
    rollout = roll_out(new_dinos(1), course, actions[None])
    inputs = readings(player.spec.sensors, rollout.frames[1:], rollout.dinos[:-1, 0])
    bins = [
        np.digitize(column, np.linspace(axis.low, axis.high, axis.count + 1)[1:-1])
        for column, axis in zip(inputs.T, player.spec.axes, strict=True)
    ]
    rows = np.ravel_multi_index(bins, [axis.count for axis in player.spec.axes])
    assert (
        player.q[rows].argmax(axis=1) == actions[1 : len(rollout)]
    ).mean() > 0.999  # but for edges
    assert set(actions) == {0, 1, 2}


def test_one_seed_gives_one_table(dino):
    for name, threads in (("a.json", 1), ("b.json", 2)):
        dino("qlearn", "--steps", 3_000_000, "--threads", threads, "--out", name)
    assert Path("a.json").read_bytes() == Path("b.json").read_bytes()
    assert "already exists" in dino("qlearn", "--out", "a.json").err


def test_it_races_in_a_replay_and_in_play(dino, table, weak_file):
    assert dino("replay", table, weak_file, "--record", "a.gif", "--seconds", 0.2).status == 0
    with Image.open("a.gif") as clip:
        assert clip.n_frames == 6
    player = QTable.load(table)
    scene = Play(Shell(), {"table": player}, player.rules, seed=1)
    for _ in range(2000):
        scene.game.step()
    assert scene.game.dinos["crashed"].tolist() == [1, 0]
    assert "a Q table cannot be exported" in dino("export", table).err
