"""dino info"""

from collections.abc import Iterator
from typing import Any

from game.cli.flags import BrainPath, Json
from game.cli.output import Output


def info(brain: BrainPath = None, /, *, json: Json = False) -> None:
    """Say what a brain file holds and where it came from."""
    from brain.network import Network
    from game.arena.files import brain_file

    output, file = Output(json), brain_file(brain)
    network = Network.load(file)
    facts = {
        "file": str(file),
        "sizes": list(network.sizes),
        "parameters": network.parameter_count,
        "activation": network.activation,
        "output_activation": network.output_activation,
    }
    for line in (*_lines(facts), *_lines(network.metadata)):
        output.say(line)
    output.result(facts | {"metadata": network.metadata})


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
