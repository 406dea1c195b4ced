"""The page on which a running copy of a brain is changed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from pygame import FRect

from brain.errors import InputError
from game.evaluation.sandbox import Pokes, Sandbox
from game.evaluation.survival import Evaluation
from game.policies.interface import Policy
from game.policies.loading import load_policy
from game.training.library import quick_exam
from game.ui import theme
from game.ui.canvas import columns, take_bottom, take_top
from game.ui.controls import Control, Group
from game.ui.decision import Decision, warm_up
from game.ui.shell import toggle
from game.ui.sprites import BIRD_COLOUR, CACTUS_COLOUR, sprite
from game.ui.stage import Moment, Stage
from game.ui.timing import Metronome
from game.ui.words import counted
from game.ui.workshop.brain_editor import BrainEditor
from game.ui.workshop.desk import Desk, Naming, Page
from game.ui.workshop.figures import draw_survival
from game.ui.workshop.jobs import Latest
from game.ui.workshop.unit_map import SPEEDS, UnitMap
from game.ui.workshop.widgets import CHIP, SPACE, Choice, Widgets
from game.world.shapes import BIRD, SHAPES, SMALL_CACTUS

OBSTACLES = (0, 3, 5, 6, 7, 8)  # of SHAPES
THICKEST_FOG = 0.1
LOW_BIRD_Y = SHAPES[6].y


class Poke(Page):
    title, purpose = "Poke a brain", "Change a copy of a brain while it runs, and see what breaks"

    def __init__(self, desk: Desk) -> None:
        self._desk, self._stage, self._metronome = desk, Stage(), Metronome()
        self.sandbox: Sandbox | None = None
        self.name, self.paused, self.is_slow = "", False, False
        self.before, self.now = Latest[Evaluation](desk.workers), Latest[Evaluation](desk.workers)
        self.editor, self._map = BrainEditor(self._change), UnitMap(desk.workers)

    def take(self, name: str, policy: Callable[[], Policy]) -> None:
        def prepare() -> Sandbox:
            sandbox = Sandbox(policy())
            for fog in (0.0, THICKEST_FOG):  # each has code of its own
                warm_up(replace(sandbox.pokes, fog=fog).policy)
            return sandbox

        def show(sandbox: Sandbox) -> None:
            self.sandbox, self.name, self.paused = sandbox, name, False
            self.editor, self._map = BrainEditor(self._change), UnitMap(self._desk.workers)
            self.before, self.now = Latest(self._desk.workers), Latest(self._desk.workers)

        self._desk.do("Getting ready", prepare, show)

    def enter(self) -> None:
        if self.sandbox is None:
            self._take_file("champion", None)

    def controls(self) -> list[Group]:
        if not (sandbox := self.sandbox):
            return []
        runs = self._desk.watched.runs
        others = [
            Control(
                ("c",),
                "Poke the champion that comes with dinoevo",
                partial(self._take_file, "champion", None),
                "Champion",
                self.name == "champion",
            )
        ]
        if runs and runs[-1].trainer.progress.champion:
            folder = runs[-1].folder
            take, is_on = partial(self._take_file, folder.name, folder), self.name == folder.name
            others.append(Control(("t",), "Poke the best of this run", take, "This run", is_on))
        return [
            [
                Control(("space",), "Pause or go on", toggle(self, "paused"), "Pause", self.paused),
                Control(("right",), "Step one frame", self._step, "Step", repeats=True),
                Control(("-",), "Slow motion", toggle(self, "is_slow"), "Slow", self.is_slow),
                Control(("n",), "Start on a new course", sandbox.restart),
            ],
            others,
            self._stage.controls(),
        ]

    def update(self, seconds: float) -> None:
        if not (sandbox := self.sandbox):
            return
        for _ in range(0 if self.paused else self._metronome.frames(seconds, 0.25**self.is_slow)):
            sandbox.step()
        self._stage.update(seconds, False)
        original, poked = sandbox.pokes.original, sandbox.pokes.policy
        self.before.ask(original, partial(quick_exam, original))
        self.now.ask(poked, partial(quick_exam, poked))

    def draw(self, widgets: Widgets, area: FRect) -> None:
        if not (sandbox := self.sandbox):
            return
        canvas, simulation, pokes = widgets.canvas, sandbox.simulation, sandbox.pokes
        upper, lower = take_top(area, max(area.height * 0.46, 190))
        side = 290 if canvas.large else 330
        stage, survival = columns(upper, [upper.width - side - 10, side])
        left, world = columns(lower, [lower.width - side - 10, side])
        brain, chart = columns(left, [0.64, 0.36])
        decision, colours = (
            Decision.of(pokes.policy, simulation, 0, self.name),
            np.zeros(1, np.intp),
        )
        moment = Moment(simulation.courses, simulation.dinos, colours, 0, self.name, decision)
        self._stage.draw(canvas, stage, moment)
        unit = self.editor.draw(widgets, brain, pokes, decision)
        self._map.draw(canvas, chart, pokes, decision, unit)
        self._draw_survival(widgets, survival, pokes)
        self._draw_world(widgets, world, sandbox)

    def _draw_survival(self, widgets: Widgets, rect: FRect, pokes: Pokes) -> None:
        canvas, now = widgets.canvas, self.now.result
        note = f"on {now.courses} fresh courses" if now else "measuring"
        buttons, body = take_bottom(canvas.panel(rect, "Survival", note), CHIP + 4, 4)
        changes = f"With {counted(pokes.count, 'change')}" if pokes.count else "Not yet poked"
        upper, lower = take_top(body, body.height / 2, 0)
        draw_survival(canvas, upper, "Untouched", self.before.result, theme.MUTED)
        colour = theme.ACCENT if self.now.is_current else theme.HOVER
        draw_survival(canvas, lower, changes, now, colour)
        undo = partial(self._change, weights={}, off=frozenset(), speed=None, fog=None)
        keep = partial(setattr, self._desk, "naming", Naming(pokes.brain, f"{self.name} poked"))
        choices = [
            Choice("Undo all", undo if pokes.count else None, "The original was never changed."),
            Choice(
                "Save the copy",
                keep if pokes.brain is not pokes.original else None,
                "Keep the changed brain in the library.",
            ),
        ]
        for place, choice in zip(columns(buttons, [1, 1], SPACE), choices, strict=True):
            widgets.button(place, choice)

    def _draw_world(self, widgets: Widgets, rect: FRect, sandbox: Sandbox) -> None:
        canvas, course = widgets.canvas, sandbox.simulation.courses.state[0]
        body = canvas.panel(rect, "Its world", "click to put in its way")
        dials, buttons = take_bottom(body, min(body.height * 0.4, 96), 6)
        halves = take_top(buttons, (buttons.height - SPACE) / 2, SPACE)
        places = [place for half in halves for place in columns(half, [1, 1, 1], SPACE)]
        for place, figure in zip(places, OBSTACLES, strict=True):
            _draw_obstacle(widgets, place, figure, partial(sandbox.place, figure))
        speed, fog = float(course["speed"]), float(course["noise"])
        rows = [
            ("speed", f"{speed:.1f}", speed, SPEEDS, 0.5, "Chrome's game rises from 6 to 13."),
            ("fog", f"{fog:.3f}", fog, (0, THICKEST_FOG), 0.005, "Fog makes every sensor jitter."),
        ]
        for row, (name, shown, value, span, step, hint) in zip(
            take_top(dials, dials.height / 2, 0), rows, strict=True
        ):
            label, slider, reading = columns(row, [52, row.width - 104, 44], 4)
            canvas.text(name.title(), label.midleft, theme.NORMAL)
            widgets.slider(slider, value, span, step, partial(self._slide, name))
            ink = theme.MUTED if getattr(sandbox.pokes, name) is None else theme.YELLOW
            canvas.text(shown, reading.midright, theme.NORMAL, ink, "midright")
            canvas.hint(label, hint)

    def _take_file(self, name: str, path: Path | None) -> None:
        self.take(name, partial(load_policy, path))

    def _slide(self, name: str, value: float) -> None:
        is_own_fog = (
            name == "fog" and self.sandbox and value == self.sandbox.pokes.original.rules.noise
        )
        self._change(**{name: None if is_own_fog else value})

    def _change(self, **changes: Any) -> None:
        if sandbox := self.sandbox:
            try:
                sandbox.change(replace(sandbox.pokes, **changes))
            except InputError as error:
                self._desk.shell.say(str(error))

    def _step(self) -> None:
        self.paused = True
        if self.sandbox:
            self.sandbox.step()


def _draw_obstacle(widgets: Widgets, rect: FRect, figure: int, place: Callable[[], None]) -> None:
    canvas, shape = widgets.canvas, SHAPES[figure]
    canvas.box(rect, theme.HOVER if widgets.clickable(rect, place) else theme.RAISED, 6)
    label, picture = take_bottom(rect, 22, 0)
    canvas.text(shape.name, label.center, 13 if rect.width < 96 else theme.SMALL, anchor="center")
    name = {SMALL_CACTUS: "cactus-small", BIRD: "bird-1"}.get(shape.kind, "cactus-large")
    colour = theme.mix(BIRD_COLOUR if shape.kind == BIRD else CACTUS_COLOUR, theme.WHITE, 0.2)
    image = sprite(name, colour, max(1, int(picture.height * canvas.scale / 27)), None)
    image.set_alpha(255)
    x, y = canvas.pixels(picture).midbottom
    if shape.kind == BIRD:
        y -= round((LOW_BIRD_Y - shape.y) / 50 * (picture.height * canvas.scale - image.height))
    for member in range(shape.size):
        left = x + (member - shape.size / 2) * image.width
        canvas.surface.blit(image, image.get_rect(bottomleft=(left, y + 2)))
