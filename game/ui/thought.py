"""What one brain makes of one moment."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from brain.network import Floats, Network
from game.arena.anatomy import Anatomy
from game.arena.brains import Brain
from game.arena.sight import ahead, readings
from game.world.courses import Courses
from game.world.dino import new_dinos
from game.world.lanes import Record, Records


@dataclass(frozen=True)
class Thought:
    brain: Brain
    seen: Records  # one FRAME
    dino: Record
    caption: str

    @cached_property
    def inputs(self) -> Floats:
        row: Floats = readings(self.brain.anatomy.sensors, self.seen, self.dino)[0]
        return row

    @cached_property
    def values(self) -> list[Floats]:
        return network_of(self.brain).inspect(self.inputs).activations

    @property
    def action(self) -> int:
        return int(self.values[-1].argmax())


def warm_up(anatomy: Anatomy) -> None:
    """Compile what thoughts need. Call it off the window's thread."""
    readings(anatomy.sensors, ahead(Courses.from_seeds([0])), new_dinos(1))
    network, inputs = anatomy.network(), [0.0] * len(anatomy.sensors)
    network.predict(inputs)
    network.predict([inputs])


@lru_cache(maxsize=2)
def network_of(brain: Brain) -> Network:
    return brain.network()


@lru_cache(maxsize=2)
def matrices_of(brain: Brain) -> list[Floats]:
    return [matrix for matrix, _ in network_of(brain).layers()]
