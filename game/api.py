"""The functions that `import game` offers. docs/api.md has examples of them all."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from brain.errors import InputError, check_count, check_finite, check_number
from brain.files import PathLike
from game.engine.batches import run_batch
from game.evaluation.crowds import crowds
from game.evaluation.outcomes import OUTCOME_FIELDS, outcomes_of
from game.evaluation.survival import evaluate_policy, unseen_courses
from game.limits import MAX_CLIP_SECONDS, MAX_FRAMES
from game.policies.function import Function, FunctionPolicy
from game.policies.interface import Policy, keys_on
from game.policies.loading import load_policy
from game.policies.mlp import Brain, MlpSpec
from game.training.history import history_rows
from game.training.own import Own
from game.training.progress_line import progress_line
from game.training.run import open_run
from game.training.settings import IN_PYTHON
from game.training.settings_file import Options, read_config, with_home
from game.training.shorthands import overridden
from game.training.trainer import Trainer
from game.world.challenges import Hz, changed_rules, screens
from game.world.courses import Courses, check_seeds
from game.world.lanes import Records
from game.world.sensors import sensors_named

if TYPE_CHECKING:
    from game.ui.clip import Clip

Player: TypeAlias = Policy | Function
Players: TypeAlias = Player | Sequence[Player] | ArrayLike


@dataclass(frozen=True, repr=False)
class TrainedRun:
    best: Policy | None  # None only if the first generation was interrupted
    mastered: bool
    history: list[dict[str, Any]]  # the rows of history.csv
    settings: dict[str, Any]  # `train(**settings)` repeats the run
    folder: Path | None
    interrupted: bool

    def __repr__(self) -> str:
        return f"TrainedRun({len(self.history)} generations, mastered={self.mastered})"


def train(
    *,
    out: PathLike | None = None,
    resume: PathLike | None = None,
    config: PathLike | None = None,
    start: Policy | PathLike | None = None,
    threads: int | None = None,
    on_generation: Callable[[dict[str, Any]], object] | None = None,
    progress: bool = True,
    **settings: Any,
) -> TrainedRun:
    """Evolve as `dino train` does. Nothing is written unless `out` or `resume` names a folder.

    `settings` are the command's flags, and `start` is its `--from`. Here `fitness` may also be a
    function of an array of outcomes, and `strategy` an optimiser with `ask()` and `tell(fitness)`,
    or a function that makes one from a first population. `on_generation` gets each new row of the
    history, and stops the run by returning True. An interrupt stops it too, and is not raised.
    """
    if not (on_generation is None or callable(on_generation)):
        raise InputError(f"on_generation must be a function, not {on_generation!r:.60}")
    if not isinstance(start, Policy | str | os.PathLike | None):
        raise InputError(f"start must be a policy or a path, not {start!r:.60}")
    given = _given(settings)
    objects = {
        n: given[n] for n in ("fitness", "strategy") if not isinstance(given.get(n, ""), str)
    }
    flags = given | dict.fromkeys(objects, IN_PYTHON) | ({} if start is None else {"from": start})
    stored, options = read_config(with_home(config)) if config else ({}, Options())
    values, own = overridden(stored, flags), Own(**objects)
    threads = options.threads if threads is None else threads
    out = out or (None if resume else options.out)
    run = open_run(values, out, resume, threads, own) if out or resume else None
    trainer, interrupted = run.trainer if run else Trainer.of(values, threads, own), True
    try:
        with suppress(KeyboardInterrupt), progress_line(progress) as show:
            while not trainer.done:
                summary = (run or trainer).step().summary
                show(summary)
                answer = on_generation(*history_rows([summary])) if on_generation else None
                if answer is True or answer is np.True_:
                    break
            interrupted = False
    finally:
        if run:
            run.close()
    state, folder = trainer.progress, run.folder if run else None
    history, values = history_rows(state.history), trainer.settings.values() | objects
    return TrainedRun(trainer.best(), state.mastered, history, values, folder, interrupted)


def load(path: PathLike | None = None, sensors: str | Sequence[str] | None = None) -> Policy:
    """A run folder's champion, a policy file of any kind, or with no path the bundled champion.

    `sensors` is for an ONNX file that does not state its own.
    """
    return load_policy(None if path is None else with_home(path), sensors)


def evaluate(
    players: Players,
    seeds: ArrayLike,
    frames: int,
    threads: int | None = None,
    like: Policy | None = None,
    hz: Hz = None,
    **game: Any,
) -> NDArray[np.int64]:
    """How many of `frames` frames each player survives on each seed's course, (players, seeds).

    `players` is a policy, a function from a batch of inputs to a batch of actions, a list of those,
    or rows of weights for the policy `like`, which is the default brain if left out. Each plays its
    own game, changed by `game`: a `challenge`, rule values and handicaps, and for a function its
    `sensors` and `derive`. The frame of a crash does not count. `threads` changes no result.
    """
    return _play(players, seeds, frames, threads, like, hz, game, ("frames",))[0]["frames"]


def outcomes(
    players: Players,
    seeds: ArrayLike,
    frames: int,
    threads: int | None = None,
    like: Policy | None = None,
    hz: Hz = None,
    **game: Any,
) -> NDArray[np.void]:
    """As `evaluate`, but a structured array: frames, score, crashed, jumps, ducked and airborne."""
    return outcomes_of(*_play(players, seeds, frames, threads, like, hz, game, OUTCOME_FIELDS))


def report(
    policy: Player,
    courses: int = 1000,
    frames: int = 20_000,
    seed: int = 0,
    hz: Hz = None,
    threads: int | None = None,
    **game: Any,
) -> dict[str, Any]:
    """What `dino eval --json` prints: survival with its 95% interval, scores and deaths."""
    player = _in_game(policy, game)
    unseen = unseen_courses(seed, courses, hz, player.rules)
    result = evaluate_policy(player, unseen, check_count("frames", frames, 1, MAX_FRAMES), threads)
    return dict(msgspec.json.decode(msgspec.json.encode(result)))


def record(
    policy: Player,
    path: PathLike | None = None,
    seed: int = 0,
    seconds: float = 10,
    hz: Hz = None,
    **game: Any,
) -> "Clip":
    """Film the start of a seed's course. The clip shows itself in a notebook; `path` saves it."""
    from game.ui.clip import film
    from game.ui.scenes.replay import Replay

    player = _in_game(policy, game)
    seconds = check_number("seconds", seconds, 0.1, MAX_CLIP_SECONDS)
    course = Courses.from_seeds(check_seeds([seed]), screens(hz, player.rules), player.rules)
    keys = keys_on(course, [player], int(1100 * seconds / course.typical_frame_ms()[0]) + 2)
    scene = Replay(course, [player.kind], keys, [player])
    return film(scene, seconds, None if path is None else with_home(path))


def _given(values: Mapping[str, Any]) -> dict[str, Any]:
    """An argument that is None counts as left out."""
    return {name: value for name, value in values.items() if value is not None}


def _in_game(player: Player, game: Mapping[str, Any]) -> Policy:
    """The player as a policy whose rules are those that it is to play by."""
    game = _given(game)
    changes = {name: value for name, value in game.items() if name not in ("sensors", "derive")}
    if isinstance(player, Policy):
        return player.with_rules(changed_rules(player.rules, changes))
    if not callable(player):
        raise InputError(
            f"a player is a policy or a function, not {player!r:.60}; game.load opens a file, "
            "a run has its .best, and game.Brain makes a policy of a network"
        )
    sensors = sensors_named(game.get("sensors", "default"), game.get("derive", ()))
    return _in_game(FunctionPolicy.of(player, sensors), changes)


def _play(
    players: Any,
    seeds: ArrayLike,
    frames: int,
    threads: int | None,
    like: Policy | None,
    hz: Hz,
    game: Mapping[str, Any],
    fields: Sequence[str],
) -> tuple[Records, Courses]:
    seeds, frames = check_seeds(seeds), check_count("frames", frames, 0, MAX_FRAMES)
    groups = _groups(players, like)
    has_function = not all(isinstance(group.player, Policy) for group in groups)
    if {"sensors", "derive"} & _given(game).keys() and not has_function:
        raise InputError("only a function takes sensors, since a policy has its own")
    parts = []
    for player, rows, _ in groups:
        policy = _in_game(player, game)
        courses = Courses.from_seeds(seeds, screens(hz, policy.rules), policy.rules)
        weights = policy.weights[None] if rows is None else rows
        parts.append(run_batch(policy.spec, weights, courses, frames, threads, fields))
    if len(groups) == 1:
        return parts[0], courses
    places = np.concatenate([group.places for group in groups])
    return np.concatenate(parts)[np.argsort(places)], courses


class _Group(NamedTuple):
    """Players that can be played together."""

    player: Any  # one of them
    weights: NDArray[np.float32] | None  # of all, if there are several
    places: Sequence[int]  # among all the players


def _groups(players: Any, like: Policy | None) -> list[_Group]:
    listed = players if isinstance(players, list | tuple) else [players]
    if not listed:
        raise InputError("the list of players is empty")
    if all(
        isinstance(each, np.ndarray | list | tuple | float | int | np.number) for each in listed
    ):
        like = Brain.of(MlpSpec(), np.empty(0, np.float32)) if like is None else like
        if not isinstance(like, Policy):
            raise InputError(f"like must be a policy, as game.load gives, not {like!r:.60}")
        rows = like.spec.checked(np.atleast_2d(check_finite("weights", players, np.float32)))
        return [_Group(like, rows, range(len(rows)))]
    if like is not None:
        raise InputError("like goes only with rows of weights")
    groups = []
    for places in crowds(listed):
        weights = np.array([listed[at].weights for at in places]) if len(places) > 1 else None
        groups.append(_Group(listed[places[0]], weights, places))
    return groups
