"""The settings of a run that someone is still choosing, and the command that would start it."""

import os
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from brain.errors import InputError
from game.policies.interface import Policy
from game.training.settings import Settings
from game.training.starting import settings_for
from game.training.trainer import Trainer

# When values do not go together, the one that comes later here gets the blame.
_ORDER = ("preset", "challenge", "strategy", "sensors", "hidden", "derive", "population")


@dataclass(frozen=True, eq=False)
class Draft:
    """`values` holds only what was chosen, under the names of the flags, and may have mistakes."""

    values: Mapping[str, Any] = field(default_factory=dict)
    start: Policy | None = None  # the brain in the file that `values` names under "from"

    def changed(self, **values: Any) -> Self:
        """A value of None goes back to its default."""
        kept = {name: each for name, each in {**self.values, **values}.items() if each is not None}
        return replace(self, values=kept, start=self.start if "from" in kept else None)

    def chosen(self, values: Mapping[str, Any]) -> Self:
        """As `changed`, but a value that makes no difference is left out of the command."""
        draft = self.changed(**values)
        for name in [name for name in values if name != "from"]:
            shorter = draft.changed(**{name: None})
            if not (draft.errors or shorter.errors) and shorter.settings == draft.settings:
                draft = shorter
        return draft

    @property
    def settings(self) -> Settings:
        """With a default in the place of each value that has an error."""
        return self._checked[0]

    @property
    def errors(self) -> dict[str, str]:
        """A message for each value that cannot be used."""
        return self._checked[1]

    def sample(self) -> Policy:
        """A member of the first generation."""
        trainer = Trainer(replace(self.settings, population=2), self.start)
        return trainer.settings.policy(trainer.progress.strategy["population"][0], 0)

    def flags(self) -> list[str]:
        words = []
        for name, value in self.values.items():
            flag = f"--{name.replace('_', '-')}"
            if isinstance(value, bool):
                words += [flag] * value
            elif name == "derive":
                words += [word for formula in value for word in (flag, formula)]
            elif isinstance(value, list | tuple):
                words += [flag, ",".join(map(str, value)) or "none"]
            else:
                words += [flag, str(value)]
        return words

    @cached_property
    def _checked(self) -> tuple[Settings, dict[str, str]]:
        try:
            return settings_for(self.values, self.start), {}
        except InputError:
            settings, errors, sound = settings_for({}, self.start), {}, dict[str, Any]()
        for name in sorted(self.values, key=lambda name: (*_ORDER, name).index(name)):
            try:
                settings = settings_for(sound | {name: self.values[name]}, self.start)
                sound[name] = self.values[name]
            except InputError as error:
                errors[name] = str(error)
        return settings, errors


def command_line(words: list[str]) -> str:
    """As the user's shell needs it."""
    if os.name != "nt":
        return shlex.join(words)
    return " ".join(word if re.fullmatch(r"[\w.:\\-]+", word) else f'"{word}"' for word in words)
