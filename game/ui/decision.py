"""What one policy makes of one moment."""

from dataclasses import dataclass
from functools import cached_property

from brain.network import Floats
from game.engine.block import Memory
from game.engine.inputs import ahead, readings
from game.engine.simulation import Simulation
from game.policies.interface import Policy
from game.world.courses import Courses
from game.world.lanes import Record, Records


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
    """Compile what decisions need. Call it off the window's thread."""
    simulation = policy.start(Courses.from_seeds([0], rules=policy.rules))
    simulation.advance(1)
    decision = Decision.of(policy, simulation, 0, "")
    _ = decision.values, decision.action
