"""A brain as one self-contained script for the browser's console."""

import json
from dataclasses import dataclass
from importlib.resources import files
from typing import Self

from brain.activations import ELEMENTWISE
from brain.tracing import Traced
from game.arena.brains import Brain
from game.world.rules import Rules
from game.world.sensors import SENSORS

_INFIX = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}
_FUNCTIONS = {"minimum": "min", "maximum": "max", "absolute": "abs"}


@dataclass(eq=False)
class _Expression(Traced):
    """JavaScript that rounds to float32 after each operation, as the kernel does."""

    text: str

    def apply(self, operation: str, *operands: Self | float) -> Self:
        texts = [x.text if isinstance(x, _Expression) else f"f({float(x)!r})" for x in operands]
        if operation in _INFIX:
            return type(self)(f"f({texts[0]} {_INFIX[operation]} {texts[1]})")
        return type(self)(f"f(Math.{_FUNCTIONS.get(operation, operation)}({', '.join(texts)}))")


def source(name: str) -> str:
    return (files("game.browser") / name).read_text("utf-8")


def rules_in_browser(brain: Brain) -> Rules:
    """Chrome's, and of the brain's handicaps only a steady delay of whole standard frames."""
    return Rules(delay=round(brain.rules.delay * 60 / 1000) * 1000 / 60)


def pilot_script(brain: Brain, name: str) -> str:
    anatomy = brain.anatomy
    sensors = [SENSORS[sensor] for sensor in anatomy.sensors]
    data = {
        "name": name,
        "sensors": [[s.label, s.field, s.zero, 1 / s.scale] for s in sensors],
        "delay": rules_in_browser(brain).delay,
        "sizes": anatomy.sizes,
        "weights": [float(str(weight)) for weight in brain.weights],  # the shortest exact digits
    }
    # All that comes from a file is inside this one JSON value, which is pure ASCII.
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    layers = _layer(anatomy.activation), _layer(anatomy.output_activation)
    arguments = ",\n".join([text, *layers, source("pacer.js").rstrip()])
    return f"{source('pilot.js').rstrip()}(\n{arguments},\n);\n"


def _layer(activation: str) -> str:
    if activation == "softmax":
        return "(sums, f, softmax) => softmax(sums)"
    return f"(sums, f) => sums.map((x) => {ELEMENTWISE[activation].value(_Expression('x')).text})"
