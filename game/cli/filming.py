"""What `--record` means, for every command that has it."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from brain.errors import InputError, check_number
from game.cli.flags import whole
from game.cli.output import Output, ending_with
from game.cli.runs import conclude
from game.cli.writing import Force, reserved

if TYPE_CHECKING:
    from game.training.run import Run
    from game.ui.clip import Camera
    from game.ui.encoders import Picture, Size
    from game.ui.lab.session import Speed

LEAST_SIZE, GREATEST_SIZE = (640, 360), (1920, 1080)
MAX_FPS, MAX_GIF_FPS = 60, 50  # browsers play a faster GIF at a crawl
MAX_SECONDS = 3600
EPILOGUE_SECONDS = 4


@Parameter(name="*", group="Filming")
@dataclass(frozen=True)
class FilmFlags:
    record: Annotated[
        Path | None, Parameter(help="Write an .mp4 or a .gif instead of opening a window.")
    ] = None
    size: Annotated[
        str | None, Parameter(help="As in 1080p or 800x450. [default: 720p; 540p for a GIF]")
    ] = None
    fps: Annotated[
        int | None,
        whole(1, MAX_FPS),
        Parameter(help="Pictures a second. [default: 60; 30 for a GIF]"),
    ] = None
    seconds: Annotated[float | None, Parameter(help="End the film after this long.")] = None
    large_text: Annotated[
        bool, Parameter(help="For a film that will be shown small.", show_default=False)
    ] = False
    force: Force = False

    def check_unused(self) -> None:
        """For a command that is about to open a window."""
        if self.size or self.fps or self.seconds is not None or self.large_text:
            raise InputError("--size, --fps, --seconds and --large-text go with --record FILE")

    def camera(self, path: Path) -> "Camera":
        from game.ui.clip import Camera
        from game.ui.encoders import check_encoder, is_gif

        check_encoder(path)
        if self.seconds is not None:
            check_number("--seconds", self.seconds, 0.1, MAX_SECONDS)
        usual = Camera.default_for(path)
        if is_gif(path) and (self.fps or 0) > MAX_GIF_FPS:
            raise InputError(
                f"a GIF shows at most {MAX_GIF_FPS} pictures a second; use an .mp4 file"
            )
        size = _size(self.size) if self.size else usual.size
        return replace(usual, size=size, fps=self.fps or usual.fps, large=self.large_text)


NO_FILM = FilmFlags()


def film_evolution(
    path: Path, film: FilmFlags, open_run: Callable[[], "Run"], speed: "Speed", output: Output
) -> None:
    """The run is opened last, so that a refused film leaves no folder behind."""
    from game.ui.scenes.evolution import Evolution
    from game.ui.shell import Shell

    camera, seconds = film.camera(path), film.seconds or math.inf
    with reserved(path, film.force):
        run, shell = open_run(), Shell()

        def progress(filmed: float) -> tuple[str, float | None]:
            generation, last = run.trainer.progress.generation, run.trainer.settings.generations
            shares = [filmed / seconds] if film.seconds else []
            shares += [max(generation - 1, 0) / last] if last else []
            return f"generation {generation}", max(shares, default=None)

        output.say(f"Filming a run with seed {run.trainer.settings.seed} in {run.folder}")
        with ending_with(lambda: conclude(run, output)):
            try:
                shell.push(scene := Evolution(shell, [run], run.another, speed))
                pictures = camera.pictures(
                    shell, seconds, lambda: scene.session.is_finished, EPILOGUE_SECONDS
                )
                write_film(path, camera, pictures, progress, output)
            finally:
                shell.quit()


def write_film(
    path: Path,
    camera: "Camera",
    pictures: Iterator["Picture"],
    progress: Callable[[float], tuple[str, float | None]],
    output: Output,
) -> None:
    """`progress` turns the seconds filmed into a note, and the share that is done if known."""
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn()
    quiet = not output.console.is_terminal
    with Progress(*columns, console=output.console, transient=True, disable=quiet) as bar:
        task = bar.add_task("Getting ready", total=None)

        def counted() -> Iterator["Picture"]:
            for number, picture in enumerate(pictures, 1):
                note, share = progress(number / camera.fps)
                text = f"Filmed {number / camera.fps:.0f} s, {note}"
                bar.update(
                    task, description=text, completed=share, total=None if share is None else 1
                )
                yield picture

        try:
            count = camera.write(path, counted())
        except KeyboardInterrupt:
            output.say(f"Stopped, so {path} was not written.")
            raise
    length, megabytes = count / camera.fps, path.stat().st_size / 1e6
    output.say(f"Wrote {path}: {count:,} pictures, {length:.1f} s, {megabytes:.2f} MB")


def _size(text: str) -> "Size":
    found = re.fullmatch(r"(\d{1,9})(?:p|\s*[x*\N{MULTIPLICATION SIGN}]\s*(\d{1,9}))", text.lower())
    if not found:
        raise InputError(f"--size must be like 1080p or 800x450, not {text!r:.40}")
    first = int(found[1])
    size = (first, int(found[2])) if found[2] else (2 * round(first * 8 / 9), first)
    if not all(a <= b <= c for a, b, c in zip(LEAST_SIZE, size, GREATEST_SIZE, strict=True)):
        raise InputError(f"--size must be from 640x360 to 1920x1080, not {text}")
    if size[0] % 2 or size[1] % 2:
        raise InputError(f"--size must be even in both directions, not {text}")
    return size
