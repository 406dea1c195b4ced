import re
import runpy
from pathlib import Path

import pytest

import game

EXAMPLES = Path(__file__).parents[1] / "examples"
SCRIPTS = sorted(path.name for path in EXAMPLES.glob("*.py"))
QUICK = {
    "xor.py": r"outputs: \[0, 1, 1, 0\]",
    "neat_xor.py": r"outputs: \[0, 1, 1, 0\]",
    "flappy.py": "passed 50 pipes",
}
SLOW = {
    "custom_crossover.py": "survived 5000 frames",
    "cma_es.py": r"CMA-ES survives (100|[4-9]\d)% of unseen",
    "neat_python.py": r"neat-python survives (100|[5-9]\d)% of unseen",
    "pyribs_map.py": r"\d{3} ways to play, of which \d{2,} survive",
    "reward_gone_wrong.py": r"(?s)lasts \d{4} .* 0\.\d jumps.* [1-9]\d*\.\d jumps.* 0\.0 jumps",
}
NEEDS_PYTORCH = {"ppo.py"}


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.slow] * (name in SLOW))
        for name in SCRIPTS
        if name not in NEEDS_PYTORCH
    ],
)
def test_example(name, capsys):
    runpy.run_path(str(EXAMPLES / name))
    assert re.search((QUICK | SLOW)[name], capsys.readouterr().out)


@pytest.mark.parametrize("name", SCRIPTS)
def test_an_example_is_short_and_imports_nothing_private(name):
    text = (EXAMPLES / name).read_text("utf-8")
    assert len(text.splitlines()) < 50
    assert not re.search(r"(from|import) game\.", text)


@pytest.mark.slow
def test_the_tour_goes_from_training_to_an_inline_clip(monkeypatch, tmp_path):
    import nbclient
    import nbformat

    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))  # so no kernel of the user's is found
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbclient.execute(nbformat.read(EXAMPLES / "tour.ipynb", 4), cwd=str(tmp_path))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    text = "".join(output.get("text", "") for output in outputs)
    shown = [output.get("data", {}) for output in outputs]
    assert "Generation 25: the champion" in text
    assert re.search(r"It ducks [4-9]\d% of the time", text)
    assert sum("image/png" in data for data in shown) == 1
    assert sum("data:image/gif" in data.get("text/html", "") for data in shown) == 2
    assert game.report(game.load("my-dino.json"), 50, 5000)["survival"] > 0.5
