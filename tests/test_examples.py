import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"
EXPECTED = {
    "xor.py": "outputs: [0, 1, 1, 0]",
    "flappy.py": "passed 50 pipes",
    "custom_crossover.py": "survived 5000 frames",
}


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.name)
def test_example(path, capsys):
    runpy.run_path(str(path))
    assert EXPECTED[path.name] in capsys.readouterr().out
