"""A brain with derived sensors plays alike in our game, in the real one, and as an ONNX model."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import game

# The brain sees no distance but through these, which use every operation and divide by zero.
SEES = {
    "sensors": "clearance,speed,altitude",
    "derive": [
        "soon = min(distance / speed, 1, 2 * next_distance) - abs(-width)**2 / 9",
        "tall = height / (soon < 0.4) + max(0 <= soon <= 0.2, width == 0) * (speed != 1)",
        "wide = (width > 0.5) + (width >= height) + 0.1 / clearance",
    ],
}
TRAINING = {"seed": 1, "generations": 10, "population": 100, "hz": "standard"}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return game.train(**SEES, **TRAINING, out=tmp_path_factory.mktemp("derived")).folder


@pytest.mark.slow
def test_in_the_real_game(browser, dino, run):
    flags = "--headless", "--fast", "--runs", 4, "--frames", 4000, "--json"
    runs = dino("chrome", run, *flags).json()["runs"]
    assert [each | {"predicted": None} for each in runs] == [
        each["predicted"] | {"predicted": None} for each in runs
    ]
    assert max(each["frames"] for each in runs) > 1000


@pytest.mark.slow
def test_as_an_onnx_model(dino, run):
    onnx = pytest.importorskip("onnx")
    dino("export", run, "--out", "ours.onnx")
    model = onnx.load("ours.onnx")
    del model.metadata_props[:]
    onnx.save(model, "theirs.onnx")
    brain = game.load(run)
    players = [brain, game.load("ours.onnx"), game.load("theirs.onnx", brain.sensors)]
    expected, *others = game.outcomes(players, range(8), 2000)
    assert_array_equal(others, [expected] * 2)
    assert np.median(expected["frames"]) > 500


@pytest.mark.slow
def test_in_a_sweep(dino, run):
    settings = "\n".join(
        f"{name} = {value!r}" for name, value in TRAINING.items() if name != "seed"
    )
    Path("s.toml").write_text(
        f"seeds = [1]\n{settings}\nsensors = {SEES['sensors']!r}\n[eval]\ncourses = 20\n"
        f"[vary]\nderive = [[], {SEES['derive']!r}]"
    )
    assert dino("sweep", "s.toml", "--out", "out", "--json").json()["trials"] == 2
    brains = {len(brain.sensors): brain for brain in map(game.load, Path("out/brains").iterdir())}
    assert brains.keys() == {3, 6}
    assert_array_equal(brains[6].weights, game.load(run).weights)
