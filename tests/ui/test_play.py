from pathlib import Path

import pytest

import game
from game.policies.mlp import Brain
from game.ui import high_score
from game.ui.scenes.play import Play
from game.world.rules import CHROME
from game.world.unfolding import score


def test_keys_jump_hop_and_duck(viewer):
    scene = viewer.open(Play(viewer.shell, {}, CHROME, seed=1))
    viewer.wait(1)
    assert scene.game.actions == b""  # it waits for the first key
    viewer.press("space")  # up again before the frame
    viewer.wait(40 / 60)
    viewer.down("up")
    viewer.wait(4 / 60)
    viewer.up("up")
    viewer.wait(36 / 60)
    viewer.down("down")
    viewer.wait(5 / 60)
    trace = scene.game.trace()
    assert trace["actions"] == "1" + "0" * 39 + "1111" + "0" * 36 + "22222"
    assert (min(trace["y"][:40]), min(trace["y"][40:]), trace["ducking"][-1]) == (2, 31, 1)


@pytest.mark.parametrize("hz", [30, 60, 144])
def test_the_pace_is_the_same_on_any_screen(viewer, hz):
    scene = viewer.open(Play(viewer.shell, {}, CHROME, seed=1))
    viewer.press("up")
    viewer.wait(3, hz)
    assert len(scene.game.actions) == 180


def test_game_over_keeps_the_score_and_the_trace(viewer, unzip):
    Path("t").mkdir()
    scene = viewer.open(Play(viewer.shell, {}, CHROME, 1, Path("t")))
    viewer.press("up")
    viewer.until(lambda: scene.is_out)
    viewer.press("up")  # too late, and not meant as a restart
    assert {"Game over", "A new high score"} <= viewer.look().keys()
    trace = unzip(Path("t/played-0001.json.gz"))
    assert trace["crashed"]
    assert (
        trace["score"][-1]
        == scene.score
        == high_score.load()
        == Play(viewer.shell, {}, CHROME).high_score
        > 0
    )
    viewer.wait(1)
    viewer.press("up")
    viewer.wait(1)
    viewer.press("escape")
    assert unzip(Path("t/played-0002.json.gz"))["frames"] == 60


def test_a_tournament_ends_as_evaluation_does(viewer, champion, mutants):
    brains = {f"pupil {n}": Brain.of(champion.spec, mutants[-n]) for n in range(1, 30)}
    scene = viewer.open(Play(viewer.shell, brains, CHROME, seed=3))
    viewer.check_layout()
    viewer.press(*"ooooo")
    viewer.wait(7)
    frames = scene.game.course.state["frame"][0]
    expected = game.evaluate([brain.weights for brain in brains.values()], [3], frames)[:, 0]
    assert scene.game.dinos["frames"][1:].tolist() == expected.tolist()
    assert frames > 1000
    viewer.check_layout()


def test_the_header_follows_the_race_once_the_player_is_out(viewer, champion):
    scene = viewer.open(Play(viewer.shell, {"rival": champion}, CHROME, seed=3))
    viewer.press("o", "o", "o")
    viewer.wait(6)
    ahead = f"{score(scene.game.dinos['distance'][1]):05.0f}"
    assert {"Your score", f"{scene.score:05}", ahead, "1 of 1"} <= viewer.look().keys()
    assert int(ahead) > scene.score


def test_mute(viewer):
    scene = viewer.open(Play(viewer.shell, {}, CHROME))
    jump = scene.sounds._sounds["jump"]
    viewer.press("m", "up")
    viewer.wait(1)
    assert jump.get_num_channels() == 0
    viewer.press("m", "up")
    viewer.wait(1 / 60)
    assert jump.get_num_channels() == 1
