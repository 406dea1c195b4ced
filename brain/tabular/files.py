"""Models as people type them."""

import json
from typing import Any

from brain.errors import InputError, check_number
from brain.files import PathLike, naming, pasting_hint, read_text
from brain.tabular.model import MDP

MAX_BYTES = 16 << 20
_NOTES = ("name", "title", "description", "comment")


def read_model(path: PathLike) -> MDP:
    """JSON that `MDP.from_transitions` takes, by itself or under the key `transitions`."""
    text = read_text(path, MAX_BYTES)
    with naming(path):
        try:
            document = json.loads(text, object_pairs_hook=_without_repeats)
        except InputError:
            raise
        except (ValueError, RecursionError) as error:
            hint = pasting_hint(text.split("\n")[getattr(error, "lineno", 1) - 1])
            raise InputError(f"it is not valid JSON: {error}{hint}") from None
        if isinstance(document, dict) and "transitions" in map(str.lower, document):
            return _model(_without_repeats([(k.lower(), v) for k, v in document.items()]))
        if isinstance(document, dict) and isinstance(document.get("discount"), int | float):
            raise InputError('beside a "discount", the states must be under "transitions"')
        return MDP.from_transitions(document)


def _model(document: dict[str, Any]) -> MDP:
    for key, value in document.items():
        if key not in ("transitions", "discount") and not (key in _NOTES and type(value) is str):
            raise InputError(
                f'{key!r:.40} would be ignored: beside "transitions" only "discount" is read, '
                "and rewards belong in the outcomes, as [next state, probability, reward]"
            )
    model = MDP.from_transitions(document["transitions"])
    model.discount = check_number("discount", document.get("discount", model.discount), 0, 1)
    return model


def _without_repeats(items: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in items:
        if key in found:
            raise InputError(f"{key!r:.40} is given twice")
        found[key] = value
    return found
