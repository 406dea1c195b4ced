import csv
import shutil
from pathlib import Path

import numpy as np
import pytest

import game
from game.evaluation.entries import read_entries
from game.evaluation.overtime import STANDARD_FRAMES
from game.evaluation.round_replay import replay_round
from game.evaluation.tournament import hold_tournament
from game.policies.function import FunctionPolicy
from game.world.rules import CHROME, Rules


@pytest.fixture(scope="module")
def pupils(champion, mutants):
    return {f"pupil {row}": champion.with_weights(mutants[row]) for row in (0, 1, 45, 69)}


def table(result):
    return {entrant.name: (entrant.place, entrant.score) for entrant in result.ranking}


def test_brains_that_never_crash_are_told_apart_and_only_copies_tie(champion, pupils):
    result = hold_tournament(pupils | {"champion": champion, "copy": champion}, rounds=32)
    found = table(result)
    assert sum(entrant.survival == 1 for entrant in result.ranking) >= 3
    assert found["champion"] == found["copy"]
    assert len({place for place, _ in found.values()}) == 5


def test_names_order_rivals_and_threads_do_not_count(pupils):
    usual = table(hold_tournament(pupils, rounds=8))
    swapped = dict(zip(pupils, reversed(pupils.values()), strict=True))
    other = table(hold_tournament(swapped, rounds=8, threads=1))
    assert [usual[name] for name in pupils] == [other[name] for name in reversed(pupils)]
    (alone,) = hold_tournament({"a": pupils["pupil 45"]}, rounds=8).ranking
    assert alone.score == usual["pupil 45"][1]


def test_a_crowd_of_one_shape_scores_as_its_members_do_alone(champion, mutants):
    crowd = {str(row): champion.with_weights(mutants[row]) for row in range(0, 64, 4)}
    together = {entrant.name: entrant.merit for entrant in hold_tournament(crowd, 0, 3).ranking}
    for name in ("0", "20", "60"):
        assert hold_tournament({name: crowd[name]}, 0, 3).ranking[0].merit == together[name]


def test_a_policy_that_fails_in_play_is_left_out(champion):
    broken = FunctionPolicy.of(lambda inputs: np.full(len(inputs), 7), champion.sensors)
    result = hold_tournament({"odd": broken, "fine": champion}, rounds=2)
    assert ([*table(result)], result.left_out[0][:4]) == (["fine"], "odd:")


def test_of_equal_scores_fewer_moves_win(champion):
    def crouch(inputs):  # only before the first cactus comes
        return (inputs[:, 4] < 6.05 / 13).astype(int) * 2

    sensors = champion.sensors
    still = FunctionPolicy.of(lambda inputs: np.zeros(len(inputs), int), sensors)
    first, second = hold_tournament(
        {"a": FunctionPolicy.of(crouch, sensors), "b": still}, 0, 2
    ).ranking
    assert (first.name, second.place, first.score) == ("b", 2, second.score)


def test_survival_is_that_of_eval(champion, mutants):
    policy = champion.with_weights(mutants[30])
    (entrant,) = hold_tournament({"a": policy}, seed=5, rounds=64).ranking
    assert entrant.survival == game.report(policy, 64, STANDARD_FRAMES, 5)["survival"]


def test_a_brain_keeps_its_delay_and_nothing_else_unless_the_game_sets_one(champion):
    entrants = {
        "slow": champion.with_rules(Rules(top_speed=7.0, delay=90.0, jitter=9.0, noise=0.1))
    }
    entrants["usual"] = champion

    def rules(**changes):
        return {e.name: e.policy.rules for e in hold_tournament(entrants, 0, 2, changes).ranking}

    assert rules() == {"slow": Rules(delay=90.0), "usual": CHROME}
    assert set(rules(challenge="fog").values()) == {Rules(noise=0.05)}


def test_a_round_that_is_shown_is_the_one_that_was_counted(pupils, champion):
    entrants = pupils | {"slow": champion.with_rules(Rules(delay=17.0))}
    result = hold_tournament(entrants, seed=2, rounds=4)
    counted = [entrant.frames[3] for entrant in result.ranking]
    assert replay_round(result, 3).outcomes["frames"].tolist() == counted
    assert max(counted) > STANDARD_FRAMES


def test_the_command_ranks_a_class_as_it_is_handed_in(dino, champion, weak_file):
    Path("class/Mei/__MACOSX").mkdir(parents=True)
    champion.save("class/Mei/best.json")
    for name in ("=1+1.json", "李明.JSON", "best.json"):
        shutil.copy(weak_file, Path("class", name))
    Path("class/broken.json").write_text("{")
    for other in ("._hidden.json", "desktop.ini", "model.onnx.data"):
        Path("class", other).write_text("{")
    result = dino("tournament", "class", "class/best.json", "--rounds", 8, "--json")
    ranking = [(row["place"], row["name"]) for row in result.json()["ranking"]]
    assert ranking == [(1, "Mei"), (2, "=1+1"), (2, "class"), (2, "李明")]
    (reason,) = result.json()["left_out"]
    assert "broken.json" in reason
    assert "broken.json" in result.err
    rows = list(csv.DictReader(Path("tournament.csv").read_text("utf-8-sig").splitlines()))
    assert [row["name"] for row in rows] == ["Mei", "'=1+1", "class", "李明"]
    assert dino("tournament", weak_file, "--rounds", 2).status == 0
    assert Path("tournament-2.csv").read_text().startswith("place,name,score")


def test_files_of_one_name_are_told_apart_by_their_folders(weak_file):
    for pupil in "ab":
        Path(pupil).mkdir()
        shutil.copy(weak_file, Path(pupil, "brain.json"))
    assert [*read_entries([Path("b"), Path("a")])[0]] == ["a/brain.json", "b/brain.json"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "name the brains"),
        ("nowhere", "no file or folder nowhere"),
        ("empty", "no brain to enter"),
        ("empty --out old.csv", "--force"),
        ("empty --out a.json", ".csv"),
        ("empty --rounds 1", "--rounds"),
    ],
)
def test_bad_input_is_named(dino, words, cause):
    Path("empty").mkdir()
    Path("old.csv").touch()
    result = dino("tournament", *words.split())
    assert (result.status, cause in result.err) == (2, True)
