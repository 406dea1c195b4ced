"""One dino."""

import statistics
from pathlib import Path
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium.error import InvalidAction, ResetNeeded

from brain.errors import InputError, check_choice, check_count
from brain.files import PathLike
from game.env.batch import EnvBatch, Names, Observations, refuse_options
from game.env.stepping import CRASHED
from game.evaluation.traces import trace_of, write_trace
from game.limits import MAX_TRACE_FRAMES
from game.policies.function import FunctionPolicy
from game.world.challenges import Hz
from game.world.clocks import refresh_rate
from game.world.courses import Courses
from game.world.unfolding import COURSE

if TYPE_CHECKING:
    from game.ui.env_renderer import EnvRenderer

_STANDARD_FPS = 60
_ACTIONS = {code: np.array([code], np.int64) for code in range(3)}


class DinoEnv(gymnasium.Env[Observations, Any]):
    """Chrome's dino game. A step is one frame, or `frame_skip` frames with the same action.

    Actions are 0 idle, 1 jump and 2 duck; a key stays down while its action is repeated.
    An observation is the inputs of the `sensors`. The reward is 1 for each frame survived and 0
    for the crash, which terminates the episode, so a return is what `game.evaluate` counts.

    `reset(seed=n)` begins the course that `game.evaluate` and `game.simulate` play for seed n.
    Without a seed, the course follows from the one before.

    Args:
        render_mode: human or rgb_array.
        sensors: Names, as for `dino train --sensors`; or "pixels", for a grey picture of the field.
        derive: More sensors, each written as `name = formula`.
        frame_skip: The frames in a step. A crash cuts the step short.
        outcomes: Whether `info` holds the episode's outcome so far, as `game.outcomes` counts it.
        hz: Screens, as for `dino train --hz`. Standard frames if left out.
        game: A `challenge`, or rule values and handicaps such as `top_speed` and `delay`.
    """

    metadata = {"render_modes": ["human", "rgb_array"], "render_fps": _STANDARD_FPS}  # noqa: RUF012

    def __init__(
        self,
        render_mode: str | None = None,
        sensors: Names = "default",
        hz: Hz = None,
        derive: Names = (),
        frame_skip: int = 1,
        outcomes: bool = False,
        **game: Any,
    ) -> None:
        if render_mode is not None:
            check_choice("render mode", render_mode, self.metadata["render_modes"])
        self.render_mode, self._has_outcomes = render_mode, outcomes
        self._batch = EnvBatch(1, sensors, derive, hz, frame_skip, outcomes, game)
        self.observation_space = self._batch.observation_space
        self.action_space = self._batch.action_space
        rate = statistics.mode(map(refresh_rate, self._batch.screens))
        self.metadata = self.metadata | {"render_fps": rate / self._batch.frame_skip}
        self._is_running, self._actions = False, bytearray()
        self._renderer: EnvRenderer | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        refuse_options(options)
        if seed is not None:
            super().reset(seed=check_count("a seed", seed, 0, 2**64 - 1))
        seen, self._is_running = self._batch.reset([seed], self.np_random), True
        self._actions.clear()
        if self.render_mode == "human":
            self.render()
        return seen[0], self._outcome() if self._has_outcomes else {}

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, dict[str, Any]]:
        if not self._is_running:
            raise ResetNeeded("the dino has crashed or not yet begun: call reset")
        try:
            codes = _ACTIONS[code := action.__index__()]
        except (KeyError, AttributeError, TypeError):
            raise InvalidAction(f"an action is 0, 1 or 2, not {action!r}") from None
        batch = self._batch
        seen, crashed = batch.step(codes, batch.frame_skip), batch.events.item() == CRASHED
        self._actions.append(code)
        self._is_running = not crashed
        if self.render_mode == "human":
            self.render()
        reward = float(batch.last_rewards().item() if crashed else batch.frame_skip)
        return seen[0], reward, crashed, False, self._outcome() if self._has_outcomes else {}

    def _outcome(self) -> dict[str, Any]:
        return {name: values.item() for name, values in self._batch.outcomes().items()}

    def trace(self, path: PathLike | None = None) -> dict[str, Any]:
        """The episode so far, as `game.simulate` gives it. `path` saves it for `dino replay`."""
        if not self._actions:
            raise ResetNeeded("a trace needs an episode with at least one step since its reset")
        if path is not None and Path(path).suffix.lower() != ".gz":
            raise InputError(f"a trace's name must end in .gz, as in episode.json.gz, not {path}")
        batch = self._batch
        frames = batch.field("courses", "frame").item()
        check_count("the frames of a trace", frames, 1, MAX_TRACE_FRAMES)
        course = Courses.from_seeds(batch.field("courses", "seed"), batch.screens, batch.rules)
        # A trace holds the keys, which a delay makes later than the actions.
        actions = iter(np.repeat(self._actions, batch.frame_skip)[:, None])
        (keys,) = FunctionPolicy.of(lambda _: next(actions), "speed").start(course).keys(frames)
        trace = trace_of(course, keys, "episode")
        if path is not None:
            write_trace(Path(path).expanduser(), trace)
        return trace

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        from game.ui.env_renderer import EnvRenderer

        self._renderer = self._renderer or EnvRenderer()
        batch = self._batch
        state = batch.blocks["courses"][:1].view(COURSE)
        self._renderer.draw(Courses(state, batch.beginnings.tape, rules=batch.rules), batch.dinos())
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
