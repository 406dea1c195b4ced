"""The settings that the workshop offers: each with its choices, its text box and its help."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from game.training.drafts import Draft
from game.training.settings import Settings
from game.world.challenges import CHALLENGES
from game.world.sensors import SENSORS, definition

Values = Mapping[str, Any]


class Option(NamedTuple):
    label: str
    values: Values
    on: bool
    hint: str = ""


@dataclass(frozen=True)
class Field:
    name: str  # of the setting
    label: str
    help: str
    options: Callable[[Draft], Sequence[Option]]
    example: str = ""  # for its text box
    parse: Callable[[str], Any] = str

    def error(self, draft: Draft) -> str:
        message = draft.errors.get(self.name, "")
        if message and self.parse is _number:
            is_whole = isinstance(getattr(draft.settings, self.name), int)
            if not isinstance(draft.values[self.name], int if is_whole else int | float):
                return f"{self.label} must be a {'whole ' * is_whole}number, written in digits."
        return message[:1].upper() + message[1:]

    def has_box(self, draft: Draft) -> bool:
        is_grown = self.name == "hidden" and draft.settings.strategy == "neat"
        return bool(self.example) and not is_grown

    def typed(self, draft: Draft) -> str:
        """What its text box shows: a value that no option stands for, or any formula."""
        value = draft.values.get(self.name, getattr(draft.settings, self.name) or "")
        if self.name == "derive":
            return "; ".join(draft.values.get("derive", draft.settings.derive))
        is_option = any(option.on for option in self.options(draft))
        if self.name != "fitness" and is_option and self.name not in draft.errors:
            return ""
        return ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value)

    def summary(self, draft: Draft, other: Draft) -> str:
        """Its value in a few words, which tell it from the other's."""
        if self.name == "sensors":
            own, others = draft.settings.sensors, other.settings.sensors
            more = [f"with {definition(name).label}" for name in own if name not in others]
            fewer = [f"no {definition(name).label}" for name in others if name not in own]
            if len(more + fewer) > 2 and len(own) != len(others):
                return (
                    f"only {definition(own[0]).label}" if len(own) == 1 else f"{len(own)} sensors"
                )
            return ", ".join(more + fewer) or "the same sensors"
        chosen = [option.label for option in self.options(draft) if option.on]
        return f"{self.label.lower()} {chosen[0] if chosen else self.typed(draft)}"


def _among(name: str, choices: Mapping[str, Any]) -> Callable[[Draft], list[Option]]:
    def options(draft: Draft) -> list[Option]:
        now, is_sound = getattr(draft.settings, name), name not in draft.errors
        return [Option(text, {name: v}, is_sound and v == now) for text, v in choices.items()]

    return options


def _numbers(name: str, *numbers: float) -> Callable[[Draft], list[Option]]:
    return _among(name, {f"{number:g}": number for number in numbers})


def _number(text: str) -> float | str:
    """What is no number stays text, for the settings to refuse."""
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text


def _layers(draft: Draft) -> list[Option]:
    if draft.settings.strategy == "neat":
        return [
            Option("grown by NEAT", {"hidden": None}, True, "With NEAT there is none to choose.")
        ]
    shapes = (), (2,), (4,), (8,), (8, 8), (16, 16), (8, 8, 8)
    return _among("hidden", {",".join(map(str, sizes)) or "none": sizes for sizes in shapes})(draft)


_SENSOR_HINTS = {
    "distance": "How far away the next obstacle is.",
    "width": "How wide the next obstacle is.",
    "height": "How tall the next obstacle is.",
    "clearance": "The room under the next obstacle: 0 for a cactus, and more for a high bird.",
    "speed": "How fast the dino runs.",
    "altitude": "How high above the ground the dino is.",
    "vertical_velocity": "How fast the dino rises or falls.",
    "time_to_contact": "The seconds until the next obstacle reaches the dino.",
    "recent_jumps": "How much it has chosen to jump just now, before a slow key has come down.",
    "recent_ducks": "How much it has chosen to duck just now, before a slow key has come down.",
    "arrival": "The seconds until the next obstacle is level with the dino, at its true pace.",
    **{
        f"next_{name}": f"The {name} of the obstacle after the next."
        for name in ("distance", "width", "height", "clearance", "arrival")
    },
}


def _sensors(draft: Draft) -> list[Option]:
    now = draft.values["sensors"] if "sensors" in draft.errors else draft.settings.sensors
    return [
        Option(
            sensor.label,
            {"sensors": tuple(each for each in SENSORS if (each in now) != (each == name))},
            name in now,
            f"{_SENSOR_HINTS.get(name, '')} In a formula: {name}".strip(),
        )
        for name, sensor in SENSORS.items()
    ]


_STRATEGIES = {
    "genetic": (("genetic", False), "The fittest become parents, and their children are mutated."),
    "evolution strategy": (("es", False), "One brain moves towards the fitter of its variations."),
    "hall of fame": (("hall-of-fame", False), "Children come from the best brains ever seen."),
    "NEAT": (("neat", False), "Brains start with no hidden unit, and grow units and links."),
    "NEAT with memory": (("neat", True), "As NEAT, and links may loop back, to remember."),
}


def _strategies(draft: Draft) -> list[Option]:
    now = draft.settings.strategy, draft.settings.recurrent
    return [
        Option(label, {"strategy": kind[0], "recurrent": kind[1] or None}, kind == now, hint)
        for label, (kind, hint) in _STRATEGIES.items()
    ]


_CHALLENGE_HINTS = {
    "none": "Chrome's own game.",
    "human": "Every key is pressed a fifth of a second late, as a person's is.",
    "fog": "Every sensor is a little wrong, and differently so in each frame.",
    "crowded": "Obstacles stand closer together, and birds come from the start.",
    "gauntlet": "Crowded, and with a person's slow reactions.",
}


def _challenges(draft: Draft) -> list[Option]:
    now = draft.settings.rules
    return [
        Option(name, {"challenge": name}, rules == now, _CHALLENGE_HINTS.get(name, str(rules)))
        for name, rules in CHALLENGES.items()
    ]


def _seeds(draft: Draft) -> list[Option]:
    other = Option("random", {"seed": secrets.randbelow(10**6)}, False, "Draw another seed.")
    return [*_numbers("seed", 1, 2, 3)(draft), other]


def _formulas(text: str) -> tuple[str, ...]:
    return tuple(formula.strip() for formula in text.split(";") if formula.strip())


MANY_JUMPS = "frames + 50*jumps"

FIELDS = {
    field.name: field
    for field in (
        Field(
            "population",
            "Population",
            "The dinos in each generation. More of them try more ideas, and take longer.",
            _numbers("population", 10, 20, 50, 100, 200, 500, 2000),
            "or a number",
            _number,
        ),
        Field(
            "hidden",
            "Layers",
            "The units in each hidden layer, between the sensors and the three actions.",
            _layers,
            "or sizes, as in 12,6",
        ),
        Field("sensors", "Sensors", "All that a brain is told. Click one on or off.", _sensors),
        Field("strategy", "Strategy", "How each generation leads to the next.", _strategies),
        Field("challenge", "Challenge", "The game that they must learn.", _challenges),
        Field(
            "fitness",
            "Fitness",
            "What to breed for: a formula of frames, score, crashed, jumps, ducked and airborne.",
            _among("fitness", {"survival": None, "many jumps": MANY_JUMPS}),
            "or a formula, as in frames + ducked",
        ),
        Field(
            "derive",
            "Own sensors",
            "More sensors, each a formula of the others. Put a ; between two.",
            _among("derive", {"none": (), "gap": ("gap = next_distance - distance",)}),
            "or a formula, as in eta = distance / speed",
            _formulas,
        ),
        Field(
            "seed",
            "Seed",
            "Decides all the luck. The same settings and seed give the same run again.",
            _seeds,
            "or a number",
            _number,
        ),
        Field(
            "sigma",
            "Mutation",
            "How far a child's weights stray from its parent's.",
            _numbers("sigma", 0, 0.01, 0.03, Settings.sigma, 0.3, 1, 3),
            "or a number",
            _number,
        ),
        Field(
            "averaging",
            "Averaging",
            "How fast one dino follows the average of all parents. With 0 there is no such dino.",
            _numbers("averaging", 0, 0.05, Settings.averaging, 1),
            "or a number",
            _number,
        ),
        Field(
            "drills",
            "Drills",
            "Short tests, cut from where earlier brains crashed. A new population takes fewer.",
            _numbers("drills", 0, 10, Settings.drills, 100),
            "or a number",
            _number,
        ),
    )
}

PRESETS: dict[str, tuple[Values, str]] = {
    "Standard": ({}, "What dinoevo does when it is told nothing."),
    "Small herd": ({"population": 20}, "Few enough dinos to follow each one."),
    "Tiny brain": (
        {"hidden": (), "sensors": ("distance", "clearance", "speed")},
        "Three sensors, wired straight to the actions.",
    ),
    "Growing brain": ({"strategy": "neat"}, _STRATEGIES["NEAT"][1]),
    "Slow reactions": ({"challenge": "human"}, _CHALLENGE_HINTS["human"]),
    "Keen jumper": ({"fitness": MANY_JUMPS}, "Every jump earns fitness, needed or not."),
    "Classic": ({"preset": "classic"}, "Fifty dinos, a hall of fame and no drills."),
}
