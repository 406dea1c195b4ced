"""dino info"""

from collections.abc import Iterator
from typing import Any

from game.cli.flags import BrainPath, Json
from game.cli.output import Output


def info(brain: BrainPath = None, /, *, json: Json = False) -> None:
    """Say what a brain file holds and where it came from."""
    from game.policies.loading import kind_of
    from game.policies.paths import policy_file

    output, file = Output(json), policy_file(brain)
    facts, metadata = kind_of(file).describe(file)
    for line in (*_lines({"file": str(file)} | facts), *_lines(metadata)):
        output.say(line)
    output.result({"file": str(file)} | facts | {"metadata": metadata})


def _lines(facts: dict[str, Any], indent: str = "") -> Iterator[str]:
    for name, value in facts.items():
        label = indent + name.replace("_", " ")
        if isinstance(value, dict) and len(indent) < 8:
            yield label if value else f"{label:20} unknown"
            yield from _lines(value, indent + "  ")
        elif isinstance(value, list | tuple):
            yield f"{label:20} {', '.join(map(str, value))}"
        else:
            yield f"{label:20} {round(value, 3) if isinstance(value, float) else value}"
