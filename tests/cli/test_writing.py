"""The one rule for files that commands write."""

from pathlib import Path

import pytest

from game.cli.writing import reserved

WRITERS = {
    "plot": "plot run --out old.png",
    "replay": "replay --frames 20 --seconds 0.1 --record old.gif",
    "teach": "teach trace.json.gz --epochs 1 --out old.json",
    "qlearn": "qlearn --steps 1 --out old.json",
    "export": "export --out old.js",
    "grid": "grid 4x3 --plot old.png",
}
writers = pytest.mark.parametrize("words", [line.split() for line in WRITERS.values()], ids=WRITERS)


@pytest.fixture(autouse=True)
def inputs(own_folder, data):
    Path("run").mkdir()
    Path("run/history.csv").write_bytes((data / "formats-1/run/history.csv").read_bytes())
    Path("trace.json.gz").write_bytes((data / "traces/03-mash.json.gz").read_bytes())


@writers
def test_a_file_is_replaced_only_with_force(dino, words):
    (out := Path(words[-1])).write_bytes(b"mine")
    before = set(Path().iterdir())
    refused = dino(*words)
    assert (refused.status, "add --force" in refused.err, out.read_bytes()) == (2, True, b"mine")
    assert dino(*words, "--force").status == 0
    assert (out.stat().st_size > 100, set(Path().iterdir())) == (True, before)


@writers
def test_a_file_that_another_command_is_making_is_refused_even_with_force(dino, words):
    with reserved(Path(words[-1]), force=False):
        result = dino(*words, "--force")
    assert (result.status, "another command is writing" in result.err) == (2, True)
    assert not Path(words[-1]).exists()
