"""One dino."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium.error import InvalidAction, ResetNeeded

from brain.errors import check_choice
from game.arena.races import check_seeds
from game.env.herd import CRASHED, Herd, Observations
from game.world.course import COURSE
from game.world.courses import Courses
from game.world.dino import DINO

if TYPE_CHECKING:
    from game.ui.peephole import Peephole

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

    metadata = {"render_modes": ["human", "rgb_array"], "render_fps": 60}  # noqa: RUF012

    def __init__(
        self,
        render_mode: str | None = None,
        sensors: str | Sequence[str] = "default",
        hz: int | str | None = None,
        **game: Any,
    ) -> None:
        if render_mode is not None:
            check_choice("render mode", render_mode, self.metadata["render_modes"])
        self.render_mode, self._herd = render_mode, Herd(1, sensors, hz, game)
        self.observation_space = self._herd.observation_space
        self.action_space = self._herd.action_space
        self._has_begun = self._is_running = False
        self._peephole: Peephole | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is None and self._has_begun:
            seen = self._herd.begin_next()
        else:
            seen = self._herd.begin(
                check_seeds(self.np_random.integers(2**63) if seed is None else seed)
            )
        self._has_begun = self._is_running = True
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
        seen, crashed = self._herd.step(code, 0), self._herd.events.item() == CRASHED
        self._is_running = not crashed
        if self.render_mode == "human":
            self.render()
        return seen[0], 0.0 if crashed else 1.0, crashed, False, {}

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        from game.ui.peephole import Peephole

        self._peephole = self._peephole or Peephole()
        herd = self._herd
        state, dinos = herd.blocks["courses"].view(COURSE), herd.blocks["dinos"].view(DINO).copy()
        dinos["crashed"] = herd.events == CRASHED
        dinos["frames"] = state["frame"] - dinos["crashed"]
        self._peephole.draw(Courses(state, herd.beginnings.tape, rules=herd.rules), dinos)
        if self.render_mode == "rgb_array":
            return self._peephole.pixels()
        self._peephole.show()
        return None

    def close(self) -> None:
        if self._peephole:
            self._peephole.close()
        self._peephole = None
