"""The controls of time and mutation in the evolution scene."""

from collections.abc import Callable
from functools import partial

from game.ui.controls import Control, Group, Readout
from game.ui.lab.session import MAX, Session, Speed
from game.ui.shell import toggle
from game.ui.timing import SPEEDS, faster, slower

SIGMAS = (0.01, 0.02, 0.04, 0.06, 0.1, 0.15, 0.25, 0.4, 0.6, 1.0, 2.0)
RATES = (0.0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1.0)
HINTS = {
    "sigma": "Mutation strength: how far a child's weights may stray from its parent's.",
    "rate": "Mutation rate: the share of a child's weights that mutate at all.",
}


def time_controls(session: Session, step: Callable[[], None]) -> list[Group]:
    def set_speed(speed: Speed) -> Callable[[], None]:
        return lambda: setattr(session, "speed", speed)

    speed, is_max = session.speed, session.speed == MAX
    now = speed if not isinstance(speed, str) else 1
    down = SPEEDS[-1] if is_max else slower(now)
    up: Speed = MAX if is_max or now >= SPEEDS[-1] else faster(now)
    return [
        [
            Control(
                ("space", "p"), "Pause or go on", toggle(session, "paused"), "Pause", session.paused
            ),
            Control(("right", "."), "Step a little way on", step, "Step", repeats=True),
        ],
        [
            Control(("-",), "Slower", set_speed(down), "\N{MINUS SIGN}"),
            Readout(
                "max" if is_max else f"{session.pace:.0f}x",
                "000x",
                "How many times faster than the real game",
            ),
            Control(("+", "="), "Faster", set_speed(up), "+"),
            Control(
                ("a",),
                "Automatic speed: slow for what is new",
                set_speed(1 if speed == "auto" else "auto"),
                "Auto",
                speed == "auto",
            ),
            Control(("x",), "Maximum speed", set_speed(1 if is_max else MAX), "Max", is_max),
        ],
        [
            Control(("return",), "Go to the next act", session.next_act),
            Control(("n",), "Skip this generation", partial(session.skip, 1), "Skip"),
            Control(("t",), "Skip ten generations", partial(session.skip, 10), "+10"),
        ],
    ]


def act_controls(session: Session) -> list[Control]:
    return [
        Control((str(number),), f"Show the act: {act.title.lower()}", partial(session.show, act))
        for number, act in enumerate(session.acts, 1)
    ]


def mutation_controls(session: Session) -> list[Group]:
    settings = session.coming_settings

    def dial(name: str, label: str, steps: tuple[float, ...], keys: str) -> Group:
        value = getattr(settings, name)
        less = max((step for step in steps if step < value), default=value)
        more = min((step for step in steps if step > value), default=value)
        return [
            Control(
                (keys[0],),
                f"Lower the mutation {label}",
                partial(session.change, **{name: less}),
                "\N{MINUS SIGN}",
            ),
            Readout(f"{label} {value:.2g}", f"{label} 0.00", HINTS[name]),
            Control(
                (keys[1],),
                f"Raise the mutation {label}",
                partial(session.change, **{name: more}),
                "+",
            ),
        ]

    dials = [dial("sigma", "strength", SIGMAS, "jk")]
    return dials if settings.strategy == "es" else [*dials, dial("rate", "rate", RATES, "ui")]
