"""Hostile surroundings, met by the installed program."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import brain
import game
from game.policies.mlp import Brain

SMALL = ("--seed", "5", "--population", "40", "--drills", "8", "--frames", "1500")
posix_only = pytest.mark.skipif(os.name != "posix", reason="uses POSIX limits and permissions")


def run(*words, env=None, **options):
    environment = os.environ | (env or {})
    return subprocess.run(words, capture_output=True, text=True, env=environment, **options)


def without_privileges():
    """Root may write anywhere, unless it gives that up."""
    return ("setpriv", "--bounding-set=-dac_override,-fowner") if os.geteuid() == 0 else ()


def files_of_at_most(size):
    import resource

    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@posix_only
@pytest.mark.slow
def test_a_full_disk_is_named_and_the_run_goes_on_afterwards(dino, program):
    dino("train", *SMALL, "--generations", 12, "--out", "whole")
    dino("train", *SMALL, "--generations", 3, "--out", "a")
    full = run(
        program,
        "train",
        "--resume",
        "a",
        "--generations",
        "12",
        preexec_fn=files_of_at_most(10_000),
    )
    assert (full.returncode, full.stderr) == (1, "dino: a/checkpoint.npz: File too large\n")
    assert Brain.load(Path("a")).origin["generation"] <= 3
    assert not list(Path("a").glob("*.tmp"))
    dino("train", "--resume", "a")
    assert Path("a/history.csv").read_text() == Path("whole/history.csv").read_text()


@posix_only
@pytest.mark.slow
def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    code = "import brain; print(brain.Network([1, 1]).set_weights([2, 1]).predict([3]))"
    result = run(
        sys.executable,
        "-c",
        code,
        env={"NUMBA_CACHE_DIR": str(tmp_path)},
        preexec_fn=files_of_at_most(1000),
    )
    assert (result.stdout, result.stderr) == ("[7.]\n", "")


@posix_only
@pytest.mark.slow
def test_an_unwritable_folder_is_named(dino, program):
    dino("train", *SMALL, "--generations", 2, "--out", "a")
    before = Path("a/best.json").read_bytes()
    Path("a").chmod(0o555)
    for words in (
        ("train", "--resume", "a"),
        ("train", "--out", "a/b"),
        ("export", "--out", "a/x.js"),
    ):
        result = run(*without_privileges(), program, *words)
        assert (result.returncode, result.stderr.count("\n")) == (2, 1)
        assert result.stderr.startswith("dino: a/")
        assert "Permission denied" in result.stderr
    assert Path("a/best.json").read_bytes() == before


@posix_only
@pytest.mark.slow
def test_a_read_only_install_and_home_with_no_fonts_or_sound(tmp_path):
    site, home = tmp_path / "site", tmp_path / "home"
    for package in (brain, game):
        shutil.copytree(
            package.__path__[0],
            site / package.__name__,
            ignore=shutil.ignore_patterns("__pycache__"),
        )
    home.mkdir()
    for folder in (home, site, *(path for path in site.rglob("*") if path.is_dir())):
        folder.chmod(0o555)
    places = (
        "HOME",
        "XDG_CACHE_HOME",
        "XDG_CONFIG_HOME",
        "XDG_DATA_HOME",
        "FONTCONFIG_PATH",
        "NUMBA_CACHE_DIR",
    )
    environment = dict.fromkeys(places, str(home)) | {
        "PYTHONPATH": str(site),
        "SDL_AUDIODRIVER": "none",
    }
    code = """if True:
        import game.cli.app, game.ui.scenes.play, game.ui.shell, game.world.rules
        assert "site" in game.__file__
        for words in ("--generations 2 --speed max --exit-when-done --out a", "plot a"):
            assert game.cli.app.main(words.split()) == 0
        play = game.ui.scenes.play.Play(game.ui.shell.Shell(), {}, game.world.rules.CHROME)
        play.started = True
        play.update(60)
        play.close()
        print("scored", play.high_score > 0)
    """
    result = run(*without_privileges(), sys.executable, "-c", code, env=environment)
    assert (result.returncode, result.stdout.splitlines()[-1:]) == (0, ["scored True"]), (
        result.stderr
    )
    assert not list(home.iterdir()) + list(site.rglob("__pycache__"))


@pytest.mark.slow
def test_a_closed_pipe_stops_a_run_quietly_and_loses_nothing(dino, program):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [program, "train", *SMALL, "--generations", "100000", "--out", "a"], **pipes
    ) as process:
        for _ in range(3):
            process.stdout.readline()
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (141, "")
    generations = len(list(Path("a/generations").iterdir()))
    assert len(Path("a/history.csv").read_text().splitlines()) - 1 == generations >= 2


@pytest.mark.parametrize(
    "words", ["grid 10x5", "mdp", "train --generations 2 --out é[1]", "--help"]
)
@pytest.mark.slow
def test_a_narrow_ascii_terminal_with_no_colour(program, words):
    terminal = {"FORCE_COLOR": "1", "NO_COLOR": "1", "COLUMNS": "20", "PYTHONIOENCODING": "ascii"}
    result = run(program, *words.split(), env=terminal)
    assert (result.returncode, result.stderr, len(result.stdout) > 100) == (0, "", True)
    assert not any(f"{lead}3{colour}m" in result.stdout for lead in "[;" for colour in range(8))


@pytest.mark.slow
def test_runs_started_together_never_mix(program):
    def start(*words):
        return subprocess.Popen([program, "train", *SMALL[2:], "--generations", "3", *words])

    runs = [start("--seed", seed, *out) for out in ((), ("--out", "one")) for seed in "12"]
    statuses = [process.wait(100) for process in runs]
    assert (statuses[:2], sorted(statuses[2:])) == ([0, 0], [0, 2])
    assert {Brain.load(folder).origin["seed"] for folder in Path("runs").iterdir()} == {1, 2}
    seeds = {Brain.load(file).origin["seed"] for file in Path("one").rglob("*.json")}
    assert seeds == {statuses[2:].index(0) + 1}


@pytest.mark.parametrize("words", ["--help", "config"])
@pytest.mark.slow
def test_a_pipe_that_nobody_ever_reads(program, words):
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run([program, words], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.slow
def test_of_two_commands_with_one_output_only_one_succeeds(program):
    words = program, "qlearn", "--steps", "5000000", "--out", "q.json", "--seed"
    statuses = [process.wait(100) for process in [subprocess.Popen([*words, s]) for s in "01"]]
    assert sorted(statuses) == [0, 2]
    assert json.loads(Path("q.json").read_text())["origin"]["seed"] == statuses.index(0)


@pytest.mark.slow
def test_plain_pygame_gets_one_line(program):
    Path("pygame.py").touch()
    result = run(program, "play", env={"PYTHONPATH": str(Path.cwd())})
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "pip install pygame-ce" in result.stderr
