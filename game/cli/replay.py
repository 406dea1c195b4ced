"""dino replay"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from brain.errors import InputError, check_count, whole_numbers
from game.cli.contestants import MAX_CONTESTANTS, brains_in, named_policies
from game.cli.filming import NO_FILM, FilmFlags, write_film
from game.cli.flags import GameFlags, Hz, Seed, Sensors, whole
from game.cli.output import Output
from game.cli.paths import expanded
from game.cli.windows import open_window
from game.cli.writing import reserved
from game.limits import MAX_TRACE_FRAMES
from game.world.challenges import screens

if TYPE_CHECKING:
    from game.policies.interface import Policy
    from game.ui.scenes.replay import Replay

MAX_FILMED_STEPS = 5_000_000
FILM_SECONDS = 12


def replay(
    *sources: Path,
    generations: str | None = None,
    seed: Seed = 0,
    frames: Annotated[int, whole(1, MAX_TRACE_FRAMES)] = 10_000,
    hz: Hz = None,
    sensors: Sensors = None,
    start: Annotated[int, whole(1, MAX_TRACE_FRAMES)] = 1,
    film: FilmFlags = NO_FILM,
    game: GameFlags = None,
) -> None:
    """Replay brains, or a trace, on a timeline.

    Args:
        sources: Brain files, run folders, folders of them, or one trace. Else the bundled champion.
        generations: Race the fittest of these generations of one run, as in 1,5,20.
        seed: Chooses the course.
        frames: The length of the course.
        start: The frame to begin at.
    """
    found = expanded(sources, brains_in if generations is None else lambda folder: [folder])
    prepare = _preparation(found, generations, seed, frames, hz, sensors, game or {})

    def cued() -> "Replay":
        scene = prepare()
        scene.seek(check_count("--start", start, 1, len(scene.rollout)) - 1)
        return scene

    if film.record:
        camera, seconds = film.camera(film.record), film.seconds or FILM_SECONDS
        with reserved(film.record, film.force):
            scene = cued()
            pictures = camera.pictures_of_replay(scene, seconds)
            write_film(
                film.record,
                camera,
                pictures,
                lambda filmed: (f"frame {scene.at + 1:,}", filmed / seconds),
                Output(),
            )
    else:
        film.check_unused()
        open_window(lambda _: cued(), "; --record FILE needs none")


def _preparation(
    sources: Sequence[Path],
    generations: str | None,
    seed: int,
    frames: int,
    hz: Hz,
    sensors: str | None,
    game: Mapping[str, Any],
) -> Callable[[], "Replay"]:
    """Read the files now, and leave the slow part until the window is open."""
    from game.evaluation.traces import is_trace, read_trace
    from game.policies.interface import common_rules, keys_on
    from game.ui.scenes.replay import Replay
    from game.world.courses import Courses

    if generations is None and len(sources) == 1 and is_trace(sources[0]):
        if game or hz:
            raise InputError("a trace is replayed as it was recorded, so its game cannot change")
        recorded, actions = read_trace(sources[0])
        return lambda: Replay(recorded, [sources[0].name.split(".json")[0]], actions[None], [None])
    named = (
        named_policies(sources, sensors, game)
        if generations is None
        else _winners(sources, generations)
    )
    policies = list(named.values())
    check_count("brains times --frames", len(policies) * frames, 1, MAX_FILMED_STEPS)
    rules = common_rules(policies, game)
    course = Courses.from_seeds([seed], screens(hz, rules), rules)
    return lambda: Replay(course, list(named), keys_on(course, policies, frames), policies)


def _winners(sources: Sequence[Path], generations: str) -> dict[str, "Policy"]:
    from game.policies.loading import load_policy
    from game.training.layout import winner_file

    if len(sources) != 1 or not sources[0].is_dir():
        raise InputError("--generations needs one run folder")
    numbers = whole_numbers("--generations", generations)
    check_count("the number of --generations", len(numbers), 1, MAX_CONTESTANTS)
    for number in numbers:
        if not winner_file(sources[0], number).exists():
            last = len(list(winner_file(sources[0], 1).parent.glob("*.json")))
            raise InputError(f"{sources[0]} has no generation {number}; it has {last}")
    return {f"generation {n}": load_policy(winner_file(sources[0], n)) for n in numbers}
