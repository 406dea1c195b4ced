"""A policy as one self-contained script for the browser's console."""

import json
from importlib.resources import files

from brain.javascript import traced_function
from game.policies.interface import Policy
from game.world.rules import Rules
from game.world.sensors import definition, sense


def source(name: str) -> str:
    return (files("game.browser") / name).read_text("utf-8")


def rules_in_browser(policy: Policy) -> Rules:
    """Chrome's, and of the policy's handicaps only a steady delay of whole standard frames."""
    return Rules(delay=round(policy.rules.delay * 60 / 1000) * 1000 / 60)


def pilot_script(policy: Policy, name: str) -> str:
    data = {
        "name": name,
        "sensors": [[s.label, abs(s.scale)] for s in map(definition, policy.sensors)],
        "delay": rules_in_browser(policy).delay,
    }
    # All text that comes from a file is inside this one JSON value, which is pure ASCII.
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    inputs = traced_function(
        lambda value: sense(policy.sensors, lambda sensor: value(f"x.{sensor.field}"), None),
        single=False,
    )
    arguments = ",\n".join([text, inputs, policy.javascript(), source("pacer.js").rstrip()])
    return f"{source('pilot.js').rstrip()}(\n{arguments},\n);\n"
