import ctypes
import gc
import gzip
import json
import os
import shutil
import sysconfig
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import settings

import game
from game.cli.app import main
from game.policies.mlp import Brain
from game.world.courses import course_seeds

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["SDL_AUDIODRIVER"] = "dummy"

if os.name == "nt" and hasattr(ctypes.windll.ntdll, "wine_get_version"):
    import _winapi

    vars(_winapi).pop("CopyFile2", None)  # it crashes Wine 8, and shutil does without it

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

gc.set_threshold(100_000)  # numba's objects are many, and every full collection visits them all


@pytest.fixture(scope="session")
def data():
    return Path(__file__).parent / "data"


@pytest.fixture(scope="session")
def unzip():
    return lambda path: json.loads(gzip.decompress(path.read_bytes()))


@pytest.fixture(scope="session")
def reference(data):
    return json.loads((data / "mlp.json").read_text())


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """No test writes into the checkout, or reads the real high score."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("game.ui.high_score.user_data_path", lambda *_, **__: tmp_path / "data")


@pytest.fixture(scope="session")
def champion():
    return Brain.load(None)


@pytest.fixture(scope="session")
def mutants(champion):
    """From nearly perfect to hopeless."""
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(70, 155)) * np.geomspace(0.002, 0.3, 70)[:, None]
    return (champion.weights + noise).astype(np.float32)


@pytest.fixture(scope="session")
def weak_file(champion, mutants, tmp_path_factory):
    """A brain that gets some way and then crashes, on every one of its first courses."""
    frames = game.evaluate(mutants, course_seeds(0, 40), 6000)
    row = np.where(frames.max(axis=1) < 6000, frames.mean(axis=1), 0).argmax()
    path = tmp_path_factory.mktemp("brains") / "weak.json"
    Brain.of(champion.spec, mutants[row]).save(path)
    return path


@pytest.fixture
def dino(capsys):
    """Run the command in this process."""

    def run(*words):
        status = main([str(word) for word in words])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err, json=lambda: json.loads(out))

    return run


@pytest.fixture
def held(monkeypatch):
    """Hold a file open as a spreadsheet does, under Windows' rule that it cannot be replaced."""
    replace = Path.replace

    @contextmanager
    def hold(file):
        def refuse(draft, target):
            if Path(target).resolve() == file.resolve():
                raise PermissionError(13, "Access is denied")
            return replace(draft, target)

        with file.open("rb"), monkeypatch.context() as patch:
            if os.name != "nt":
                patch.setattr(Path, "replace", refuse)
            yield

    return hold


@pytest.fixture
def no_figure(monkeypatch):
    """For a test of a sweep's other files, since the figure takes most of a small sweep's time."""
    monkeypatch.setattr("game.charts.curves.plot_sweeps", lambda file, _: file.touch())


@pytest.fixture(scope="session")
def program():
    """The installed console script."""
    return shutil.which("dino", path=sysconfig.get_path("scripts"))
