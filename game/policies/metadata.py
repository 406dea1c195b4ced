"""What a file of any kind says of the game: its sensors, its rules, and the policy's origin."""

from typing import Any, Self

import msgspec

from brain.errors import InputError, convert
from game.policies.interface import Policy
from game.world.challenges import changed_rules
from game.world.rules import BOUNDS, CHROME, RULES_VERSION, Rules
from game.world.sensors import DEFAULT_SENSORS, sensors_named

_BESIDE = ("challenge", *BOUNDS)
STATED = ("sensors", "rules", "rules_version", "origin", *_BESIDE)


class Metadata(msgspec.Struct):
    sensors: tuple[str, ...] = DEFAULT_SENSORS
    rules_version: int = RULES_VERSION
    rules: Rules = CHROME
    origin: dict[str, Any] = {}

    @classmethod
    def of(cls, policy: Policy) -> dict[str, Any]:
        return dict(
            msgspec.to_builtins(cls(policy.sensors, RULES_VERSION, policy.rules, policy.origin))
        )

    @classmethod
    def read(cls, stored: dict[str, Any]) -> Self:
        """A person who writes it may also give a `challenge`, or rule values beside the sensors."""
        given = convert(stored.get("rules", {}), dict[str, Any])
        beside = {name: stored[name] for name in _BESIDE if name in stored}
        plain = {"sensors": sensors_named(stored.get("sensors", "default")), "rules": CHROME}
        metadata = convert(stored | plain, cls)
        if metadata.rules_version > RULES_VERSION:
            raise InputError("it was made for newer rules: upgrade dinoevo")
        metadata.rules = changed_rules(changed_rules(CHROME, given), beside)
        return metadata

    def check_fits(self, inputs: int, outputs: int) -> None:
        if (inputs, outputs) != (len(self.sensors), 3):
            raise InputError(
                f"it has {inputs} inputs and {outputs} outputs, "
                f"not {len(self.sensors)} sensors and 3 actions"
            )
