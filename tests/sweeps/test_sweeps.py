import _thread
import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from PIL import Image

from game.sweeps.folder import Sweep
from game.sweeps.plan import read_sweep
from game.sweeps.sheets import write_csv
from game.sweeps.statistics import estimate

SMALL = """
seeds = [1, 2, 3]
generations = 4
frames = 1000
drills = 8
[eval]
courses = 50
[vary]
population = [20, 40]
"""
LONGER = SMALL.replace("generations = 4", "generations = 60")


def rows(folder):
    with Path(folder, "results.csv").open() as file:
        return [row | {"seconds": None} for row in csv.DictReader(file)]


def start(program, *words):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([program, "sweep", *words], start_new_session=True, **pipes)


def wait_for(process, words):
    while words not in (process.stdout.readline() or words):
        pass


@pytest.mark.slow
def test_a_trial_is_the_run_that_train_and_eval_make_and_is_not_repeated(dino):
    Path("s.toml").write_text(SMALL)
    result = dino("sweep", "s.toml", "--out", "out", "--json")
    assert (result.json()["trials"], Path(result.json()["results"])) == (6, Path("out/results.csv"))
    first = rows("out")
    assert [(row["population"], row["seed"]) for row in first[:3]] == [
        ("20", "1"),
        ("40", "1"),
        ("20", "2"),
    ]
    same = "--seed", 2, "--generations", 4, "--frames", 1000, "--drills", 8, "--population", 20
    dino("train", *same, "--out", "a")
    assert Path("out", first[2]["brain"]).read_bytes() == Path("a/best.json").read_bytes()
    assert (
        float(first[2]["mean_score"])
        == dino("eval", "a", "--courses", 50, "--json").json()["score"]["mean"]
    )
    scores = [float(row["mean_score"]) for row in first[::2]]
    assert result.json()["summary"][0]["mean_score_mean"] == pytest.approx(sum(scores) / 3)
    with Image.open("out/curves.png") as picture:
        assert picture.width > 1000

    Path("s.toml").write_text(SMALL.replace("3]", "3, 4]"))
    assert (
        "8 trials in out, 2 of them to do"
        in dino("sweep", "s.toml", "--out", "out", "--threads", 1).out
    )
    assert rows("out")[:6] == first
    Path("s.toml").write_text(SMALL.replace("drills = 8", "drills = 9"))
    assert len(Sweep(Path("out"), Path("s.toml")).missing) == 6


def test_a_trial_that_raises_does_not_lose_the_others():
    Path("s.toml").write_text(SMALL)
    sweep = Sweep(Path("out"), Path("s.toml"))

    class Flaky(ThreadPoolExecutor):
        def submit(self, job, trial, trained):
            return super().submit(job, None if trial is sweep.trials[0] else trial, trained)

    with Flaky(1) as executor:
        assert len(list(sweep.run(executor))) == 6
    assert (len(sweep.results), sweep.missing) == (5, sweep.trials[:1])


@pytest.mark.slow
def test_a_killed_process_costs_one_trial_and_nothing_listens(program):
    Path("s.toml").write_text(LONGER)
    with start(program, "s.toml", "--threads", "1") as process:
        wait_for(process, "1/6")
        family = [psutil.Process(process.pid), *psutil.Process(process.pid).children()]
        assert not [socket for one in family for socket in one.net_connections("all")]
        max(family[1:], key=lambda one: one.memory_info().rss).kill()
        out, err = process.communicate(timeout=100)
    assert (process.returncode, err) == (1, "dino: 1 of 6 trials failed; run again to retry them\n")
    assert ("its process was killed" in out, len(rows("sweeps/s"))) == (True, 5)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends signals")
@pytest.mark.parametrize("ending", ["ctrl-c", "kill"])
def test_a_stopped_sweep_keeps_its_trials_and_leaves_no_process(program, ending):
    Path("s.toml").write_text(LONGER.replace("3]", "3, 4, 5, 6, 7, 8]"))
    with start(program, "s.toml") as process:
        wait_for(process, "1/16")
        family = psutil.Process(process.pid).children()
        os.killpg(process.pid, signal.SIGINT) if ending == "ctrl-c" else process.kill()
        _, err = process.communicate(timeout=60)
    if ending == "ctrl-c":
        assert (process.returncode, err, len(rows("sweeps/s")) > 0) == (130, "", True)
    time.sleep(0.3)
    assert not [one for one in family if one.is_running() and one.status() != psutil.STATUS_ZOMBIE]
    assert 0 < len(Sweep(Path("sweeps/s"), Path("s.toml")).missing) < 16


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_local_results(dino, program, tmp_path_factory):
    Path("s.toml").write_text(LONGER.replace("3]", "3, 4, 5, 6]"))
    elsewhere = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:

        def dask(*words):
            command = [Path(program).with_name("dask"), *words, "--host", "127.0.0.1"]
            command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            process = subprocess.Popen([*command, "--scheduler-file", "at.json"], cwd=elsewhere)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        dask("scheduler", "--port", "0")
        workers = [dask("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        address, deadline = None, time.monotonic() + 60
        while not address and time.monotonic() < deadline:
            time.sleep(0.1)
            with suppress(OSError, ValueError):
                address = json.loads((elsewhere / "at.json").read_text())["address"]
        with start(program, "s.toml", "--out", "far", "--scheduler", address) as process:
            wait_for(process, "3/12")
            workers[0].kill()
            _, err = process.communicate(timeout=120)
    assert (process.returncode, err) == (0, "")
    assert [path.name for path in elsewhere.iterdir()] == ["at.json"]
    dino("sweep", "s.toml", "--out", "near")
    assert len(rows("far")) == 12
    assert rows("far") == rows("near")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[vary]\npopulaton = [5]", "did you mean 'population'"),
        ("[vary]\npopulation = 5", "population must be a list"),
        ("[vary]\npopulation = [5, 1]", "population must be a whole number"),
        ("[vary]\npopulation = [5, 5]", "listed twice"),
        ("[vary]\nsigma = [1]\nseeds = [1]", "above any table"),
        ("seed = 1", "seeds = [1, 2, 3]"),
        ("seeds = []", "seeds must be a list"),
        ("[varry]", "did you mean 'vary'"),
        ("[eval]\ncourse = 5", "did you mean 'courses'"),
        ("[eval]\nhz = 'fast'", "hz must be"),
        ("[eval]\nchallenge = ['fog', 'smog']", "[eval]: unknown challenge"),
        ("[eval]\nnoise = [0, 2]", "[eval]: noise must be"),
        ("[eval]\nnoise = []", "number of games"),
        ("[eval]\nchallenge = ['fog', 'Fog']", "listed twice"),
        ("[eval]\nhz = 360\nchallenge = 'human'", "allows at most"),
        ("fitness = 'python'", "Python object"),
        (f"from = '{'x' * 5000}'", "x" * 100),
        ("version = 3", "upgrade dinoevo"),
        (f"seeds = {list(range(200))}\n[vary]\nframes = {list(range(1, 200))}", "from 1 to 10,000"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_file_is_refused_before_any_work(dino, text, cause):
    Path("s.toml").write_text(text)
    result = dino("sweep", "s.toml")
    assert (result.status, len(result.err.splitlines()), cause in result.err) == (2, 1, True), (
        result.err
    )
    assert not Path("sweeps").exists()


@pytest.fixture
def stored(data, monkeypatch):
    """A finished sweep of one trial, in `out`. Further trials run in this process."""
    monkeypatch.setattr("game.sweeps.workers.local_workers", ThreadPoolExecutor)
    shutil.copytree(data / "formats-1/sweep", "out")
    shutil.copy(data / "formats-1/sweep.toml", "s.toml")
    return "sweep", "s.toml", "--out", "out"


def test_a_folder_of_other_things_is_left_alone(dino, stored, no_figure):
    Path("mine/trials").mkdir(parents=True)
    Path("mine/results.csv").write_text("mine")
    for _ in range(2):
        assert "holds no sweep" in dino("sweep", "s.toml", "--out", "mine").err
    assert sorted(path.name for path in Path("mine").iterdir()) == ["results.csv", "trials"]
    assert Path("mine/results.csv").read_text() == "mine"
    assert dino("sweep", "s.toml", "--out", "mine", "--force").status == 0


def test_only_the_file_that_made_a_table_may_drop_its_rows(dino, stored, no_figure):
    assert "0 of them to do" in dino(*stored).out
    first, edited = rows("out"), Path("s.toml").read_text().replace("[1]", "[2]")
    Path("other").mkdir()
    Path("other/s.toml").write_text(edited)
    other = "sweep", "other/s.toml", "--out", "out"
    assert ("results of another sweep" in dino(*other).err, rows("out")) == (True, first)

    Path("s.toml").write_text(edited)
    assert (dino(*stored).status, rows("out")[0]["seed"]) == (0, "2")
    Path("s.toml").rename("renamed.toml")
    assert "0 of them to do" in dino("sweep", "renamed.toml", "--out", "out").out

    Path("other/s.toml").write_text(edited.replace("[2]", "[1]"))
    assert (dino(*other).status, dino(*other, "--force").status, rows("out")) == (2, 0, first)


def test_a_deleted_brain_is_trained_again(dino, stored, no_figure):
    next(Path("out/brains").iterdir()).unlink()
    assert "1 of them to do" in dino(*stored).out
    assert Path("out", rows("out")[0]["brain"]).exists()


@pytest.mark.parametrize("name", ["results.csv", "summary.csv", "curves.csv", "curves.png"])
def test_an_output_that_is_held_open_catches_up_later(dino, stored, held, name, request):
    if name.endswith(".csv"):
        request.getfixturevalue("no_figure")
    (file := Path("out", name)).write_bytes(b"old")
    with held(file):
        result = dino(*stored, "--json")
    assert (result.status, f"has {name} open" in result.err) == (0, True)
    assert "survival" in Path(result.json()["results"]).read_text()
    (stand_in,) = Path("out").glob("*.latest-*")
    latest = stand_in.read_bytes()
    dino(*stored)
    assert (file.read_bytes(), stand_in.exists()) == (latest, False)


def test_ctrl_c_is_answered_while_a_trial_runs(request):
    """`interrupt_main` wakes no waiting thread, just as Ctrl-C does not on Windows."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job has none
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    Path("s.toml").write_text("seeds = [1]")
    sweep, future = Sweep(Path("out"), Path("s.toml")), Future()
    giving_up = threading.Timer(10, future.set_exception, [TimeoutError()])
    giving_up.start()

    def submit(*_):
        threading.Timer(0.1, _thread.interrupt_main).start()
        return future

    with pytest.raises(KeyboardInterrupt):
        next(sweep.run(SimpleNamespace(submit=submit)))
    giving_up.cancel()
    assert not future.done()


def test_a_band_may_pass_the_best_score_seen():
    assert estimate([70, 481, 607], "mean_score").high == pytest.approx(1084, abs=0.5)


def test_the_example_sweeps_are_valid():
    files = sorted((Path(__file__).parents[2] / "examples/sweeps").iterdir())
    labels = [read_sweep(file).trials[1].label for file in files]
    assert labels == ["0.02", "no distance", "hall-of-fame"]


def test_intervals_are_student_s():
    assert estimate([1, 2, 3, 4, 5], "mean_score") == pytest.approx((3, 1.0368, 4.9632), abs=1e-4)
    assert estimate([0.5, 1], "survival")[1:3] == (0, 1)
    assert estimate([-1, -3], "mean_fitness").low == pytest.approx(-14.706, abs=1e-3)


def test_text_in_a_csv_is_no_formula():
    write_csv(Path("a.csv"), [{"from": "=1+1", "x": -1}])
    assert Path("a.csv").read_text() == "from,x\n'=1+1,-1\n"


def test_plot(dino):
    for name in ("a", "_$b$ 日本"):
        dino("train", "--generations", 3, "--population", 20, "--out", name)
    result = dino("plot", "a", "_$b$ 日本", "--out", "p.SVG")
    assert (result.status, result.err) == (0, "")
    assert "_$b$" in Path("p.SVG").read_text("utf-8")
    assert "not a run folder" in dino("plot", "a/generations", "--out", "q.png").err


def test_a_single_value_wins_over_a_varied_challenge():
    Path("s.toml").write_text("noise = 0.01\n[vary]\nchallenge = ['human']")
    assert read_sweep(Path("s.toml")).trials[0].settings.rules.changes()["noise"] == 0.01


def test_the_order_of_a_file_s_lines_does_not_make_a_new_trial():
    Path("a.toml").write_text("frames = 10\ndrills = 2")
    Path("b.toml").write_text("drills = 2\nframes = 10")
    assert read_sweep(Path("a.toml")).trials[0].key == read_sweep(Path("b.toml")).trials[0].key
