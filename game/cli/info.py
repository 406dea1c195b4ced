"""dino info"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from brain.files import format_of
from game.cli.flags import BrainPath, Json
from game.cli.output import Output


def info(brain: BrainPath = None, /, *, json: Json = False) -> None:
    """Say what a brain file holds and where it came from."""
    from game.arena.files import brain_file
    from game.arena.tables import FORMAT

    output, file = Output(json), brain_file(brain)
    facts, metadata = _of_table(file) if format_of(file) == FORMAT else _of_network(file)
    for line in (*_lines({"file": str(file)} | facts), *_lines(metadata)):
        output.say(line)
    output.result({"file": str(file)} | facts | {"metadata": metadata})


def _of_network(file: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    from brain.network import Network

    network = Network.load(file)
    facts = {
        "sizes": list(network.sizes),
        "parameters": network.parameter_count,
        "activation": network.activation,
        "output_activation": network.output_activation,
    }
    return facts, network.metadata


def _of_table(file: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    from game.arena.tables import QTable

    table = QTable.load(file)
    facts = {"bins": [axis.count for axis in table.anatomy.axes], "rows": len(table.q)}
    facts["rows_learnt"] = int(table.q.any(axis=1).sum())
    metadata = {"sensors": list(table.anatomy.sensors), "rules": msgspec.to_builtins(table.rules)}
    return facts, metadata | {"origin": table.origin}


def _lines(facts: dict[str, Any], indent: str = "") -> Iterator[str]:
    for name, value in facts.items():
        label = indent + name.replace("_", " ")
        if isinstance(value, dict) and len(indent) < 8:
            yield label if value else f"{label:20} unknown"
            yield from _lines(value, indent + "  ")
        elif isinstance(value, list):
            yield f"{label:20} {', '.join(map(str, value))}"
        else:
            yield f"{label:20} {round(value, 3) if isinstance(value, float) else value}"
