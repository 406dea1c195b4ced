"""Every stored format still opens, and no damage to one gets more than a line."""

import json
import os
import shutil
from pathlib import Path

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from brain import InputError, Network, Population
from brain.tabular import read_grid, read_model, solve
from game.evaluation.traces import read_trace
from game.policies.loading import load_policy
from game.policies.mlp import Brain
from game.sweeps.folder import Sweep
from game.sweeps.plan import read_sweep
from game.training.history import read_history
from game.training.run import Run
from game.world.courses import Courses

TRIAL = (
    "sweep/trials/" + next((Path(__file__).parent / "data/formats-1/sweep/trials").iterdir()).name
)
(NEW_TRIAL,) = (
    f"2/sweep/trials/{file.name}"
    for file in (Path(__file__).parent / "data/formats-2/sweep/trials").iterdir()
)


def resume():
    Run.resume(Path("old/run"), {}, 1).close()


def open_sweep(folder="old"):
    sweep = Sweep(Path(folder, "sweep"), Path(folder, "sweep.toml"))
    sweep.lock.release()
    return sweep


READERS = {
    "run/best.json": lambda: Brain.load(Path("old/run")),
    "run/settings.toml": resume,
    "run/checkpoint.npz": resume,
    "run/history.csv": lambda: read_history(Path("old/run")),
    "run/start.json": lambda: Network.load("old/run/start.json"),
    "population.json": lambda: Population.load("old/population.json"),
    "trace.json": lambda: read_trace(Path("old/trace.json")),
    "q-table.json": lambda: load_policy(Path("old/q-table.json")),
    "sweep.toml": lambda: read_sweep(Path("old/sweep.toml")),
    TRIAL: open_sweep,
    NEW_TRIAL: lambda: open_sweep("old/2"),
    "model.json": lambda: solve(read_model("old/model.json")),
    "grid.csv": lambda: solve(read_grid("old/grid.csv").mdp),
}
ODD_VALUES = [None, True, -1, 0, 0.5, 10**30, 1e308, "", "x\ny", [], [[]], [0], {}, {"a": 1}]
with_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture(autouse=True)
def samples(data, own_folder):
    def restore():
        shutil.copytree(data / "formats-1", "old", dirs_exist_ok=True)
        shutil.copytree(data / "formats-2/sweep/trials", "old/2/sweep/trials", dirs_exist_ok=True)

    shutil.copytree(data / "formats-2", "old/2")
    restore()
    return restore


def check_one_line(reader):
    try:
        reader()
    except (InputError, FileNotFoundError) as error:
        problem = str(error)
    else:
        problem = "no problem"
    assert len(problem.splitlines()) == 1


def test_the_stored_formats_still_open(dino):
    stored = Path("old/run/history.csv").read_text()
    assert (
        dino("train", "--resume", "old/run", "--generations", 6, "--json").json()["generations"]
        == 6
    )
    assert Path("old/run/history.csv").read_text().startswith(stored)
    assert Brain.load(Path("old/run")).origin["validation"]["hz"] == "mixed"
    assert Brain.load(Path("old/run/start.json")).spec.sizes == (6, 8, 8, 3)
    assert Population.load("old/population.json").generation == 2
    assert (len(open_sweep().results), open_sweep().missing) == (1, [])
    assert (len(open_sweep("old/2").results), open_sweep("old/2").missing) == (1, [])
    (handicapped,) = map(Brain.load, Path("old/sweep/brains").iterdir())
    assert (handicapped.rules.delay, handicapped.spec.sensors[1]) == (200, "next_width")
    table = load_policy(Path("old/q-table.json"))
    assert table.run(Courses.from_seeds([0]), 400, 1)["frames"].tolist() == [400]
    assert read_grid("old/grid.csv").rewards.tolist() == [[0, 0, -1.5], [100, -10, 0]]
    assert read_model("old/model.json").name(0, 1) == "fast"


@pytest.mark.parametrize(("version", "hz"), [(1, "mixed"), (2, "60,144")])
def test_a_stored_run_s_settings_train_again_on_its_own_screens(dino, data, version, hz):
    stored = data / f"formats-{version}/run"
    again = dino("train", "--config", stored / "settings.toml", "--out", "again", "--json")
    assert again.json()["hz"] == hz
    before, after = (
        msgspec.toml.decode(Path(run, "settings.toml").read_bytes()) for run in (stored, "again")
    )
    assert after == after | before | {"version": 2}


@pytest.mark.parametrize("name", READERS)
@with_files
@given(
    at=st.floats(0, 1),
    cut=st.sampled_from([0, 1, 3, 10**6]),
    junk=st.binary(max_size=3) | st.sampled_from([b"-", b"9e999", b"null", b"[]", b"9" * 5000]),
)
def test_damaged_bytes_load_or_get_one_line(samples, name, at, cut, junk):
    samples()
    content = Path("old", name).read_bytes()
    at = int(at**3 * len(content))
    Path("old", name).write_bytes(content[:at] + junk + content[at + cut :])
    check_one_line(READERS[name])


@pytest.mark.parametrize("name", [name for name in READERS if name.endswith((".json", ".toml"))])
@with_files
@given(path=st.lists(st.integers(0, 99), min_size=1, max_size=5), odd=st.sampled_from(ODD_VALUES))
def test_a_wrong_value_anywhere_loads_or_gets_one_line(samples, name, path, odd):
    samples()
    codec = msgspec.toml if name.endswith(".toml") else msgspec.json
    part = document = codec.decode(Path("old", name).read_bytes())
    for turn in path:
        if isinstance(part, dict | list) and part:
            owner, key = (
                part,
                list(part if isinstance(part, dict) else range(len(part)))[turn % len(part)],
            )
            part = owner[key]
    owner[key] = "" if odd is None and codec is msgspec.toml else odd
    Path("old", name).write_bytes(codec.encode(document))
    check_one_line(READERS[name])


def test_an_overlong_path_gets_one_line():
    file = Path("old/run/settings.toml")
    file.write_text(file.read_text().replace("start.json", "9" * 5000))
    with pytest.raises(InputError, match="from starts a new run"):
        resume()
    for name in ("9" * 5000, "a\0b"):
        check_one_line(lambda name=name: load_policy(Path(name)))


@pytest.mark.parametrize("name", READERS)
def test_a_huge_file_is_refused(name):
    os.truncate(Path("old", name), 2 << 30)
    with pytest.raises(InputError, match="larger than the limit"):
        READERS[name]()


@pytest.mark.parametrize(
    "name", ["run/best.json", "population.json", "q-table.json", "trace.json", TRIAL]
)
def test_a_newer_version_says_so(name):
    file = Path("old", name)
    file.write_text(json.dumps(json.loads(file.read_text()) | {"version": 3}))
    with pytest.raises(InputError, match=r"format version 3.*upgrade dinoevo"):
        READERS[name]()
