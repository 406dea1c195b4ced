"""What the engine needs to know of a kind of policy."""

from abc import ABC, abstractmethod
from typing import ClassVar

from brain.errors import InputError
from game.engine.kernel import Weights
from game.engine.lanes_code import LanesCode
from game.engine.simulation import Simulation
from game.engine.vector import Vector
from game.world.courses import Courses


class Spec(ABC):
    """A policy without its numbers. Equal specs share their code, so make it a frozen dataclass."""

    threaded: ClassVar[bool] = True  # whether several threads may play it at once

    sensors: tuple[str, ...]

    @property
    @abstractmethod
    def parameter_count(self) -> int:
        """How many float32 numbers make one policy of this kind."""

    @property
    def memory_size(self) -> int:
        """How many float32 numbers each dino keeps from frame to frame. They start at 0."""
        return 0

    @abstractmethod
    def decide(self, lanes: LanesCode) -> Vector:
        """Write the code that gives each lane's action. It is called once, to compile that."""

    def checked(self, weights: Weights) -> Weights:
        """Rows of weights from outside, if its code can safely run on them."""
        if weights.shape[1:] != (self.parameter_count,):
            raise InputError(
                f"weights must have shape (players, {self.parameter_count}), not {weights.shape}"
            )
        return weights

    def start(self, weights: Weights, courses: Courses) -> Simulation:
        """New dinos: one for each row of `weights` on one course, or one on each course."""
        return Simulation(self, weights, courses)
