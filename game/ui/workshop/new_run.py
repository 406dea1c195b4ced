"""The page on which a run is set up."""

from functools import partial
from pathlib import Path

import pygame
from pygame import FRect

from brain.errors import InputError
from game.policies.interface import Policy
from game.policies.paths import policy_name
from game.training.drafts import Draft, command_line
from game.training.library import RUNS, check_name
from game.training.run import Run
from game.training.settings import Settings
from game.ui import theme
from game.ui.canvas import GAP, PADDING, RADIUS, Canvas, columns, take_bottom, take_top
from game.ui.controls import Control, Group
from game.ui.workshop.desk import Desk, Page
from game.ui.workshop.diagram import draw_diagram
from game.ui.workshop.editor import Editor
from game.ui.workshop.fields import FIELDS, PRESETS, Values
from game.ui.workshop.form import LABEL_WIDTH, FieldRow
from game.ui.workshop.jobs import Latest
from game.ui.workshop.widgets import BUTTON, CHIP, ERROR, Choice, Scroll, Widgets

SHOWN = ("population", "hidden", "sensors", "strategy", "challenge", "fitness", "derive", "seed")


class NewRun(Page):
    title, purpose = "New run", "Choose the settings of a run, and start it"

    def __init__(self, desk: Desk) -> None:
        self._desk, self._scroll = desk, Scroll()
        self.draft = Draft({"seed": Settings().seed})
        self.name = self._failure = ""
        self._sample = Latest[Policy](desk.workers)

    @property
    def command(self) -> str:
        out = ["--out", str(self._folder)] if self._folder else []
        return command_line(["dino", *self.draft.flags(), *out])

    def set_up(self, values: Values, start: Policy | None = None) -> None:
        """All else goes back to its default, apart from the seed."""
        seed = values.get("seed", self.draft.settings.seed)
        self.draft, self._failure = Draft({**values, "seed": seed}, start).chosen(values), ""

    def controls(self) -> list[Group]:
        return [[Control(("return",), "Start the run", self._start)]]

    def update(self, seconds: float) -> None:
        self._sample.ask(self.draft, self.draft.sample)

    def draw(self, widgets: Widgets, area: FRect) -> None:
        form, side = columns(area, [2.1, 1])
        widgets.canvas.box(form, theme.PANEL, RADIUS)
        self._draw_form(widgets, form.inflate(-2 * PADDING - 8, -2 * PADDING).move(0, 2))
        self._draw_brain(widgets, self._draw_start(widgets, side))

    def _draw_form(self, widgets: Widgets, rect: FRect) -> None:
        canvas = widgets.canvas
        canvas.text("Presets", (rect.left, rect.top + CHIP / 2), theme.NORMAL, theme.MUTED)
        chosen = {name: value for name, value in self.draft.values.items() if name != "seed"}
        presets = [
            Choice(label, partial(self.set_up, values), hint, chosen == values)
            for label, (values, hint) in PRESETS.items()
        ]
        beside = FRect(rect.left + LABEL_WIDTH, rect.top, rect.width - LABEL_WIDTH, CHIP)
        y = widgets.chips(beside, presets).bottom + GAP
        canvas.line([(rect.left, y), (rect.right, y)], theme.RAISED)
        _, rect = take_top(rect, y - rect.top, PADDING)
        rows = [
            FieldRow(widgets, FIELDS[n], self.draft, self._change, FIELDS[n].label) for n in SHOWN
        ]
        heights = [row.height(rect.width) for row in rows]
        spacing = min(max((rect.height - sum(heights) - 1) / len(rows), 4), 24)
        for index, place in widgets.rows(rect, self._scroll, [h + spacing for h in heights]):
            rows[index].draw(place)

    def _draw_brain(self, widgets: Widgets, rect: FRect) -> None:
        canvas, policy = widgets.canvas, self._sample.result
        wiring = policy.wiring if policy else None
        note = f"{len(wiring.weights):,} links" if wiring else ""
        body = canvas.panel(rect, "A brain of generation 1", note)
        if start := self.draft.values.get("from"):
            strip, body = take_bottom(body, CHIP, 6)
            words, button = columns(strip, [strip.width - 130, 120])
            text = f"A copy of {policy_name(Path(start))}"
            canvas.text(text, words.midleft, colour=theme.YELLOW, room=words.width)
            forget = partial(self._change, {"from": None})
            widgets.button(
                button, Choice("Start at random", forget, "Do not start from this brain.")
            )
        if policy:
            draw_diagram(canvas, body, policy)

    def _draw_start(self, widgets: Widgets, rect: FRect) -> FRect:
        """At the bottom. Returns the room above."""
        canvas, width = widgets.canvas, rect.width - 2 * PADDING
        problem = self._problem or self._failure
        text = problem or _wrapped(canvas, self.command, width)
        text = text if len(text) < 300 else text[:300] + "…"
        height = canvas.size_of(text, width)[1]
        panel, rest = take_bottom(rect, height + 2 * BUTTON + 84)
        body = canvas.panel(panel, "Not yet" if problem else "The same in a terminal")
        canvas.paragraph(text, body.move(0, 2), colour=ERROR if problem else theme.ACCENT)
        if not problem:
            copy = FRect(0, 0, 52, CHIP).move_to(topright=(body.right, panel.top + 7))
            widgets.button(copy, Choice("Copy", self._copy, "Copy the command."))
        start, body = take_bottom(body, BUTTON + 6)
        box, _ = take_bottom(body, BUTTON)
        editor = Editor("name", self.name, self._rename, self._start, is_selected=True)
        widgets.text_box(box, editor, "Name the run, if you like", bool(self._name_error))
        hint = "The run that you were watching stays in the library."
        widgets.button(start, Choice("Start", None if self._problem else self._start, hint), True)
        return rest

    @property
    def _folder(self) -> Path | None:
        return RUNS / check_name(self.name) if self.name.strip() and not self._name_error else None

    @property
    def _name_error(self) -> str:
        try:
            if self.name.strip() and (RUNS / check_name(self.name)).exists():
                return "There is a run of that name already."
        except (InputError, OSError) as error:
            return f"{str(error).capitalize()}."
        return ""

    @property
    def _problem(self) -> str:
        for name, message in self.draft.errors.items():
            return f"See the note under {FIELDS[name].label}." if name in SHOWN else message
        return self._name_error

    def _change(self, values: Values) -> None:
        self.draft, self._failure = self.draft.chosen(values), ""
        if "seed" not in self.draft.values:
            self.draft = self.draft.changed(seed=self.draft.settings.seed)

    def _rename(self, name: str) -> None:
        self.name, self._failure = name, ""

    def _copy(self) -> None:
        pygame.scrap.put_text(self.command)
        self._desk.shell.say("The command is copied.")

    def _start(self) -> None:
        def started(run: Run) -> None:
            self.name = ""
            watched.show(run)

        watched = self._desk.watched
        if not self._problem:
            work = partial(watched.start, self.draft.values, self._folder)
            self._desk.do("Starting", work, started, partial(setattr, self, "_failure"))


def _wrapped(canvas: Canvas, command: str, width: float) -> str:
    """Each flag stays on one line with its value, if it can."""
    first, *flags = command.split(" --")
    lines = [first]
    for flag in flags:
        longer = f"{lines[-1]} --{flag}"
        lines[-1:] = [longer] if canvas.width_of(longer) < width else [lines[-1], f"--{flag}"]
    return "\n".join(lines)
