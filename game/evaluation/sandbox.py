"""A copy of a policy that runs on and on, while someone changes it and its world."""

import secrets
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from game.engine.inputs import Inputs, facing, readings
from game.policies.interface import Policy
from game.world.challenges import changed_rules
from game.world.clocks import STANDARD_DT
from game.world.courses import Courses
from game.world.dino import new_dinos
from game.world.shapes import SHAPES
from game.world.unfolding import SLOTS

DAZED_FRAMES = 70  # from a crash to the next course
PLACED_AT, CLEARED_FROM = 480, 130  # the x of a placed obstacle, and of those that it replaces
_SLOT_FIELDS = ("figure", "x", "y", "width", "height", "drift", "pace")


@dataclass(frozen=True, eq=False)
class Pokes:
    """Changes to a policy and its game. Links and units are numbered as in its wiring."""

    original: Policy
    weights: dict[int, float] = field(default_factory=dict)
    off: frozenset[int] = frozenset()  # units, sensors among them, that send nothing
    speed: float | None = None  # held all the way, in place of the game's rising speed
    fog: float | None = None

    @property
    def count(self) -> int:
        return len(self.weights) + len(self.off) + (self.speed is not None) + (self.fog is not None)

    @cached_property
    def link_weights(self) -> NDArray[np.float64]:
        wiring = self.original.wiring
        weights = wiring.weights.copy() if wiring else np.empty(0)
        weights[list(self.weights)] = list(self.weights.values())
        return weights * ~np.isin(wiring.sources, list(self.off)) if wiring else weights

    @cached_property
    def brain(self) -> Policy:
        """The changed policy, in its own game."""
        is_changed = self.weights or self.off
        return self.original.with_links(self.link_weights) if is_changed else self.original

    @cached_property
    def policy(self) -> Policy:
        """The changed policy, in the changed game."""
        game = {"start_speed": self.speed, "top_speed": self.speed, "noise": self.fog}
        changes = {name: value for name, value in game.items() if value is not None}
        return self.brain.with_rules(changed_rules(self.original.rules, changes))

    def unit_values(self, inputs: Inputs, memory: NDArray[np.float32]) -> NDArray[np.float64]:
        """Of the original's units. One that the changes have cut out of a graph counts as 0."""
        before, now = self.original.wiring, self.brain.wiring
        if not (before and now):
            return inputs
        values = dict(zip(now.ids.tolist(), self.brain.activations(inputs, memory), strict=True))
        return np.array([values.get(unit, 0.0) for unit in before.ids.tolist()])


class Sandbox:
    def __init__(self, policy: Policy) -> None:
        self.pokes = Pokes(policy)
        self.restart()

    @property
    def has_crashed(self) -> bool:
        return not self.simulation.living

    def restart(self) -> None:
        policy, self._dazed = self.pokes.policy, 0
        self.simulation = policy.start(
            Courses.from_seeds([secrets.randbits(63)], rules=policy.rules)
        )

    def step(self) -> None:
        if not self.has_crashed:
            self.simulation.advance(1)
        elif self._dazed < DAZED_FRAMES:
            self._dazed += 1
        else:
            self.restart()

    def change(self, pokes: Pokes) -> None:
        """The dino goes on from where it is."""
        old, rules = self.simulation, pokes.policy.rules
        self.simulation = pokes.policy.start(replace(old.courses, rules=rules))
        self.simulation.dinos[:], self.simulation.memory[:] = old.dinos, old.memory
        state = self.simulation.courses.state
        state["noise"], state["top_speed"] = rules.noise, rules.top_speed
        if pokes.speed != self.pokes.speed:
            state["speed"] = rules.start_speed
        self.pokes = pokes

    def place(self, figure: int) -> None:
        """Put one of SHAPES in the dino's way, instead of those that are not yet upon it."""
        if self.has_crashed:
            self.restart()
        course, shape = self.simulation.courses.state[0], SHAPES[figure]
        slots = np.column_stack([course[name] for name in _SLOT_FIELDS])
        kept = slots[course["x"] < CLEARED_FROM]
        pace = course["speed"] / STANDARD_DT
        empty = -1, 0, 0, 0, 0, 0, pace
        placed = figure, PLACED_AT, shape.y, shape.width, shape.height, 0, pace
        slots = np.array([*[empty] * SLOTS, *kept, placed])[-SLOTS:]
        for name, values in zip(_SLOT_FIELDS, slots.T, strict=True):
            course[name] = values
        course["gap"] = 45 * course["speed"]  # time for a whole jump


def inputs_facing(
    policy: Policy, figure: int, distances: NDArray[np.float64], speeds: NDArray[np.float64]
) -> Inputs:
    """What a dino on the ground senses of one obstacle: a row for each distance and speed."""
    return readings(policy.sensors, facing(figure, distances[:, None], speeds), new_dinos(1))
