"""Many dinos, stepped side by side."""

from typing import Any

import numpy as np
from gymnasium.error import InvalidAction, ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from brain.errors import InputError, check_count
from game.env.batch import EnvBatch, Names, Observations, refuse_options
from game.env.stepping import NO_LIMIT, unpack_events
from game.limits import MAX_COURSES
from game.world.challenges import Hz


class DinoVectorEnv(VectorEnv[Observations, Any, NDArray[Any]]):
    """Step for step what a `SyncVectorEnv` of `DinoEnv`s does, except that it does not render."""

    metadata = {"render_modes": [], "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        max_episode_steps: int = 20_000,
        render_mode: None = None,
        sensors: Names = "default",
        hz: Hz = None,
        derive: Names = (),
        frame_skip: int = 1,
        outcomes: bool = False,
        **game: Any,
    ) -> None:
        if render_mode is not None:
            raise InputError('to render many environments, pass vectorization_mode="sync"')
        self.num_envs = check_count("num_envs", num_envs, 1, MAX_COURSES)
        steps = check_count("max_episode_steps", max_episode_steps, 1, NO_LIMIT)
        self._batch = EnvBatch(self.num_envs, sensors, derive, hz, frame_skip, outcomes, game)
        self._limit, self._has_outcomes = min(steps * self._batch.frame_skip, NO_LIMIT), outcomes
        self.single_observation_space = self._batch.observation_space
        self.single_action_space = self._batch.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: Any = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        """`seed` is a seed or None for each dino. One seed n stands for n, n + 1 and so on."""
        if options and "reset_mask" in options:
            raise InputError('to use a reset_mask, pass vectorization_mode="sync"')
        refuse_options(options)
        if seed is None:
            seed = [None] * self.num_envs
        elif not np.iterable(seed):
            first = check_count("a seed", seed, 0, 2**64 - self.num_envs)
            super().reset(seed=first)
            seed = range(first, first + self.num_envs)
        if len(seeds := list(seed)) != self.num_envs:
            raise InputError(f"reset needs one seed or {self.num_envs} seeds, not {len(seeds)}")
        return self._batch.reset(seeds, self.np_random), self._info()

    def step(
        self, actions: Any
    ) -> tuple[Observations, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        if not self._batch.has_begun:
            raise ResetNeeded("call reset first")
        given = np.asarray(actions)
        if given.shape != (self.num_envs,) or given.dtype.kind not in "iu":
            raise InvalidAction(f"the actions must be {self.num_envs} whole numbers")
        codes = np.ascontiguousarray(given, np.int64)
        if codes.view(np.uint64).max() > 2:
            raise InvalidAction("an action is 0, 1 or 2")
        batch, frames = self._batch, self._batch.frame_skip
        seen = batch.step(codes, frames, self._limit)
        rewards, ends = np.empty(self.num_envs), np.empty((2, self.num_envs), bool)
        unpack_events(batch.events, rewards, ends)
        if frames > 1:
            rewards = np.where(ends[0], batch.last_rewards(), frames * rewards)
        return seen, rewards, ends[0], ends[1], self._info()

    def _info(self) -> dict[str, Any]:
        if not self._has_outcomes:
            return {}
        outcomes = self._batch.outcomes()
        return outcomes | {f"_{name}": np.ones(self.num_envs, bool) for name in outcomes}
