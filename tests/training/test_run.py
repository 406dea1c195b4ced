import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from brain import InputError
from game.policies.mlp import Brain
from game.training.run import Run

SMALL = ("--seed", 5, "--population", 40, "--drills", 8, "--frames", 1500)


def results(folder):
    files = [folder / "best.json", folder / "history.csv", *(folder / "generations").glob("*.json")]
    return {file.name: file.read_bytes() for file in files}


@pytest.mark.parametrize(
    "strategy",
    ["genetic", *(pytest.param(name, marks=pytest.mark.slow) for name in ("es", "hall-of-fame"))],
)
def test_ten_and_ten_more_are_twenty(dino, strategy):
    dino("train", *SMALL, "--strategy", strategy, "--generations", 20, "--out", "whole")
    dino("train", *SMALL, "--strategy", strategy, "--generations", 10, "--out", "halves")
    assert (
        dino("train", "--resume", "halves", "--generations", 20, "--json").json()["generations"]
        == 20
    )
    assert results(Path("halves")) == results(Path("whole"))
    assert len(results(Path("whole"))) == 22


def test_changes_are_recorded_so_that_the_settings_reproduce_the_run(dino, weak_file):
    dino("train", *SMALL, "--from", weak_file, "--generations", 3, "--out", "a")
    dino("train", "--resume", "a", "--generations", 6, "--sigma", 0.5, "--selection", "top-two")
    dino("train", "--config", "a/settings.toml", "--out", "b")
    dino("train", *SMALL, "--from", weak_file, "--generations", 6, "--out", "unchanged")
    a, unchanged = results(Path("a")), results(Path("unchanged"))
    assert a == results(Path("b"))
    assert a["0003.json"] == unchanged["0003.json"]
    assert a["history.csv"] != unchanged["history.csv"]


def test_starting_from_a_champion_keeps_it(dino, champion):
    champion.save(Path("start.json"))
    dino("train", *SMALL, "--from", "start.json", "--generations", 1, "--out", "a")
    assert (Brain.load(Path("a")).weights == champion.weights).all()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("--resume", "a", "--population", 50), "population cannot change"),
        (("--resume", "a", "--hz", 60), "hz cannot change"),
        (("--resume", "a", "--seed", 6), "seed cannot change"),
        (("--resume", "a", "--generations", 1), "already at generation 2"),
        (("--resume", "a", "--from", "a"), "start from"),
        (("--resume", "a", "--out", "b"), "stays in its folder"),
        (("--resume", "."), "not a run folder"),
        (("--out", "a"), "not empty"),
        (("--from", "a", "--hidden", 4), "hidden (8, 8)"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(dino, words, cause):
    dino("train", *SMALL, "--generations", 2, "--out", "a")
    before = results(Path("a")), Path("a/settings.toml").read_text()
    refusal = dino("train", *words)
    assert (refusal.status, cause in refusal.err) == (2, True), refusal.err
    assert (results(Path("a")), Path("a/settings.toml").read_text()) == before


def test_two_runs_never_share_a_folder():
    runs = [Run.start({"generations": 1}, None, 1) for _ in range(3)]
    assert len({run.folder for run in runs}) == 3
    with pytest.raises(InputError, match="in use"):
        Run.resume(runs[0].folder, {}, 1)


def start_and_wait(program, *words, lines):
    process = subprocess.Popen(
        [program, "train", *map(str, words)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    for _ in range(lines):
        process.stdout.readline()
    return process


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "kills"),
    [
        ((), 20),
        (("--strategy", "neat"), 3),
        (("--strategy", "neat", "--recurrent"), 3),
        (("--fitness", "frames - 20*jumps", "--derive", "gap = next_distance - distance"), 3),
    ],
    ids=["default", "neat", "recurrent", "formulas"],
)
def test_kills_at_any_moment_lose_nothing(dino, program, flags, kills):
    goal, rng = (*flags, "--generations", max(45, 6 * kills)), random.Random(0)
    dino("train", *SMALL, *goal, "--out", "whole")
    for kill in range(kills):
        words = ("--resume", "killed") if kill else (*SMALL, *goal, "--out", "killed")
        with start_and_wait(program, *words, lines=2 if kill else 1) as process:
            time.sleep(rng.uniform(0, 0.03))
            process.kill()
        assert process.returncode not in (0, 2)
    dino("train", "--resume", "killed")
    assert results(Path("killed")) == results(Path("whole"))


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
@pytest.mark.slow
def test_ctrl_c_says_where_the_brain_is(program):
    with start_and_wait(program, *SMALL, "--generations", 10**6, "--out", "a", lines=3) as process:
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=60)
    assert (process.returncode, err) == (130, "")
    score = Brain.load(Path("a")).origin["validation"]["mean_score"]
    assert f"mean score of {score:,.0f}" in out
