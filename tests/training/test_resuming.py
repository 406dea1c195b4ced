"""Whatever happens to a run's folder, its champion and its history are not lost."""

import shutil
from contextlib import suppress
from itertools import product
from pathlib import Path

import pytest

from brain import InputError
from game.training.history import courses_per_crash, read_history
from game.training.run import Run

TINY = {"seed": 5, "population": 6, "drills": 2, "frames": 300, "hz": "mixed"}
PARTS = ("settings.toml", "checkpoint.npz", "best.json", "history.csv", "generations")


def finish(run):
    while not run.trainer.done:
        run.step()
    run.close()
    return run


def start(name, generations=4):
    return finish(Run.start(TINY | {"generations": generations}, Path(name), 1))


def resume(name, **values):
    return finish(Run.resume(Path(name), values, 1))


def files(name):
    paths = Path(name).rglob("[!.]*.*")
    return {path.relative_to(name).as_posix(): path.read_bytes() for path in paths}


def results(name):
    return {file: data for file, data in files(name).items() if file != "checkpoint.npz"}


def edit(name, old, new):
    file = Path(name, "settings.toml")
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


@pytest.fixture(params=[1, 2], ids="version {}".format)
def stored(request, data):
    shutil.copytree(data / f"formats-{request.param}/run", "a")


@pytest.mark.parametrize(
    ("old", "new", "name"), [("leaky_relu", "tanh", "activation"), ("seed = 1", "seed = 2", "seed")]
)
def test_editing_a_fixed_setting_is_refused(stored, old, new, name):
    edit("a", old, new)
    before = files("a")
    with pytest.raises(InputError, match=f"{name} cannot change"):
        resume("a")
    assert files("a") == before


def test_with_no_brain_to_tell_a_version_1_champion_must_play_as_it_did(data):
    shutil.copytree(data / "formats-1/run", "a", ignore=shutil.ignore_patterns("best*", "0*"))
    edit("a", "seed = 1", "seed = 1\nstart_speed = 50\ntop_speed = 50")
    with pytest.raises(InputError, match="bred with"):
        resume("a")


def test_an_edit_is_a_flag_and_an_empty_file_is_no_flag():
    for name in ("edited", "flagged", "emptied"):
        start(name)
    edit("edited", "sigma = 0.12", "sigma = 0.5")
    edit("edited", "generations = 4", "generations = 6")
    Path("emptied/settings.toml").write_text("")
    resume("edited")
    for name in ("flagged", "emptied"):
        resume(name, sigma=0.5, generations=6)
    assert results("edited") == results("flagged") == results("emptied")


@pytest.mark.parametrize(
    "fates",
    [("kept", "deleted"), pytest.param(("kept", "deleted", "empty"), marks=pytest.mark.slow)],
)
def test_no_state_of_a_folder_costs_its_champion_or_history(stored, fates):
    whole = files("a")
    champion = Run.resume(Path(shutil.copytree("a", "b")), {}, 1).trainer.progress.champion
    for index, chosen in enumerate(product(fates, repeat=len(PARTS))):
        folder = Path(shutil.copytree("a", str(index)))
        for part, fate in zip(PARTS, chosen, strict=True):
            for file in [*folder.glob(f"{part}/*.json")] or [folder / part]:
                if fate == "empty":
                    file.write_bytes(b"")
                elif fate == "deleted":
                    file.unlink()
        before, progress = files(folder), None
        with suppress(InputError):
            run = Run.resume(folder, {}, 1)
            run.close()
            progress = run.trainer.progress
        if progress is None:
            assert files(folder) == before
            assert chosen[:2] != ("kept", "kept")
        elif progress.history:
            assert progress.champion == champion
            assert files(folder)["history.csv"] == whole["history.csv"]
        else:
            assert set(chosen[1:]) == {"deleted"}


def test_an_older_checkpoint_catches_up():
    start("a", 1)
    old = Path("a/checkpoint.npz").read_bytes()
    resume("a", generations=8, sigma=0.4)
    before = results("a")
    Path("a/checkpoint.npz").write_bytes(old)
    Run.resume(Path("a"), {}, 1).close()
    assert results("a") == before


def test_another_brain_in_place_of_the_best_is_not_replaced(champion):
    start("a")
    champion.save(Path("a/best.json"))
    with pytest.raises(InputError, match="would be replaced"):
        resume("a")


@pytest.mark.parametrize("held", PARTS[:4])
def test_a_file_that_another_program_holds_catches_up_later(dino, monkeypatch, held):
    replace = Path.replace

    def as_on_windows(draft, target):
        if target.name == held:
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    start("a", 1)
    start("free", 8)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", as_on_windows)
        result = dino("train", "--resume", "a", "--generations", 8)
    assert result.status == 0
    assert f"{held} is out of date" in result.out
    assert "out of date" not in dino("train", "--resume", "a").out
    assert results("a") == results("free")


def test_the_plotted_record_never_falls(data):
    record = courses_per_crash(start("a", 12).trainer.progress.history)
    assert record == sorted(record)
    assert courses_per_crash(read_history(data / "formats-1/run"))[-1] == 2400
