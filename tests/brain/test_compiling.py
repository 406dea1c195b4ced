import os
import subprocess
import sys
from pathlib import Path

import pytest

INNER = "from brain.compiling import inlined\n@inlined\ndef number():\n    return {}\n"
PROGRAM = (
    "import sys, numbers_package.outer as outer; "
    "print(outer.twice(), outer.twice.stats.cache_hits, 'numba.np.arraymath' in sys.modules)"
)


def run():
    environment = os.environ | {"NUMBA_CACHE_DIR": "cache", "PYTHONDONTWRITEBYTECODE": "1"}
    out = subprocess.check_output([sys.executable, "-c", PROGRAM], env=environment, text=True)
    was_cached, loaded_the_compiler = "(): 1" in out, out.split()[-1] == "True"
    assert was_cached != loaded_the_compiler
    return int(out.split()[0]), was_cached


@pytest.mark.slow
def test_the_cache_survives_damage_and_notices_edits_to_an_imported_file():
    package = Path("numbers_package")
    package.mkdir()
    (package / "inner.py").write_text(INNER.format(1))
    (package / "outer.py").write_text(
        "from brain.compiling import compiled\nfrom numbers_package.inner import number\n"
        "@compiled\ndef twice():\n    return 2 * number()\n"
    )
    assert (run(), run()) == ((2, False), (2, True))
    for ending in ("nbi", "nbc"):
        (file,) = Path("cache").rglob(f"*.{ending}")
        file.write_bytes(b"")
        assert (run(), run()) == ((2, False), (2, True))
    (package / "inner.py").write_text(INNER.format(4))
    assert run() == (8, False)
