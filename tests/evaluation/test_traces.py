import gzip
import json
import math
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import game
from brain import InputError
from game.evaluation.traces import is_trace, read_trace, trace_of, write_trace

RECORDINGS = sorted((Path(__file__).parents[1] / "data").glob("traces*/*.json.gz"))


def test_all_recordings_are_here():
    assert len(RECORDINGS) == 44


@pytest.mark.parametrize("path", RECORDINGS, ids=lambda path: path.name)
def test_every_field_of_every_frame_matches_chrome(path, unzip):
    real = unzip(path)
    ours = game.simulate(
        real["actions"], draws=real["draws"], frame_times=real.get("dt"), dino_x=real["dino_x"]
    )
    del real["name"], real["chromium"], ours["name"]
    assert ours == real


def written_rules(actions, times, speed=6 + 0.001):
    """The keys and the flight, branch by branch: an independent check on the selects."""
    y, v, unit, held = 93, 0, 1000 / 60, 0
    airborne = ducking = dropping = cleared = False
    for action, dt in zip(actions, times, strict=True):
        if action != held and held == 1 and cleared and v < -5:
            v = -5
        if action != held and held == 2:
            dropping = False
            if ducking:
                ducking, unit = False, 1000 / 12
        if action != held or not airborne:
            if action == 1 and not airborne and not ducking:
                v, unit, airborne, cleared, dropping = (
                    -10 - speed / 10,
                    1000 / 60,
                    True,
                    False,
                    False,
                )
            elif action == 2 and airborne:
                dropping, v = True, 1
            elif action == 2:
                ducking = True
        held = action
        if airborne:
            y += math.floor((3 * v if dropping else v) * (dt / unit) + 0.5)
            v += 0.6 * (dt / unit)
            cleared = cleared or y < 63 or dropping
            if (y < 30 or dropping) and cleared and v < -5:
                v = -5
            if y > 93:
                y, v, airborne, ducking, dropping = 93, 0, False, dropping, False
        speed += 0.001
        if dropping and y == 93:
            dropping, ducking, unit = False, not ducking, 1000 / 12 if ducking else 125
        yield y, v, airborne, ducking


@given(st.integers(0, 2**32), st.sampled_from([0.3, 4, 7, 16.7, 40, 150]))
def test_mashed_keys_on_wild_clocks_follow_the_written_rules(seed, typical_ms):
    rng = np.random.default_rng(seed)
    actions = rng.integers(3, size=150).repeat(rng.geometric(0.3, 150))
    times = rng.uniform(0, 2 * typical_ms, len(actions)).round(1)
    trace = game.simulate(actions, seed=seed, frame_times=times)
    ours = list(zip(*(trace[field] for field in ("y", "v", "airborne", "ducking")), strict=True))
    assert ours == list(written_rules(actions, times))[: trace["frames"]]


def test_a_seeded_run_replays_from_its_own_draws():
    first = game.simulate([0] * 400, seed=7)
    assert first["crashed"]
    assert first == game.simulate(first["actions"], draws=first["draws"])
    assert first["draws"] != game.simulate([0] * 400, seed=8)["draws"]


def test_no_actions_give_an_empty_trace():
    trace = game.simulate("", seed=1)
    assert (trace["frames"], trace["crashed"], trace["obstacles"]) == (0, False, [])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"actions": "013"}, "actions must be"),
        ({"actions": [0, 1.5]}, "actions must be"),
        ({"actions": "0" * 200, "draws": [0.5]}, "more than the 1 draws"),
        ({"actions": "0", "draws": [1.0]}, r"\[0, 1\)"),
        ({"actions": "0", "draws": [0.5], "seed": 1}, "not both"),
        ({"actions": "00", "frame_times": [16]}, "frame time"),
        ({"actions": "0", "frame_times": [math.nan]}, "finite"),
        ({"actions": "0", "seed": -1}, "seed"),
        ({"actions": "0", "dino_x": 2.5}, "dino_x"),
    ],
)
def test_bad_arguments_name_the_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        game.simulate(**arguments)


def test_a_trace_file_reads_back_zipped_or_not(tmp_path, data, unzip):
    real = unzip(data / "traces-uneven/03-120hz-x0.json.gz")
    write_trace(tmp_path / "a.json.gz", real)
    (tmp_path / "b.json").write_text(json.dumps(real, indent=1), "utf-8-sig", newline="\r\n")
    for name in ("a.json.gz", "b.json"):
        assert trace_of(*read_trace(tmp_path / name))["obstacles"] == real["obstacles"]


@pytest.mark.parametrize(
    "content",
    [
        b"not gzip",
        gzip.compress(b'{"actions": "000", "draws": []}')[:-9],
        gzip.compress(b"[1, 2]"),
        gzip.compress(b'{"actions": "", "draws": []}'),
        gzip.compress(b'{"actions": "%s", "draws": []}' % (b"0" * 200)),
    ],
)
def test_a_damaged_trace_is_named(tmp_path, content):
    (tmp_path / "bad.json.gz").write_bytes(content)
    with pytest.raises(InputError, match=r"bad\.json\.gz is damaged"):
        read_trace(tmp_path / "bad.json.gz")


@pytest.mark.parametrize("field", ["draws", "dt", "actions", "version"])
def test_a_huge_list_is_refused_before_it_is_built(tmp_path, monkeypatch, field):
    text = json.dumps({"actions": "0", "draws": [], field: "@"})
    (file := tmp_path / "a.json").write_text(text.replace('"@"', f"[{'0.0,' * 2_000_000}0]"))
    monkeypatch.setattr("game.evaluation.traces.MAX_TRACE_BYTES", file.stat().st_size)
    tracemalloc.start()
    is_trace(file)
    with pytest.raises(InputError, match=field):
        read_trace(file)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2.5 * file.stat().st_size
