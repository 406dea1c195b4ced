import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

import game
from game.ui import theme
from game.ui.clip import Camera
from game.ui.shell import Scene, Shell

av = pytest.importorskip("av")

QUICK = "--seed", 1, "--population", 20, "--frames", 200, "--drills", 2, "--out", "run"


def moving_squares(count, size=(64, 48)):
    for number in range(count):
        picture = np.full((size[1], size[0], 4), (*theme.SKY, 255), np.uint8)
        picture[8:24, number // 2 % 40 :][:, :16, :3] = theme.ORANGE
        yield picture


def test_a_gif_holds_its_pictures_exactly_and_keeps_time():
    assert Camera((64, 48), 30).write(Path("a.gif"), moving_squares(31)) == 31
    with Image.open("a.gif") as gif:
        frames = [
            (np.array(f.convert("RGB")), f.info["duration"]) for f in ImageSequence.Iterator(gif)
        ]
    assert sum(ms for _, ms in frames[:30]) == 1000
    for (found, _), wanted in zip(frames, moving_squares(31), strict=True):
        assert (found == wanted[..., :3]).all()


def test_a_gif_of_many_colours_is_close():
    x, y = np.meshgrid(np.arange(256), np.arange(256))
    picture = np.dstack([x, y, 255 - x, x * 0]).astype(np.uint8)
    Camera((256, 256), 30).write(Path("a.gif"), iter([picture]))
    with Image.open("a.gif") as gif:
        assert np.abs(np.array(gif.convert("RGB"), int) - picture[..., :3]).mean() < 16


def test_an_mp4_has_its_size_rate_and_colours():
    Camera((64, 48), 60).write(Path("фильм.MP4"), moving_squares(30))
    with av.open("фильм.MP4") as file:
        frames = [frame.to_image() for frame in file.decode(video=0)]
        assert (len(frames), file.duration, frames[0].size) == (30, 500_000, (64, 48))
    assert frames[0].getpixel((8, 16)) == pytest.approx(theme.ORANGE, abs=5)


def test_a_longer_gif_needs_no_more_memory():
    def peak(count):
        tracemalloc.start()
        Camera((320, 180), 30).write(Path("a.gif"), moving_squares(count, (320, 180)))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert 1.2 * peak(10) > peak(100)


@pytest.mark.parametrize("name", ["a.gif", "a.mp4"])
def test_an_interrupted_film_leaves_the_old_file_and_nothing_else(name):
    def interrupted():
        yield from moving_squares(5)
        raise KeyboardInterrupt

    Path(name).write_text("old")
    with pytest.raises(KeyboardInterrupt):
        Camera((64, 48), 30).write(Path(name), interrupted())
    assert {path.name: path.read_text() for path in Path().iterdir()} == {name: "old"}


def test_no_picture_is_taken_while_a_scene_waits():
    class Slow(Scene):
        ticks = 0
        is_waiting = property(lambda self: self.ticks % 3 != 0)

        def update(self, seconds):
            self.ticks += 1

        def draw(self, canvas, area):
            canvas.surface.fill((self.ticks, 0, 0))

    shell = Shell()
    shell.push(Slow())
    pictures = Camera((64, 48), 10).pictures(shell, 0.3, lambda: False)
    assert [picture[0, 0, 0] for picture in pictures] == [0, 3, 6]


@pytest.mark.slow
def test_a_filmed_run_ends_by_itself_with_the_champion_of_an_unwatched_one(dino):
    film = "--record", "a.mp4", "--size", "360p", "--fps", 2, "--speed", 30
    filmed = dino("watch", *QUICK, "--generations", 2, *film, "--json")
    trained = dino("train", *QUICK[:-1], "other", "--generations", 2, "--json")
    assert filmed.json()["generations"] == 2
    assert filmed.json()["validation"] == trained.json()["validation"]
    with av.open("a.mp4") as file:
        assert (next(file.decode()).width, file.streams.video[0].average_rate) == (640, 2)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--record a.avi", ".mp4 or .gif"),
        ("--record old.gif", "--force"),
        ("--record nowhere/a.gif", "no folder"),
        ("--record a.gif --fps 60", "at most 50"),
        ("--record a.mp4 --size 4k", "like 1080p"),
        ("--record a.mp4 --size 2160p", "to 1920x1080"),
        ("--record a.mp4 --size 801x451", "even"),
        ("--record a.mp4 --seconds 0", "--seconds"),
        ("--fps 30", "go with --record"),
    ],
)
def test_a_refused_film_starts_no_run(dino, words, cause):
    Path("old.gif").touch()
    result = dino("watch", *QUICK, *words.split())
    assert (result.status, cause in result.err, Path("run").exists()) == (2, True, False)


def test_a_missing_encoder_is_named(dino, monkeypatch):
    monkeypatch.setattr("game.ui.encoders.find_spec", lambda _: None)
    assert "pip install av" in dino("replay", "--record", "a.mp4").err


def test_record_takes_mp4(champion):
    assert "data:video/mp4" in game.record(champion, "a.mp4", seconds=0.1)._repr_html_()
    with pytest.raises(ValueError, match=r"\.mp4 or \.gif"):
        game.record(champion, "a.png", seconds=0.1)
