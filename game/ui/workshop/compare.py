"""The page on which two runs that differ in one setting are chosen."""

import math
from functools import partial

from pygame import FRect

from game.policies.interface import Policy
from game.training.drafts import Draft, command_line
from game.ui import theme
from game.ui.canvas import Canvas, columns, take_bottom, take_top
from game.ui.sprites import sprite
from game.ui.workshop.desk import Desk, Page
from game.ui.workshop.diagram import draw_diagram
from game.ui.workshop.fields import FIELDS, MANY_JUMPS, Values
from game.ui.workshop.form import FieldRow
from game.ui.workshop.jobs import Latest
from game.ui.workshop.new_run import NewRun
from game.ui.workshop.pair import Pair
from game.ui.workshop.pair_view import SIDE_COLOURS, PairView, draw_badge
from game.ui.workshop.widgets import BUTTON, CHIP, ERROR, Choice, Widgets, setter

# What can be compared, each with a first suggestion for the second side.
RIVALS: dict[str, Values] = {
    "population": {"population": 20},
    "hidden": {"hidden": ()},
    "sensors": {"sensors": ("distance",)},
    "sigma": {"sigma": 0},
    "averaging": {"averaging": 0},
    "drills": {"drills": 0},
    "strategy": {"strategy": "es", "recurrent": None},
    "challenge": {"challenge": "fog"},
    "fitness": {"fitness": MANY_JUMPS},
    "derive": {"derive": ("gap = next_distance - distance",)},
}
LENGTHS = (10, 20, 40, 80)


class Compare(Page):
    title, purpose = "Compare", "Evolve two runs that differ in one setting, side by side"

    def __init__(self, desk: Desk, new_run: NewRun) -> None:
        self._desk, self._new_run = desk, new_run
        self.generations = LENGTHS[1]
        self.view: PairView | None = None
        self._vary("population")

    def enter(self) -> None:
        self._make_drafts()

    def update(self, seconds: float) -> None:
        if self.view:
            self.view.pair.update(seconds)

    def stop(self) -> None:
        if self.view:
            self.view.pair.stop()
        self.view = None

    def draw(self, widgets: Widgets, area: FRect) -> None:
        if self.view:
            self.view.draw(widgets, area)
            return
        canvas = widgets.canvas
        top, area = take_top(area, 86)
        bottom, middle = take_bottom(area, 128 if canvas.large else 150)
        body = canvas.panel(top, "Which setting makes a difference?")
        names = list(RIVALS)
        for name, place in zip(
            names,
            columns(take_top(body, BUTTON)[0], [len(FIELDS[name].label) + 5 for name in names], 5),
            strict=True,
        ):
            field, is_on = FIELDS[name], name == self.varied
            widgets.button(place, Choice(field.label, partial(self._vary, name), field.help, is_on))
        for side, panel in enumerate(columns(middle, [1, 1])):
            self._draw_side(widgets, panel, side)
        self._draw_start(widgets, bottom)

    def _draw_side(self, widgets: Widgets, rect: FRect, side: int) -> None:
        canvas, field = widgets.canvas, FIELDS[self.varied]
        body = canvas.panel(rect, " ")
        draw_badge(canvas, FRect(body.left, rect.top + 8, body.width, 24), side, self._names[side])
        row = FieldRow(
            widgets, field, self.drafts[side], partial(self._change, side), "", str(side)
        )
        place, rest = take_top(body.move(0, 4), row.height(body.width), 4)
        row.draw(place)
        draft = self.drafts[side]
        if self.varied == "population":
            _draw_herd(canvas, rest, draft.settings.population, SIDE_COLOURS[side])
        elif rest.height > 110 and (policy := self._samples[side].ask(draft, draft.sample)):
            draw_diagram(canvas, rest.inflate(-120, -8), policy)

    def _draw_start(self, widgets: Widgets, rect: FRect) -> None:
        canvas = widgets.canvas
        body = canvas.panel(rect, "The same for both")
        body, right = columns(body, [body.width - 260, 250])
        shared = self._new_run.draft.changed(**dict.fromkeys([*RIVALS[self.varied], "seed"]))
        flags = command_line(shared.flags())
        text = f"From the New run page: {flags}" if flags else "All other settings are standard."
        colour = theme.YELLOW if flags else theme.MUTED
        line = canvas.text(text, (body.left, body.top + 8), colour=colour, room=body.width - 130)
        if flags:
            reset = Choice("Use standard", self._reset, "Put the New run page back to Standard.")
            widgets.chips(FRect(line.right + 10, line.centery - CHIP / 2, 120, CHIP), [reset])
        seeds = FIELDS["seed"].options(self.drafts[0])
        seed = self.drafts[0].settings.seed
        rows = {
            "Seed": [Choice(o.label, partial(self._reseed, o.values), o.hint, o.on) for o in seeds]
            + [Choice(str(seed), lambda: None, on=True)] * (not any(o.on for o in seeds)),
            "Generations": [
                Choice(str(n), setter(self, "generations", n), on=n == self.generations)
                for n in LENGTHS
            ],
        }
        pitch = (body.height - 22) / 2
        for number, (label, choices) in enumerate(rows.items()):
            y = body.top + 22 + (number + 0.5) * pitch
            canvas.text(label, (body.left, y), theme.NORMAL)
            widgets.chips(FRect(body.left + 112, y - CHIP / 2, body.width - 112, CHIP), choices)
        button, note = take_bottom(right, BUTTON + 6)
        problem = self._problem
        text = problem or "Both will run on the same courses, and stay in the library."
        canvas.paragraph(text, note.move(0, -8), colour=ERROR if problem else theme.MUTED)
        widgets.button(button, Choice("Start both", None if problem else self._start), True)

    @property
    def _names(self) -> list[str]:
        first, second = self.drafts
        summary = FIELDS[self.varied].summary
        return [summary(first, second), summary(second, first)]

    @property
    def _problem(self) -> str:
        if wrong := [name for draft in self.drafts for name in draft.errors]:
            page = "above" if wrong[0] == self.varied else "on the New run page"
            return f"First correct the mistake {page}."
        first, second = (draft.settings for draft in self.drafts)
        return "The two sides are the same. Change one." if first == second else ""

    def _vary(self, name: str) -> None:
        self.varied, self._own = name, [dict[str, object](), dict(RIVALS[name])]
        self._samples = [Latest[Policy](self._desk.workers) for _ in SIDE_COLOURS]
        self._make_drafts()

    def _change(self, side: int, values: Values) -> None:
        self._own[side] |= values
        self._make_drafts()

    def _reset(self) -> None:
        self._new_run.set_up({})
        self._make_drafts()

    def _reseed(self, values: Values) -> None:
        self._new_run.draft = self._new_run.draft.changed(**values)
        self._make_drafts()

    def _make_drafts(self) -> None:
        self.drafts: list[Draft] = [self._new_run.draft.changed(**own) for own in self._own]

    def _start(self) -> None:
        drafts = [draft.changed(generations=self.generations) for draft in self.drafts]
        self.view = PairView(Pair(self._desk, drafts, self._names), self.stop)


def _draw_herd(canvas: Canvas, rect: FRect, dinos: int, colour: theme.Colour) -> None:
    """One picture for each dino, or as many as fit when they overlap."""
    image, pixels = sprite("run-1", colour, max(1, round(canvas.scale))), canvas.pixels(rect)
    room = pixels.width - image.width, pixels.height - image.height
    pitch = min(max(math.sqrt(room[0] * max(room[1], 0) / dinos), 4), image.width)
    across = int(room[0] / pitch) + 1
    for dino in range(min(dinos, across * (int(room[1] / pitch) + 1))):
        row, column = divmod(dino, across)
        canvas.surface.blit(image, (pixels.left + column * pitch, pixels.top + row * pitch))
