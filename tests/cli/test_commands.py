import csv
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from PIL import Image

import brain
import game
from game.policies.mlp import Brain


@pytest.mark.slow
def test_train_reports_the_score_of_the_saved_file(dino):
    out = "a [bold]run é"
    result = dino("train", "--seed", 1, "--generations", 8, "--out", out, "--json")
    summary = result.json()
    assert (summary["generations"], summary["mastered"]) == (8, False)
    assert f"dino eval '{out}'" in result.err or os.name == "nt"
    with Path(out, "history.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [int(row["generation"]) for row in rows] == list(range(1, 9))
    assert int(rows[-1]["agent_steps"]) == summary["agent_steps"]
    weights = brain.Network.load(summary["best"]).get_weights()
    assert (weights == weights.astype(np.float32)).all()

    claimed = summary["validation"]
    again = dino(
        "eval",
        out,
        "--hz",
        claimed["hz"],
        "--seed",
        claimed["seed"],
        "--courses",
        claimed["courses"],
        "--json",
    ).json()
    assert (again["survived"], again["score"]["mean"]) == (
        claimed["survived"],
        claimed["mean_score"],
    )


@pytest.mark.slow
def test_train_gives_up_plainly(dino):
    result = dino(
        "train", "--seed", 1, "--population", 2, "--sigma", 0, "--drills", 0, "--restart", 0
    )
    assert result.status == 0
    for words in ("(no better brain for 50 generations)", "Gave up", "Try another --seed"):
        assert words in result.out


@pytest.mark.parametrize("clock", [(), ("--hz", 144)])
def test_eval_agrees_with_its_own_traces(dino, weak_file, unzip, clock):
    result = dino(
        "eval", weak_file, "--courses", 6, "--frames", 6000, "--traces", "t", "--json", *clock
    )
    report, traces = result.json(), [unzip(path) for path in sorted(Path("t").iterdir())]
    crashes = sum(trace["crashed"] for trace in traces)
    assert 6 - report["survived"] == crashes == sum(row["count"] for row in report["deaths"]) > 0
    assert report["score"]["max"] == max(trace["score"][-1] for trace in traces)
    assert "Killed by" in result.err
    for trace in traces:
        assert ("dt" in trace) == bool(clock)
        again = game.simulate(
            trace["actions"], None, trace["draws"], trace.get("dt"), trace["dino_x"]
        )
        assert again | {"name": trace["name"]} == trace
    assert "already holds traces" in dino("eval", "--traces", "t").err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("trian", 'Did you mean "train"'),
        ("train --populaton 5", "--population"),
        ("train --population 1", "population must be"),
        ("train --population 1000000000000", "population must be"),
        ("train --seed 1.5", "whole number"),
        ("train --hidden 8,x", "whole number"),
        ("train --hidden 9999", "from 1 to 256"),
        ("train --sigma nan", "sigma"),
        ("train --activation rellu", "did you mean 'relu'"),
        ("train --threads 0", "--threads"),
        ("train --out foreign.json", "foreign.json"),
        ("--speed fast", "--speed"),
        ("eval missing.json", "missing.json: No such file"),
        ("eval .", "no best.json"),
        ("eval cut.json", "cut.json is damaged"),
        ("eval foreign.json", "not a brain file"),
        ("eval binary.json", "not UTF-8"),
        ("eval xor.json", "2 inputs and 1 outputs"),
        ("eval --hz 0", "hz must be"),
        ("eval --hz 360 --challenge human", "at most 270 Hz"),
        ("eval --challenge humane", "did you mean 'human'"),
        ("train --sensors distance,sped", "did you mean 'speed'"),
        ("train --top-speed 99", "top_speed must be"),
        ("train --jitter 5", "jitter must not exceed delay"),
        ("eval --courses 0", "--courses"),
        ("replay cut.json", "cut.json is damaged"),
        ("replay . --generations 3", "no generation 3"),
        ("replay --record clip.avi", ".mp4 or .gif"),
        ("play missing.json", "missing.json"),
        ("teach", "no traces"),
        ("teach foreign.json", "not a trace"),
        ("export --out xor.json", "stays as it is"),
        ("export --format exe", "--format"),
        ("chrome --browser nowhere", "--browser nowhere"),
        ("info foreign.json", "not a brain file"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(dino, words, cause):
    brain.Network([2, 2, 1]).save("xor.json")
    Path("cut.json").write_bytes(Path("xor.json").read_bytes()[:150])
    Path("foreign.json").write_text('{"name": "something else"}')
    Path("binary.json").write_bytes(b"\x80\x04\x95")
    result = dino(*words.split())
    assert (result.status, result.out, len(result.err.splitlines())) == (2, "", 1)
    assert cause in result.err
    assert not Path("runs").exists()


def test_info_keeps_a_file_s_text_as_text(dino, champion):
    Brain.of(champion.spec, champion.weights, {"method": "[red]x\x1b[2J"}).save(Path("b.json"))
    assert r"[red]x\x1b[2J" in dino("info", "b.json").out
    assert dino("info", "--json").json()["metadata"]["origin"] == champion.origin


def test_export_to_onnx(dino, champion):
    assert dino("export", "--format", "onnx", "--out", "m.onnx").status == 0
    x = np.random.default_rng(0).random((20, 6), np.float32)
    (outputs,) = onnxruntime.InferenceSession("m.onnx").run(None, {"input": x})
    assert outputs == pytest.approx(champion.network.predict(x), abs=1e-4)


def test_a_taught_brain_plays_and_evolves_further(dino):
    dino("eval", "--courses", 3, "--frames", 10_000, "--traces", "t")
    lesson = dino("teach", "t", "--derive", "gap = next_distance - distance", "--json").json()
    assert "gap = next_distance - distance" in Path("taught.json").read_text()
    assert lesson["agreement"] > 0.95
    assert lesson["evaluation"]["survival"] > 0.9
    assert dino("train", "--from", "taught.json", "--generations", 1).status == 0
    assert "already exists" in dino("teach", "t").err


def test_clips_of_generations_and_of_a_trace(dino, data):
    dino("train", "--seed", 1, "--generations", 3, "--out", "a")
    trace = data / "traces/06-idle.json.gz"
    assert (
        dino("replay", "a", "--generations", "1,3", "--record", "a.gif", "--seconds", 0.3).status
        == 0
    )
    assert dino("replay", trace, "--record", "b.gif", "--start", 265).status == 0
    with Image.open("a.gif") as race, Image.open("b.gif") as crash:
        assert (race.n_frames, crash.n_frames) == (9, 6)


def test_help_loads_neither_numba_nor_pygame():
    code = "import sys, game.cli.app; game.cli.app.main(['train', '--help']); print(*sys.modules)"
    words = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "--population" in words
    assert not {"numba", "pygame"} & set(words)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.slow
def test_with_no_display_it_trains_anyway_in_a_folder_with_its_own_game(program):
    Path("game.py").write_text("raise SystemExit('the wrong game')")
    Path("assets").mkdir()
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "XDG_RUNTIME_DIR")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    result = subprocess.run(
        [program, "--generations", "1"], env=environment, capture_output=True, text=True
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.startswith("There is no display")
    assert len(list(Path("runs").glob("*/best.json"))) == 1
