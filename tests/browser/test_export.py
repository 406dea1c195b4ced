from pathlib import Path

import pytest


@pytest.mark.parametrize("name", ["dino.js", "dino.onnx"])
def test_a_file_is_replaced_only_with_force(dino, name):
    Path(name).write_bytes(b"mine")
    result = dino("export", "--out", name)
    assert (result.status, Path(name).read_bytes()) == (2, b"mine")
    assert "--force" in result.err
    assert dino("export", "--out", name, "--force").status == 0
    assert Path(name).stat().st_size > 500


def test_force_does_not_replace_a_file_of_another_kind(dino):
    Path("best.json").write_text("mine")
    assert "stays as it is" in dino("export", "--out", "best.json", "--force").err
    assert Path("best.json").read_text() == "mine"
