"""Other games in [eval], judging again, figures, and folders of version 1."""

import csv
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import game
from game.sweeps.plan import digest
from game.world.courses import course_seeds

TINY = "seeds = [1, 2]\ngenerations = 3\npopulation = 20\nframes = 500\ndrills = 4\nhz = 60\n"
SWEEP = "sweep", "s.toml", "--out", "out"


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    monkeypatch.setattr("game.sweeps.workers.local_workers", ThreadPoolExecutor)


def table(name, folder="out"):
    with Path(folder, name).open() as file:
        return list(csv.DictReader(file))


def edit(old, new):
    Path("s.toml").write_text(Path("s.toml").read_text().replace(old, new))


@pytest.mark.slow
def test_a_changed_eval_trains_nothing_and_gives_what_a_new_sweep_would(dino, monkeypatch):
    Path("s.toml").write_text(f"{TINY}[eval]\ncourses = 10")
    dino(*SWEEP)
    edit("courses = 10", "courses = 20\nchallenge = ['none', 'Fog']\ntop-speed = 9")
    dino("sweep", "s.toml", "--out", "fresh")
    monkeypatch.delattr("game.sweeps.trial.Trainer")
    assert "0 of them to do, and 2 to judge again" in dino(*SWEEP).out
    for name in ("summary.csv", "curves.csv"):
        assert table(name) == table(name, "fresh")
    rows = table("results.csv")
    assert [row["eval_challenge"] for row in rows] == ["none", "fog"] * 2
    flags = "--courses", 20, "--challenge", "fog", "--top-speed", 9, "--json"
    alone = dino("eval", Path("out", rows[1]["brain"]), *flags).json()
    assert float(rows[1]["mean_score"]) == alone["score"]["mean"] != float(rows[0]["mean_score"])
    assert table("curves.csv")[-1]["mean"] == table("summary.csv")[-1]["mean_score_mean"]

    assert dino("plot", "out", "fresh", "--out", "p.pdf").status == 0
    assert Path("p.pdf").read_bytes().startswith(b"%PDF")
    dino("plot", "out", "--out", "p.svg")
    for words in ("challenge = fog", "mean score", "steps played", "courses survived"):
        assert words in Path("p.svg").read_text("utf-8")


@pytest.mark.slow
def test_an_own_fitness_is_the_measure(dino):
    lines = "from = 'a'\nfitness = '-frames - jumps'\n[eval]\ncourses = 10\n[vary]\n"
    Path("s.toml").write_text(f"{TINY}{lines}derive = [[], ['gap = next_distance - distance']]")
    for name, own in {"a": ("--fitness", "frames"), "b": ()}.items():
        dino("train", "--generations", 1, "--population", 20, "--out", name, *own)
    assert "Fitness" in dino(*SWEEP).out
    row = table("results.csv")[1]
    champion = game.load(Path("out", row["brain"]))
    outcomes = game.outcomes(champion, course_seeds(0, 10), 20_000)
    assert float(row["mean_fitness"]) == np.mean(-outcomes["frames"] - outcomes["jumps"])
    assert champion.sensors[-1] == row["derive"]
    assert all(float(point["low"]) <= float(point["mean"]) < 0 for point in table("curves.csv"))
    for name in ("a", "out"):
        dino("plot", name, "--out", f"{name}.svg")
        assert "mean fitness" in Path(f"{name}.svg").read_text("utf-8")
    assert "plot those separately" in dino("plot", "a", "b").err
    assert "cannot share a figure" in dino("plot", "a", "out").err


@pytest.fixture
def old(data):
    shutil.copytree(data / "formats-1/sweep", "out")
    shutil.copy(data / "formats-1/sweep.toml", "s.toml")
    return next(Path("out/trials").iterdir())


def test_a_version_1_folder_opens_whole(dino, old):
    before = json.loads(old.read_text())
    assert "run its sweep again" in dino("plot", "out").err
    for _ in range(2):
        assert "0 of them to do\n" in dino(*SWEEP).out
        (row,) = table("results.csv")
        for name in before.keys() - {"format", "version", "settings", "curve"}:
            assert row[name] == str(before[name])
        points = [[int(p["at"]), float(p["mean"])] for p in table("curves.csv")]
        assert points[:3] + points[-1:] == [[1, 74], [2, 56.5], [41686, 74], [82284, 56.5]]
    assert (row["brain"], json.loads(old.read_text())["version"]) == (f"brains/{old.name}", 2)


def test_a_version_1_folder_is_completed_with_its_own_defaults(dino, old, no_figure):
    def inputs(folder):
        return [
            json.loads(f.read_text())["settings"]["inputs"] for f in Path(folder).glob("trials/*")
        ]

    for seeds in ("[1]", "[1, 2]"):
        edit(seeds, f"{seeds[:-1]}, {seeds.count(',') + 2}]")
        assert "1 of them to do" in dino(*SWEEP).out
    dino("sweep", "s.toml", "--out", "new")
    assert (inputs("out"), inputs("new")) == (["raw"] * 3, ["scaled"] * 3)


def test_a_version_1_trial_is_judged_again_without_a_curve(dino, old):
    edit("courses = 10", "courses = 12\nframes = 900\nchallenge = 'fog'")
    result = dino(*SWEEP)
    assert "0 of them to do, and 1 to judge again" in result.out
    assert (result.status, table("results.csv")[0]["courses"], table("curves.csv")) == (0, "12", [])
    assert dino("plot", "out").status == 0


def test_a_version_1_trial_with_a_start_is_not_taken_for_one_without(dino, old, no_figure):
    brain = Path("out/brains", old.name)
    start = game.load(shutil.copy(brain, "start.json")).weights.tolist()
    exam = {"courses": 10, "frames": 20_000, "seed": 0, "hz": "mixed"}
    name = digest(1, json.loads(old.read_text())["settings"], start, exam)
    for file in (old, brain):
        file.rename(file.with_stem(name))
    assert "1 of them to do" in dino(*SWEEP, "--force").out
    edit("drills", "from = 'start.json'\ndrills")
    assert "0 of them to do\n" in dino(*SWEEP).out
    assert name in table("results.csv")[0]["brain"]
