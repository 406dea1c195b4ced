import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import game
from brain import InputError
from game.training.settings import Settings
from game.training.trainer import Trainer

SMALL = {"strategy": "neat", "seed": 1, "population": 30, "frames": 300, "drills": 3}
FLAGS = [word for name, value in SMALL.items() for word in (f"--{name}", value)]


@pytest.fixture
def stored(data):
    return data / "formats-2/graph.json"


@pytest.mark.parametrize("loops", [[], ["--recurrent"]])
def test_a_resumed_run_is_the_run_that_never_stopped(dino, loops):
    dino("train", *FLAGS, *loops, "--generations", 6, "--out", "whole", "--threads", 2)
    dino("train", *FLAGS, *loops, "--generations", 3, "--out", "parts", "--threads", 1)
    assert dino("train", "--resume", "parts", "--generations", 6).status == 0
    for name in ("best.json", "history.csv", "settings.toml"):
        assert Path("whole", name).read_bytes() == Path("parts", name).read_bytes()
    assert game.load("parts").spec.recurrent == bool(loops)
    assert dino("info", "parts", "--json").json()["links"] > 0


def test_reports_tell_species_and_both_parents():
    trainer = Trainer(Settings.from_values(SMALL | {"population": 100}), threads=1)
    reports = [trainer.step() for _ in range(4)]
    assert len(set(reports[-1].species)) > 1
    assert set(reports[-1].species) & set(reports[-2].species)
    assert (reports[-1].mates >= 0).any()
    assert reports[-1].weights[:, 0].max() > 0  # someone has grown a node


def test_a_run_from_a_graph_plays_as_it_does_even_with_more_sensors(stored):
    start = game.load(stored)
    values = {"from": stored, "population": 8, "sensors": ("next_width", *start.sensors[::-1])}
    trainer = Trainer.of(values | {"derive": "gap = next_distance - distance"}, 1)
    assert (trainer.settings.strategy, trainer.settings.recurrent) == ("neat", True)
    report = trainer.step()
    rows, first = report.weights, report.policy(0)
    assert len(first.sensors) == 8
    assert len(np.unique(rows, axis=0)) == 8
    outcomes = game.outcomes([start, first], range(8), 3000, 1)
    assert_array_equal(outcomes[0], outcomes[1])


def test_what_does_not_go_together_is_named(dino, stored):
    game.load().save("mlp.json")
    for flags, cause in [
        (["--recurrent"], "needs the neat strategy"),
        (["--strategy", "neat", "--activation", "softmax"], "activation for a graph"),
        (["--strategy", "neat", "--from", "mlp.json"], "only from a graph"),
        (["--from", stored, "--sensors", "speed"], "can only add sensors"),
    ]:
        result = dino("train", *flags)
        assert (result.status, cause in result.err) == (2, True), result.err
    with pytest.raises(InputError, match="it is a loop"):
        game.train(start=stored, recurrent=False)
    with pytest.raises(InputError, match="only NEAT can vary"):
        game.load(stored).with_weights(game.load(stored).weights + 1)


@pytest.mark.slow
def test_a_sweep_compares_it_with_other_strategies(dino):
    Path("s.toml").write_text(
        "seeds = [1]\npopulation = 10\ngenerations = 2\nframes = 200\ndrills = 2\n"
        "[vary]\nstrategy = ['genetic', 'neat']\n[eval]\ncourses = 8\nframes = 300\n"
    )
    assert dino("sweep", "s.toml", "--out", "sweep", "--threads", 1).status == 0
    formats = [json.loads(file.read_text())["format"] for file in Path("sweep/brains").iterdir()]
    assert sorted(formats) == ["brain", "graph"]
