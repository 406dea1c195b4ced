"""What both environments are made of: any number of dinos, each on courses of its own."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from brain.errors import InputError, check_count
from game.engine.block import LANES, aligned, block_layout
from game.engine.codegen import block_sensor
from game.engine.episodes import Beginnings, begin_all
from game.engine.frame import Extras
from game.env import pixels
from game.env.bounds import input_bounds
from game.env.stepping import BEGUN, CRASHED, NO_LIMIT, OUT_OF_TIME, step_all
from game.evaluation.outcomes import outcomes_of
from game.world.challenges import Hz, changed_rules, screens
from game.world.courses import Courses, check_seeds
from game.world.dino import ACTIONS, DINO
from game.world.lanes import Records
from game.world.rules import CHROME
from game.world.sensors import sensors_named

Observations = NDArray[Any]
Names = str | Sequence[str]

MAX_FRAME_SKIP = 1000


def refuse_options(options: Mapping[str, Any] | None) -> None:
    if options:
        raise InputError(
            f"reset takes no options, but was given {options!r}; "
            "choose the game when you make the environment"
        )


class EnvBatch:
    def __init__(
        self,
        count: int,
        sensors: Names,
        derive: Names,
        hz: Hz,
        frame_skip: int,
        outcomes: bool,
        game: Mapping[str, Any],
    ) -> None:
        self.rules = changed_rules(CHROME, game)
        self.screens = screens(hz, self.rules)
        self.frame_skip = check_count("frame_skip", frame_skip, 1, MAX_FRAME_SKIP)
        self._has_pixels = isinstance(sensors, str) and sensors.strip().lower() == "pixels"
        self.observation_space: spaces.Space[Any]
        if not self._has_pixels:
            names = sensors_named(sensors, derive)
            self.observation_space = spaces.Box(*input_bounds(names, self.screens, self.rules))
        elif derive or self.rules.noise:
            raise InputError("derive and noise act on sensors' inputs, and not on pixels")
        else:
            names, self.observation_space = ("speed",), spaces.Box(0, 255, pixels.PICTURE, np.uint8)
        self.action_space = spaces.Discrete(len(ACTIONS))
        lanes = 1 if count == 1 else LANES
        self.blocks = aligned(block_layout(lanes), -(-count // lanes) + 1)
        self.beginnings = Beginnings.of(self.screens, self.rules)
        self._start = Courses.from_seeds([0], self.screens, self.rules)
        self._shape = count, len(names)
        extras = Extras.of(names, self.rules, observed=bool(outcomes))
        self._fixed: Any = self.blocks, tuple(self.beginnings), tuple(extras)
        self._sensor = block_sensor(names, lanes)
        self.events = np.zeros(count, np.int8)
        self.has_begun = False

    def reset(self, seeds: Sequence[int | None], rng: np.random.Generator) -> Observations:
        """A dino whose seed is None takes its next course, or at first a random one."""
        given = {index: seed for index, seed in enumerate(seeds) if seed is not None}
        if not given and self.has_begun:
            return self._begin_next()
        checked = check_seeds(list(given.values()))
        if self.has_begun:
            self._begin_next()
            chosen = self.field("courses", "seed")
        else:
            chosen = rng.integers(2**63, size=len(seeds), dtype=np.uint64)
        chosen[list(given)] = checked
        begin_all(self.blocks, chosen, self.beginnings)
        self.events[:], self.has_begun = BEGUN, True
        return self.step(np.empty(0, np.int64), 0)

    def _begin_next(self) -> Observations:
        self.events[:] = OUT_OF_TIME
        return self.step(np.zeros(len(self.events), np.int64), 1)

    def step(self, actions: NDArray[np.int64], frames: int, limit: int = NO_LIMIT) -> Observations:
        """Play `frames` frames, or with 0 only look. A dino that was done begins anew instead."""
        seen = np.empty(self._shape, np.float32)
        arguments: Any = (
            *self._fixed,
            self._sensor.address,
            actions,
            frames,
            limit,
            self.events,
            seen,
        )
        step_all(*arguments)
        if not self._has_pixels:
            return seen
        pictures = np.zeros((len(seen), *pixels.PICTURE), np.uint8)
        pixels.draw(self.blocks, pictures)
        return pictures

    def field(self, part: str, name: str) -> NDArray[Any]:
        """A copy of its value for each dino."""
        return self.blocks[part][name].flatten()[: len(self.events)]

    def last_rewards(self) -> NDArray[np.int64]:
        """For a dino that has just crashed, the frames that it survived in that step."""
        return np.asarray((self.field("courses", "frame") - 1) % self.frame_skip)

    def dinos(self) -> Records:
        """Each dino's pose and its outcome so far."""
        dinos, crashed = np.zeros(len(self.events), DINO), self.events & CRASHED != 0
        for name in ("y", "airborne", "ducking", "jumps", "frames_ducked", "frames_airborne"):
            dinos[name] = self.field("dinos", name)
        dinos["crashed"], dinos["frames"] = crashed, self.field("courses", "frame") - crashed
        before, after = self.field("frames", "ran_before"), self.field("courses", "distance")
        dinos["distance"] = np.where(crashed, before, after)
        return dinos

    def outcomes(self) -> dict[str, NDArray[Any]]:
        outcomes = outcomes_of(self.dinos(), self._start)
        return {name: outcomes[name] for name in outcomes.dtype.names or ()}
