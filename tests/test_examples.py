import re
import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"
EXPECTED = {
    "xor.py": r"outputs: \[0, 1, 1, 0\]",
    "neat_xor.py": r"outputs: \[0, 1, 1, 0\]",
    "cma_es.py": r"CMA-ES survives (100|[6-9]\d)% of unseen",
    "flappy.py": "passed 50 pipes",
    "custom_crossover.py": "survived 5000 frames",
}


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.name)
def test_example(path, capsys):
    runpy.run_path(str(path))
    assert re.search(EXPECTED[path.name], capsys.readouterr().out)
