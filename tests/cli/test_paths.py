"""Paths as shells and file systems really hand them over."""

import os
import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from game.cli.contestants import brains_in
from game.cli.paths import expanded

CLIP = "--frames", 20, "--seconds", 0.1, "--record"


@pytest.fixture
def folder(data):
    """What a class hands in."""
    folder = Path("class [1]")
    shutil.copytree(data / "formats-1/run", folder / "cy")
    for name in ("bo.JSON", "al.json"):
        shutil.copy(folder / "cy/best.json", folder / name)
    for name in ("._al.json", "notes.txt"):
        (folder / name).write_bytes(b"\0\5\x16")
    return folder


@pytest.mark.parametrize(
    ("argument", "names"),
    [
        ("class [1]", ["al.json", "bo.JSON", "cy"]),
        ("class [1]/*l.json", ["al.json"]),
        ("class [1]/c?", ["cy"]),
        ("~/cl*/cy", ["cy"]),
    ],
)
def test_what_an_argument_stands_for(folder, monkeypatch, argument, names):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(Path.cwd()))
    assert [path.name for path in expanded([Path(argument)], brains_in)] == names


@pytest.mark.parametrize("command", ["play", "replay", "teach", "plot"])
def test_a_wildcard_that_matches_nothing_is_named(dino, command):
    assert dino(command, "*.json").err == "dino: nothing matches *.json\n"


def test_a_folder_gives_what_its_members_give(dino, folder):
    dino("replay", folder, *CLIP, "a.gif")
    dino("replay", folder / "a*", folder / "bo.JSON", folder / "cy", *CLIP, "b.gif")
    assert Path("a.gif").read_bytes() == Path("b.gif").read_bytes()
    dino("plot", folder, "--out", "a.png")
    dino("plot", folder / "cy", "--out", "b.png")
    assert Path("a.png").read_bytes() == Path("b.png").read_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf_8_is_written_out(dino, data):
    name = os.fsdecode(b"caf\xe9\x1b")
    shutil.copytree(data / "formats-1/run", name)
    for words in (
        ("plot", name, "--out", "p.svg"),
        ("plot", name, "--out", f"{name}.png"),
        ("replay", name, *CLIP, f"{name}.gif"),
        ("export", name),
        ("info", name, "--json"),
        ("train", "--resume", name, "--generations", 5, "--json"),
    ):
        result = dino(*words)
        assert (result.status, "\x1b" in result.out + result.err) == (0, False)
    assert r"caf\udce9\x1b" in Path("p.svg").read_text()
    ElementTree.parse("p.svg")


def test_an_error_cannot_steer_the_terminal(dino):
    assert dino("plot", "--out", "\x1b[2J\x9b").err.startswith(r"dino: \x1b[2J\x9b must end in")
