"""Every stored format still opens, and no damage to one gets more than a line."""

import json
import os
import shutil
from pathlib import Path

import msgspec
import numpy as np
import onnx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import game
from brain import InputError, Network, Population
from brain.tabular import GRIDS, read_grid, read_model, solve
from game.evaluation.entries import MAX_ENTRANTS, read_entries
from game.evaluation.traces import read_trace, trace_of
from game.policies.loading import load_policy
from game.policies.mlp import Brain
from game.sweeps.folder import Sweep
from game.sweeps.plan import read_sweep
from game.training.history import history_rows, read_history
from game.training.library import Library
from game.training.run import Run
from game.world.courses import Courses

DATA = Path(__file__).parent / "data"
OLD_TRIAL, NEW_TRIAL = (
    f"{version}/sweep/trials/{file.name}"
    for version in (1, 2)
    for file in (DATA / f"formats-{version}/sweep/trials").iterdir()
)


def resume(file):
    run = Run.resume(file.parent, {}, 1)
    run.close()
    return run


def open_sweep(file):
    sweep = Sweep(Path(file.parts[0], "sweep"), Path(file.parts[0], "sweep.toml"))
    sweep.lock.release()
    return sweep


def play(file):
    policy = load_policy(file)
    return policy.run(Courses.from_seeds([0], rules=policy.rules), 20, 1), policy.wiring


READERS = {
    "1/run/best.json": Brain.load,
    "1/run/settings.toml": resume,
    "1/run/checkpoint.npz": resume,
    "1/run/history.csv": read_history,
    "1/run/start.json": Network.load,
    "1/population.json": Population.load,
    "1/trace.json": read_trace,
    "1/q-table.json": load_policy,
    "1/sweep.toml": read_sweep,
    OLD_TRIAL: open_sweep,
    "1/model.json": lambda file: solve(read_model(file)),
    "1/grid.csv": lambda file: solve(read_grid(file).mdp),
    "2/neat-run/settings.toml": resume,
    "2/neat-run/checkpoint.npz": resume,
    "2/neat-run/history.csv": read_history,
    "2/graph.json": play,
    "2/brain.onnx": play,
    "2/sweep.toml": read_sweep,
    NEW_TRIAL: open_sweep,
    "2/model.json": lambda file: solve(read_model(file)),
    "2/grid.txt": lambda file: solve(read_grid(file).mdp),
}
DAMAGED = [pytest.param(name, marks=[pytest.mark.slow] * (name[0] == "1")) for name in READERS]
ODD_VALUES = [None, True, -1, 0, 0.5, 10**30, 1e308, "", "x\ny", [], [[]], [0], {}, {"a": 1}]
with_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
damages = st.tuples(
    st.floats(0, 1),
    st.sampled_from([0, 1, 3, 10**6]),
    st.binary(max_size=3) | st.sampled_from([b"-", b"9e999", b"null", b"[]", b"9" * 5000]),
)
mistakes = st.tuples(
    st.lists(st.integers(0, 99), min_size=1, max_size=5), st.sampled_from(ODD_VALUES)
)


def sample(name):
    """A fresh copy of a stored file, and of any run or sweep that it is a part of."""
    version, top, *inside = name.split("/")
    stored = DATA / f"formats-{version}"
    Path(version).mkdir(exist_ok=True)
    if inside:
        shutil.copytree(stored / top, Path(version, top), dirs_exist_ok=True)
    else:
        shutil.copy(stored / top, version)
    if top == "sweep":
        shutil.copy(stored / "sweep.toml", version)
    return Path(name)


def damaged(content, damage):
    share, cut, junk = damage
    at = int(share**3 * len(content))
    return content[:at] + junk + content[at + cut :]


def mistaken(document, mistake):
    (turns, odd), part = mistake, document
    for turn in turns:
        if isinstance(part, dict | list) and part:
            keys = list(part if isinstance(part, dict) else range(len(part)))
            owner, key = part, keys[turn % len(part)]
            part = owner[key]
    owner[key] = odd
    return document


def check_one_line(reader, file):
    try:
        reader(file)
    except (InputError, FileNotFoundError) as error:
        problem = str(error)
    else:
        problem = "no problem"
    assert len(problem.splitlines()) == 1


@pytest.mark.parametrize("name", ["1/run", "2/run", "2/neat-run"])
def test_a_stored_run_goes_on(dino, name):
    folder = sample(f"{name}/checkpoint.npz").parent
    stored, arrays = (folder / "history.csv").read_text(), np.load(folder / "checkpoint.npz")
    with arrays:
        population = arrays["strategy_population"]
    progress = resume(folder / "checkpoint.npz").trainer.progress
    assert_array_equal(progress.strategy["population"], population)
    assert history_rows(progress.history) == history_rows(read_history(folder))
    goal = progress.generation + 1
    assert dino("train", "--resume", folder, "--generations", goal).status == 0
    assert (folder / "history.csv").read_text().startswith(stored)
    assert len(read_history(folder)) == goal


def holds(whole, part):
    """Whether every value of `part` is in `whole`, at the same place."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    return whole == part


def test_every_stored_policy_is_written_again_with_all_that_it_held():
    documents = {file: json.loads(file.read_bytes()) for file in DATA.glob("formats-*/**/*.json")}
    kinds = ("brain", "graph", "q-table")
    policies = [file for file, document in documents.items() if document.get("format") in kinds]
    assert len(policies) > 20
    for file in policies:
        assert holds(json.loads(load_policy(file).encode()), documents[file]), file


def test_the_other_stored_files_still_open():
    population = Population.load(file := sample("1/population.json"))
    population.save("again.json")
    assert holds(json.loads(Path("again.json").read_text()), json.loads(file.read_text()))
    trace = json.loads(sample("1/trace.json").read_text())
    assert holds(trace_of(*read_trace(Path("1/trace.json")), trace["name"]), trace)
    for trial in (OLD_TRIAL, NEW_TRIAL):
        sweep = open_sweep(sample(trial))
        assert (len(sweep.results), sweep.missing) == (1, [])
    table = load_policy(sample("1/q-table.json"))
    assert table.run(Courses.from_seeds([0]), 400, 1)["frames"].tolist() == [400]
    assert read_grid(sample("1/grid.csv")).rewards.tolist() == [[0, 0, -1.5], [100, -10, 0]]
    assert read_grid(sample("2/grid.txt")).mdp.transitions() == GRIDS["4x3"].mdp.transitions()
    assert read_model(sample("1/model.json")).name(0, 1) == "fast"
    assert solve(read_model(sample("2/model.json"))).v[0] == pytest.approx(15.5)
    brains = [game.load(sample("2/brain.onnx")), *map(game.load, Path("2/sweep/brains").iterdir())]
    assert_array_equal(*game.outcomes(brains, range(3), 1000, 1))


def test_a_stored_sweep_knows_its_own_file():
    sample(NEW_TRIAL)
    Path("2/sweep.toml").write_text("seeds = [7]")
    assert len(open_sweep(Path(NEW_TRIAL)).missing) == 1


@pytest.mark.parametrize(("version", "hz"), [(1, "mixed"), (2, "60,144")])
def test_a_stored_run_s_settings_train_again_on_its_own_screens(dino, data, version, hz):
    stored = data / f"formats-{version}/run"
    again = dino("train", "--config", stored / "settings.toml", "--out", "again", "--json")
    assert again.json()["hz"] == hz
    before, after = (
        msgspec.toml.decode(Path(run, "settings.toml").read_bytes()) for run in (stored, "again")
    )
    assert after == after | before | {"version": 2}


def test_a_version_1_file_keeps_the_defaults_of_its_day(dino):
    Path("old.toml").write_text("version = 1\ngenerations = 1")
    dino("train", "--config", "old.toml", "--out", "run")
    used = msgspec.toml.decode(Path("run/settings.toml").read_bytes())
    sizes = {"population": 200, "frames": 5000, "drills": 40, "hidden": [8, 8], "restart": 80}
    breeding = {"crossover": "none", "elites": 0.05, "sigma": 0.15, "rate": 0.3, "spread": 0.8}
    assert used == used | sizes | breeding | {"averaging": 0, "inputs": "raw", "hz": "mixed"}


@pytest.mark.parametrize("name", DAMAGED)
@with_files
@given(damage=damages)
def test_damaged_bytes_load_or_get_one_line(name, damage):
    file = sample(name)
    file.write_bytes(damaged(file.read_bytes(), damage))
    check_one_line(READERS[name], file)


@pytest.mark.parametrize(
    "name", [each for each in DAMAGED if each.values[0].endswith((".json", ".toml"))]
)
@with_files
@given(mistake=mistakes)
def test_a_wrong_value_anywhere_loads_or_gets_one_line(name, mistake):
    file, codec = sample(name), msgspec.toml if name.endswith(".toml") else msgspec.json
    if codec is msgspec.toml and mistake[1] is None:
        mistake = mistake[0], ""
    file.write_bytes(codec.encode(mistaken(codec.decode(file.read_bytes()), mistake)))
    check_one_line(READERS[name], file)


@with_files
@given(mistake=mistakes)
def test_a_wrong_value_in_a_checkpoint_or_an_onnx_file_loads_or_gets_one_line(mistake):
    file = sample("2/neat-run/checkpoint.npz")
    with np.load(file) as stored:
        arrays = dict(stored)
    record = json.dumps(mistaken(json.loads(arrays["record"].tobytes()), mistake))
    np.savez(file, **arrays | {"record": np.frombuffer(record.encode(), np.uint8)})
    check_one_line(resume, file)

    model = onnx.load(file := sample("2/brain.onnx"))
    metadata = mistaken({p.key: json.loads(p.value) for p in model.metadata_props}, mistake)
    onnx.helper.set_model_props(model, {key: json.dumps(each) for key, each in metadata.items()})
    onnx.save(model, file)
    check_one_line(play, file)


HANDED_IN = ["1/run/best.json", "1/q-table.json", "1/trace.json", "2/graph.json", "2/brain.onnx"]


@with_files
@given(
    handed_in=st.dictionaries(
        st.sampled_from(["a", "A b", "é", "x/best", "y/best", "y/a", "z/deep/er"]),
        st.tuples(st.sampled_from(HANDED_IN), st.none() | damages),
        min_size=1,
        max_size=4,
    )
)
def test_each_file_of_a_class_is_entered_or_left_out_with_a_reason(handed_in):
    shutil.rmtree("class", ignore_errors=True)
    for place, (name, damage) in handed_in.items():
        file, content = Path("class", place + Path(name).suffix), DATA / f"formats-{name}"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(damaged(content.read_bytes(), damage) if damage else content.read_bytes())
    policies, left_out = read_entries([Path("class")])
    assert len(policies) + len(left_out) == len(handed_in)
    assert all(len(reason.splitlines()) == 1 and "class" in reason for reason in left_out)
    entries, problems = Library().read(file for file in Path("class").rglob("*.*"))
    assert len(entries) + len(problems) == len(handed_in)


def test_a_folder_with_too_many_files_is_refused_before_any_is_read(monkeypatch):
    monkeypatch.delattr("game.evaluation.entries.load_policy")
    for number in range(MAX_ENTRANTS + 1):
        Path(f"{number}.json").touch()
    with pytest.raises(InputError, match="more than 1,000 files"):
        read_entries([Path()])


def test_a_history_with_no_number_in_a_cell_is_refused():
    header, first, *_ = (file := sample("1/run/history.csv")).read_text().splitlines()
    file.write_text(f"{header}\n1,nan,{first.split(',', 2)[2]}")
    with pytest.raises(InputError, match="no number"):
        read_history(file)


def test_an_overlong_path_gets_one_line():
    file = sample("1/run/settings.toml")
    file.write_text(file.read_text().replace("start.json", "9" * 5000))
    with pytest.raises(InputError, match="from starts a new run"):
        resume(file)
    for name in ("9" * 5000, "a\0b"):
        check_one_line(load_policy, Path(name))


@pytest.mark.parametrize("name", READERS)
def test_a_huge_file_is_refused(name):
    os.truncate(file := sample(name), 2 << 30)
    with pytest.raises(InputError, match="larger than the limit"):
        READERS[name](file)


@pytest.mark.parametrize("name", [*HANDED_IN[:-1], "1/population.json", OLD_TRIAL])
def test_a_newer_version_says_so(name):
    file = sample(name)
    file.write_text(json.dumps(json.loads(file.read_text()) | {"version": 3}))
    with pytest.raises(InputError, match=r"format version 3.*upgrade dinoevo"):
        READERS[name](file)
