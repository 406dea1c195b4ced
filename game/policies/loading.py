"""Opening a policy of any kind."""

from pathlib import Path

from brain import graph
from brain.files import format_of
from game.policies import q_table
from game.policies.graph import GraphBrain
from game.policies.interface import Policy
from game.policies.mlp import Brain
from game.policies.paths import policy_file

KINDS: dict[str, type[Policy]] = {
    "brain": Brain,
    graph.FORMAT: GraphBrain,
    q_table.FORMAT: q_table.QTable,
}


def kind_of(file: Path) -> type[Policy]:
    """A file of no known format is read as a brain, whose reader then says what is wrong."""
    return KINDS.get(str(format_of(file)), Brain)


def load_policy(path: Path | None) -> Policy:
    """From a file, from a run folder, or with no path the bundled champion."""
    file = policy_file(path)
    return kind_of(file).read(file)
