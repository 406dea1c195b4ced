"""The library's runs and brains."""

from concurrent.futures import Future
from functools import partial
from pathlib import Path

from pygame import FRect

from game.evaluation.survival import Evaluation
from game.training.library import Entry, Found, quick_exam
from game.ui import theme
from game.ui.canvas import PADDING, RADIUS, Canvas, columns, take_bottom, take_top
from game.ui.words import counted
from game.ui.workshop.brain_actions import FULL_EXAM, BrainActions
from game.ui.workshop.desk import Desk, Page
from game.ui.workshop.diagram import draw_diagram
from game.ui.workshop.figures import Chart, draw_sparkline, draw_survival, percent
from game.ui.workshop.jobs import USERS_ERRORS, Latest
from game.ui.workshop.shelf import Listing, draw_date
from game.ui.workshop.widgets import BUTTON, ERROR, SPACE, Choice, Widgets
from game.world.challenges import CHALLENGES
from game.world.rules import CHROME

RESCAN_SECONDS, EXAMS_AT_ONCE = 2, 3
_HEADINGS = {"Name": 0, "Fitness": 80, "Survival": 62, "Date": 92}


class BrainsShelf(Page):
    title, purpose = "Runs and brains", "Every run is kept, and so is each brain that you save"

    def __init__(self, desk: Desk, actions: BrainActions) -> None:
        self._desk, self._actions = desk, actions
        self.listing = Listing(_HEADINGS, "Enter it in the tournament.")
        self._exams: dict[object, Future[Evaluation]] = {}  # by version
        self._found = Latest[Found](desk.workers)
        self._by_path: dict[Path, Entry] = {}
        self._seconds = 0.0

    @property
    def entries(self) -> list[Entry]:
        return self._found.result.entries if self._found.result else []

    def enter(self) -> None:
        self._seconds += RESCAN_SECONDS

    def update(self, seconds: float) -> None:
        self._seconds += seconds
        if path := self._desk.just_saved:
            self._desk.just_saved = None
            self.listing.reveal(path)
        moment = self._desk.changes, self._seconds // RESCAN_SECONDS
        before = self._found.result
        if self._found.ask(moment, self._desk.library.scan) is not before:
            self._by_path = {entry.path: entry for entry in self.entries}

    def draw(self, widgets: Widgets, area: FRect) -> None:
        left, right = columns(area, [0.56, 0.44])
        widgets.canvas.box(left, theme.PANEL, RADIUS)
        footer, rows = take_bottom(left.inflate(-2 * PADDING, -2 * PADDING), BUTTON, SPACE)
        entries = self.entries
        if entries and self.listing.chosen is None:
            self.listing.chosen = entries[0].path
        if self.listing.chosen in self._by_path:
            self._draw_entry(widgets, right, self._by_path[self.listing.chosen])
        else:
            widgets.canvas.box(right, theme.PANEL, RADIUS)
        self._draw_list(widgets, rows)
        self._draw_footer(widgets, footer)

    def _draw_list(self, widgets: Widgets, rect: FRect) -> None:
        canvas, entries = widgets.canvas, self.entries
        for index, cells in self.listing.rows(widgets, rect, [*self._by_path]):
            entry, (name, curve, survival, date) = entries[index], cells
            is_watched = self._desk.watched.is_watching(entry.path)
            notes = ["on show"] * is_watched + _own_game(entry)
            note = ", ".join(notes) if canvas.width_of(", ".join(notes)) < name.width / 2 else ""
            room = name.width - canvas.width_of(note) - 10
            written = canvas.text(entry.name, name.midleft, theme.NORMAL, room=room)
            if note:
                canvas.text(note, (written.right + 10, name.centery), colour=theme.YELLOW)
            if entry.is_run:
                draw_sparkline(canvas, curve.inflate(-8, -16), _best(entry), theme.YELLOW)
            if exam := self._exam(entry):
                canvas.text(percent(exam.survival), survival.midleft, theme.NORMAL)
            draw_date(canvas, date, entry.saved)

    def _draw_footer(self, widgets: Widgets, rect: FRect) -> None:
        ticked = self.listing.ticked
        entrants = [entry for entry in self.entries if entry.path in ticked] if ticked else []
        tick, note, start = columns(rect, [100, rect.width - 310, 190])
        everyone = partial(ticked.update, self._by_path)
        widgets.button(
            tick, Choice(*("Tick none", ticked.clear) if entrants else ("Tick all", everyone))
        )
        text = "Drop a file or a folder on the window to open it."
        colour = theme.MUTED
        if problems := self._found.result and self._found.result.problems:
            text, colour = f"{len(problems)} left out. Point here to see why.", ERROR
            widgets.canvas.hint(note, "\n".join(problems[:5]))
        height = widgets.canvas.size_of(text, note.width)[1]
        widgets.canvas.paragraph(text, note.move_to(top=note.centery - height / 2), colour=colour)
        is_ready = len(entrants) > 1
        choice = Choice(
            f"Tournament of {len(entrants)}" if is_ready else "Tournament",
            partial(self._actions.tournament, entrants) if is_ready else None,
            "The ticked brains run the same courses, which get harder until all are out."
            if is_ready
            else "Tick two brains or more.",
        )
        widgets.button(start, choice, True)

    def _draw_entry(self, widgets: Widgets, rect: FRect, entry: Entry) -> None:
        canvas, exam = widgets.canvas, self._exam(entry)
        canvas.box(rect, theme.PANEL, RADIUS)
        heading, body = take_top(rect.inflate(-2 * PADDING, -2 * PADDING), 30, 2)
        canvas.text(entry.name, heading.midleft, theme.LARGE, room=heading.width)
        facts, body = take_top(body, 18, 4)
        canvas.text(_facts(entry), facts.midleft, colour=theme.MUTED, room=facts.width)
        choices = self._actions.choices(entry, partial(self._evaluate, entry))
        for row in (choices[6:], choices[3:6], choices[:3]):
            strip, body = take_bottom(body, BUTTON - 4 * canvas.large, SPACE)
            for place, choice in zip(columns(strip, [1] * 3, SPACE), row, strict=True):
                widgets.button(place, choice)
        survival, picture = take_bottom(body, 50 if canvas.large else 78, 0)
        label = f"Survival on {exam.courses:,} fresh courses" if exam else "Survival"
        if exam and not canvas.large:
            label += f" ({percent(exam.interval[0])} to {percent(exam.interval[1])})"
        draw_survival(canvas, survival, label, exam, theme.ACCENT)
        _draw_picture(canvas, picture, entry)

    def _exam(self, entry: Entry) -> Evaluation | None:
        """Only those in view are measured, and a few at a time."""
        exams = self._exams
        if job := exams.get(entry.version):
            is_sound = job.done() and not isinstance(job.exception(), USERS_ERRORS)
            return job.result() if is_sound else None
        if sum(not job.done() for job in exams.values()) < EXAMS_AT_ONCE:
            exams[entry.version] = self._desk.workers.submit(quick_exam, entry.policy)
        return None

    def _evaluate(self, entry: Entry) -> None:
        job = self._desk.workers.submit(quick_exam, entry.policy, FULL_EXAM)
        self._desk.do("Evaluating", job.result, lambda _: self._exams.update({entry.version: job}))


def _draw_picture(canvas: Canvas, rect: FRect, entry: Entry) -> None:
    if not entry.is_run:
        draw_diagram(canvas, rect.inflate(-40, -8), entry.policy)
        return
    legend, rect = take_top(rect, 24, 0)
    canvas.legend(legend, [("best fitness", theme.YELLOW), ("median fitness", theme.SKY)])
    best, median = _best(entry), [row.median_fitness for row in entry.history]
    chart = Chart(canvas, rect.inflate(0, -4), len(best), best + median)
    chart.curve(median, theme.SKY)
    chart.curve(best, theme.YELLOW)


def _best(entry: Entry) -> list[float]:
    return [row.best_fitness for row in entry.history]


def _own_game(entry: Entry) -> list[str]:
    """Its survival is measured there, and so is not to be compared with that in Chrome's game."""
    rules = entry.policy.rules
    names = [name for name, known in CHALLENGES.items() if known == rules]
    return [] if rules == CHROME else names or ["own rules"]


def _facts(entry: Entry) -> str:
    origin, facts = entry.policy.origin, [] if entry.is_run else [entry.policy.kind]
    if entry.is_run:
        facts.append(counted(len(entry.history), "generation"))
        facts += ["mastered"] * entry.history[-1].mastered
    facts += [str(origin["method"])] if "method" in origin else []
    facts += [f"{name} {origin[name]}" for name in ("population", "seed") if name in origin]
    facts += [str(entry.policy.rules)] * bool(_own_game(entry))
    return ", ".join(facts)
