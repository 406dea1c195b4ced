"""dino replay"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from brain.errors import InputError, check_count, check_number
from game.arena.limits import MAX_TRACE_FRAMES
from game.cli.contestants import MAX_CONTESTANTS, named_players, open_window
from game.cli.flags import Hz, Seed, screens, whole, whole_numbers
from game.cli.output import Output

if TYPE_CHECKING:
    from game.arena.players import Player
    from game.ui.scenes.replay import Replay

MAX_CLIP_SECONDS = 60
MAX_FILMED_STEPS = 5_000_000


def replay(
    *sources: Path,
    generations: str | None = None,
    seed: Seed = 0,
    frames: Annotated[int, whole(1, MAX_TRACE_FRAMES)] = 10_000,
    hz: Hz = None,
    start: Annotated[int, whole(1, MAX_TRACE_FRAMES)] = 1,
    record: Path | None = None,
    seconds: float = 12,
) -> None:
    """Replay brains, or a trace, on a timeline.

    Args:
        sources: Brain files, run folders, or one trace. The bundled champion if left out.
        generations: Race the fittest of these generations of one run, as in 1,5,20.
        seed: Chooses the course.
        frames: The length of the course.
        start: The frame to begin at.
        record: Write a GIF instead of opening a window.
        seconds: The length of that GIF.
    """
    check_number("--seconds", seconds, 0.1, MAX_CLIP_SECONDS)
    if record and record.suffix.lower() != ".gif":
        raise InputError(f"--record writes a GIF, so {record} must end in .gif")
    if record and not record.parent.is_dir():
        raise InputError(f"there is no folder {record.parent} to write the GIF in")
    prepare = _preparation(sources, generations, seed, frames, screens(hz))

    def cued() -> "Replay":
        scene = prepare()
        scene.seek(check_count("--start", start, 1, len(scene.film)) - 1)
        return scene

    if record:
        from game.ui import clip

        pictures = clip.record(cued(), record, seconds)
        Output().say(f"Wrote {record}: {pictures} pictures, {record.stat().st_size / 1e6:.2f} MB")
    else:
        open_window(lambda _: cued(), "; --record FILE.gif needs none")


def _preparation(
    sources: Sequence[Path], generations: str | None, seed: int, frames: int, rates: tuple[int, ...]
) -> Callable[[], "Replay"]:
    """Read the files now, and leave the slow part until the window is open."""
    from game.arena.players import actions_on, common_rules
    from game.arena.traces import is_trace, read_trace
    from game.ui.scenes.replay import Replay
    from game.world.courses import Courses

    if generations is None and len(sources) == 1 and is_trace(sources[0]):
        recorded, actions = read_trace(sources[0])
        return lambda: Replay(recorded, [sources[0].name.split(".json")[0]], actions[None], [None])
    named = named_players(sources) if generations is None else _winners(sources, generations)
    players = list(named.values())
    check_count("brains times --frames", len(players) * frames, 1, MAX_FILMED_STEPS)
    course = Courses.from_seeds([seed], rates, common_rules(players))
    return lambda: Replay(course, list(named), actions_on(course, players, frames), players)


def _winners(sources: Sequence[Path], generations: str) -> dict[str, "Player"]:
    from game.arena.brains import Brain
    from game.training.run import winner_file

    if len(sources) != 1 or not sources[0].is_dir():
        raise InputError("--generations needs one run folder")
    numbers = whole_numbers("--generations", generations)
    check_count("the number of --generations", len(numbers), 1, MAX_CONTESTANTS)
    for number in numbers:
        if not winner_file(sources[0], number).exists():
            last = len(list(winner_file(sources[0], 1).parent.glob("*.json")))
            raise InputError(f"{sources[0]} has no generation {number}; it has {last}")
    return {f"generation {n}": Brain.load(winner_file(sources[0], n)) for n in numbers}
