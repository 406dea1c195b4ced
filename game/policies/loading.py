"""Opening a policy of any kind."""

from collections.abc import Sequence
from pathlib import Path

from brain import graph
from brain.errors import InputError
from brain.files import format_of
from game.policies import q_table
from game.policies.graph import GraphBrain
from game.policies.interface import Policy
from game.policies.mlp import Brain
from game.policies.onnx_model import OnnxPolicy
from game.policies.paths import policy_file
from game.world.sensors import sensors_named

KINDS: dict[str, type[Policy]] = {
    "brain": Brain,
    graph.FORMAT: GraphBrain,
    q_table.FORMAT: q_table.QTable,
}


def kind_of(file: Path) -> type[Policy]:
    """A file of no known format is read as a brain, whose reader then says what is wrong."""
    return OnnxPolicy if file.suffix.lower() == ".onnx" else KINDS.get(str(format_of(file)), Brain)


def load_policy(path: Path | None, sensors: str | Sequence[str] | None = None) -> Policy:
    """From a file, from a run folder, or with no path the bundled champion.

    `sensors` is for a file that does not state its own.
    """
    file = policy_file(path)
    kind = kind_of(file)
    policy = OnnxPolicy.read(file, sensors) if kind is OnnxPolicy else kind.read(file)
    if sensors is not None and policy.sensors != sensors_named(sensors):
        raise InputError(f"{file} has sensors of its own: {', '.join(policy.sensors)}")
    return policy
