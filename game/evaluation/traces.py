"""Traces: every field of every frame of one run, in the format of the recordings from Chrome."""

import gzip
import itertools
import secrets
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from brain.collecting import without_collecting
from brain.errors import InputError, check_count, check_finite
from brain.files import check_version, decode_text, naming, read_text, write_atomically
from game.engine.rollout import Rollout, roll_out
from game.limits import MAX_DINO_X, MAX_FRAME_MS, MAX_TRACE_FRAMES
from game.world.challenges import changed_rules
from game.world.clocks import STANDARD_DT
from game.world.courses import Courses, check_seeds
from game.world.dino import new_dinos
from game.world.draws import seeded_draw
from game.world.lanes import Records
from game.world.rules import CHROME, Rules
from game.world.shapes import SHAPES, STANDARD_X
from game.world.unfolding import score

Actions = NDArray[np.uint8]

VERSION = 1  # of a trace that states none
MAX_TRACE_BYTES = 256 << 20
_FRAMES_A_PART = 4096
_KINDS, _SIZES = np.array([(shape.kind, shape.size) for shape in SHAPES]).T


def simulate(
    actions: str | Sequence[int] | NDArray[Any],
    seed: int | None = None,
    draws: ArrayLike | None = None,
    frame_times: ArrayLike | None = None,
    dino_x: int = STANDARD_X,
    **game: Any,
) -> dict[str, Any]:
    """Play one action a frame (0 idle, 1 jump, 2 duck) until they end or the dino crashes.

    The course comes from `draws` in [0, 1), or from `seed`, or is random. `frame_times` are in
    ms, one an action; without them every frame is standard. `game` is a `challenge` or rule values.
    Actions are the keys pressed, so no handicap acts on them. Returns a trace.
    """
    codes = _check_actions(actions)
    rules = changed_rules(CHROME, game)
    trace = trace_of(_course(len(codes), seed, draws, frame_times, dino_x, rules), codes)
    if frame_times is not None:
        trace.setdefault("dt", [STANDARD_DT] * trace["frames"])
    if draws is not None and len(trace["draws"]) > np.size(draws):
        raise InputError(f"the course needs more than the {np.size(draws)} draws given")
    return trace


def trace_of(course: Courses, actions: Actions, name: str = "simulated") -> dict[str, Any]:
    """The trace of a new dino that takes `actions` on a course that has not begun."""
    course, dino = course.copy(), new_dinos(1)
    per_frame: dict[str, list[Any]] = {}
    with without_collecting():
        for part in _in_parts(dino, course, actions):
            for field, values in _fields(part).items():
                per_frame.setdefault(field, []).extend(values)
    state, times = course.state[0], per_frame.pop("dt")
    unseeded = course.draws[: state["drawn"]]
    seeded = seeded_draw(course.state["seed"], np.arange(len(unseeded), state["drawn"]))
    trace = {
        "name": name,
        "dino_x": int(state["dino_x"]),
        "frames": len(times),
        "crashed": bool(dino["crashed"][0]),
        "draws": [*unseeded.tolist(), *seeded.tolist()],
        "actions": (actions[: len(times)] + ord("0")).tobytes().decode(),
        **per_frame,
    }
    if times.count(STANDARD_DT) < len(times):
        trace["dt"] = times
    if changes := course.rules.without_handicaps().changes():  # the actions are the keys pressed
        trace["rules"] = changes
    return trace


def write_trace(path: Path, trace: dict[str, Any]) -> None:
    write_atomically(path, gzip.compress(msgspec.json.encode(trace), compresslevel=1, mtime=0))


def save_numbered(folder: Path, trace: dict[str, Any]) -> Path:
    """Write the trace under the first free number."""
    for number in itertools.count(1):
        path = folder / f"{trace['name']}-{number:04}.json.gz"
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            break
    write_trace(path, trace)
    return path


def is_trace(path: Path) -> bool:
    """Whether the file is meant as a trace, and not as a brain."""
    if path.suffix.lower() == ".gz" or not path.is_file():
        return path.suffix.lower() == ".gz"
    if path.suffix.lower() == ".onnx":
        return False
    try:
        return bool(msgspec.json.decode(read_text(path, MAX_TRACE_BYTES), type=_Outline).actions)
    except (msgspec.DecodeError, RecursionError):
        return False


class _Outline(msgspec.Struct):
    """Fields left unparsed, since a parsed list can take 30 times the memory of its text."""

    version: int | float | str | None = None
    actions: msgspec.Raw = msgspec.Raw()
    draws: msgspec.Raw = msgspec.Raw()
    dt: msgspec.Raw = msgspec.Raw()

    def check(self, path: Path) -> None:
        check_version(path, self.version, VERSION)
        for name in ("draws", "dt"):
            if bytes(getattr(self, name)).count(b",") >= MAX_TRACE_FRAMES:
                raise InputError(
                    f"{path} has more than the limit of {MAX_TRACE_FRAMES:,} values in {name}"
                )


class _Inputs(msgspec.Struct):
    """The fields of a trace from which all the others follow."""

    actions: str
    draws: list[float]
    dino_x: int = STANDARD_X
    dt: list[float] | None = None
    rules: Rules = CHROME


def read_trace(path: Path) -> tuple[Courses, Actions]:
    """The course and the actions of a trace file, which is gzipped if its name ends in .gz."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            text = decode_text(path, file.read(MAX_TRACE_BYTES + 1), MAX_TRACE_BYTES)
        msgspec.json.decode(text, type=_Outline).check(path)
        saved = msgspec.json.decode(text, type=_Inputs)
    except (gzip.BadGzipFile, EOFError, zlib.error, msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path} is damaged or not a trace: {error}") from None
    with naming(f"{path} is damaged"):
        actions = _check_actions(saved.actions)
        course = _course(
            len(actions), None, saved.draws, saved.dt, saved.dino_x, saved.rules.without_handicaps()
        )
        played = course.copy()
        if not sum(map(len, _in_parts(new_dinos(1), played, actions))):
            raise InputError("it has no frames")
        if played.state["drawn"][0] > len(saved.draws):
            raise InputError("its course needs more draws than it has")
    return course, actions


def _check_actions(actions: str | Sequence[int] | NDArray[Any]) -> Actions:
    if isinstance(actions, str):
        check_count("the number of actions", len(actions), 0, MAX_TRACE_FRAMES)  # before any copy
        codes: NDArray[Any] = np.frombuffer(actions.encode(), np.uint8) - np.uint8(ord("0"))
    else:
        codes = check_finite("actions", actions)
    if codes.ndim != 1 or not np.isin(codes, (0, 1, 2)).all():
        raise InputError("actions must be a sequence of 0 (idle), 1 (jump) and 2 (duck)")
    check_count("the number of actions", len(codes), 0, MAX_TRACE_FRAMES)
    return codes.astype(np.uint8)


def _course(
    frames: int,
    seed: int | None,
    draws: ArrayLike | None,
    times: ArrayLike | None,
    dino_x: int,
    rules: Rules = CHROME,
) -> Courses:
    if seed is None:
        seed = secrets.randbits(63) if draws is None else 0
    elif draws is not None:
        raise InputError("give a seed or draws, not both")
    course = Courses.from_seeds(check_seeds([seed]), rules=rules)
    course.state["dino_x"] = check_count("dino_x", dino_x, 0, MAX_DINO_X)
    if draws is not None:
        given = check_finite("draws", draws).copy()
        if given.ndim != 1 or ((given < 0) | (given >= 1)).any():
            raise InputError("draws must be a sequence of numbers in [0, 1)")
        course = replace(course, draws=given)
    if times is not None:
        tape = check_finite("frame times", times).copy()
        if tape.ndim != 1 or len(tape) < frames or ((tape < 0) | (tape > MAX_FRAME_MS)).any():
            raise InputError(f"each of {frames} actions needs a frame time of 0 to 10,000 ms")
        course = course.with_frame_times(tape) if frames else course
    return course


def _in_parts(dino: Records, course: Courses, actions: Actions) -> Iterator[Rollout]:
    """A rollout keeps all the state of every frame, so a long game is played a part at a time."""
    for start in range(0, max(len(actions), 1), _FRAMES_A_PART):
        yield roll_out(dino, course, actions[None, start : start + _FRAMES_A_PART])
        if dino["crashed"][0]:
            return


def _fields(rollout: Rollout) -> dict[str, list[Any]]:
    dinos, course = rollout.dinos[:, 0], rollout.course
    return {
        "y": dinos["y"].astype(int).tolist(),
        "v": dinos["v"].tolist(),
        "airborne": dinos["airborne"].tolist(),
        "ducking": dinos["ducking"].tolist(),
        "speed": course["speed"].tolist(),
        "score": np.asarray(score(course["distance"]), int).tolist(),
        "night": (course["night"] > 0).astype(int).tolist(),
        "obstacles": _obstacles(course),
        "dt": rollout.frames["dt"].tolist(),
    }


def _obstacles(course: Records) -> list[list[list[int]]]:
    present = course["x"] + course["width"] > 0
    figures = course["figure"][present].astype(int)
    columns = _KINDS[figures], _SIZES[figures], course["x"][present], course["y"][present]
    rows = np.column_stack(columns).astype(int).tolist()
    ends = present.sum(axis=1).cumsum().tolist()
    return [rows[start:end] for start, end in zip([0, *ends], ends, strict=False)]
