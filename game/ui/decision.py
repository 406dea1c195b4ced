"""What one policy makes of one moment."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from brain.network import Floats
from game.engine.block import Memory
from game.engine.inputs import ahead, facing, readings
from game.engine.rollout import roll_out
from game.engine.simulation import Simulation
from game.policies.interface import Policy
from game.world.courses import Courses
from game.world.dino import new_dinos
from game.world.lanes import Record, Records
from game.world.shapes import FIELD_WIDTH


@dataclass(frozen=True)
class Decision:
    policy: Policy
    seen: Records  # one FRAME
    dino: Record
    memory: Memory
    caption: str

    @classmethod
    def of(cls, policy: Policy, simulation: Simulation, index: int, caption: str) -> "Decision":
        """The next one of a dino on a simulation's one course."""
        dino, memory = simulation.dinos[index], simulation.memory[index]
        return cls(policy, ahead(simulation.courses), dino, memory, caption)

    @classmethod
    def facing(cls, policy: Policy, shape: int, caption: str = "") -> "Decision":
        """That of a new dino on the ground, with one obstacle ahead."""
        seen = facing(shape, FIELD_WIDTH, policy.rules.start_speed)
        memory = np.zeros(policy.spec.memory_size, np.float32)
        return cls(policy, seen, new_dinos(1)[0], memory, caption)

    @cached_property
    def inputs(self) -> Floats:
        row: Floats = readings(self.policy.sensors, self.seen, self.dino)[0]
        return row

    @cached_property
    def values(self) -> Floats:
        """Of every unit, if the policy is a network, or else of its inputs alone."""
        policy = self.policy
        return policy.activations(self.inputs, self.memory) if policy.wiring else self.inputs

    @cached_property
    def action(self) -> int:
        return int(self.policy.actions(self.inputs[None], self.memory)[0])


def warm_up(policy: Policy) -> None:
    """Compile what decisions and playbacks need. Call it off the window's thread."""
    simulation = policy.start(Courses.from_seeds([0], rules=policy.rules))
    roll_out(new_dinos(1), simulation.courses.copy(), simulation.keys(1))
    decision = Decision.of(policy, simulation, 0, "")
    _ = decision.values, decision.action
