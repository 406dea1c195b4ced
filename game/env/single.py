"""One dino."""

import statistics
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium.error import InvalidAction, ResetNeeded

from brain.errors import check_choice, check_count
from game.env.batch import CRASHED, EnvBatch, Observations, refuse_options
from game.world.challenges import Hz
from game.world.clocks import refresh_rate
from game.world.courses import Courses
from game.world.dino import DINO
from game.world.unfolding import COURSE

if TYPE_CHECKING:
    from game.ui.env_renderer import EnvRenderer

_STANDARD_FPS = 60
_ACTIONS = {code: np.array([code], np.int64) for code in range(3)}


class DinoEnv(gymnasium.Env[Observations, Any]):
    """Chrome's dino game, a frame to a step.

    Actions are 0 idle, 1 jump and 2 duck; a key stays down while its action is repeated.
    An observation is the inputs of the `sensors`. The reward is 1 for each frame survived and 0
    for the crash, which terminates the episode, so a return is what `game.evaluate` counts.

    `reset(seed=n)` begins the course that `game.evaluate` and `game.simulate` play for seed n.
    Without a seed, the course follows from the one before.

    Args:
        render_mode: human or rgb_array.
        sensors: Names, as for `dino train --sensors`.
        hz: A real screen's refresh rate, or mixed. Standard frames if left out.
        game: A `challenge`, or rule values and handicaps such as `top_speed` and `delay`.
    """

    metadata = {"render_modes": ["human", "rgb_array"], "render_fps": _STANDARD_FPS}  # noqa: RUF012

    def __init__(
        self,
        render_mode: str | None = None,
        sensors: str | Sequence[str] = "default",
        hz: Hz = None,
        **game: Any,
    ) -> None:
        if render_mode is not None:
            check_choice("render mode", render_mode, self.metadata["render_modes"])
        self.render_mode, self._batch = render_mode, EnvBatch(1, sensors, hz, game)
        self.observation_space = self._batch.observation_space
        self.action_space = self._batch.action_space
        rates = [*map(refresh_rate, self._batch.screens)]
        self.metadata = self.metadata | {"render_fps": statistics.mode(rates)}
        self._is_running = False
        self._renderer: EnvRenderer | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        refuse_options(options)
        if seed is not None:
            super().reset(seed=check_count("a seed", seed, 0, 2**64 - 1))
        seen, self._is_running = self._batch.reset([seed], self.np_random), True
        if self.render_mode == "human":
            self.render()
        return seen[0], {}

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, dict[str, Any]]:
        if not self._is_running:
            raise ResetNeeded("the dino has crashed or not yet begun: call reset")
        try:
            code = _ACTIONS[action.__index__()]
        except (KeyError, AttributeError, TypeError):
            raise InvalidAction(f"an action is 0, 1 or 2, not {action!r}") from None
        seen, crashed = self._batch.step(code, 0), self._batch.events.item() == CRASHED
        self._is_running = not crashed
        if self.render_mode == "human":
            self.render()
        return seen[0], 0.0 if crashed else 1.0, crashed, False, {}

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        from game.ui.env_renderer import EnvRenderer

        self._renderer = self._renderer or EnvRenderer()
        batch = self._batch
        state, dinos = batch.blocks["courses"].view(COURSE), batch.blocks["dinos"].view(DINO).copy()
        dinos["crashed"] = batch.events == CRASHED
        dinos["frames"] = state["frame"] - dinos["crashed"]
        self._renderer.draw(Courses(state, batch.beginnings.tape, rules=batch.rules), dinos)
        if self.render_mode == "rgb_array":
            return self._renderer.pixels()
        self._renderer.show(self.metadata["render_fps"])
        return None

    def close(self) -> None:
        if self._renderer:
            self._renderer.close()
        self._renderer = None

    def __getstate__(self) -> dict[str, Any]:
        """pygame's objects cannot be copied, so a copy makes a renderer of its own."""
        return self.__dict__ | {"_renderer": None}
