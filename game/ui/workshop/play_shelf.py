"""The library's recorded games, and the way from them to a brain that evolves."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from pygame import FRect

from game.evaluation.survival import Evaluation
from game.evaluation.traces import read_trace
from game.training import teaching
from game.training.library import BRAINS, RECORDINGS, Entry, Recording, quick_exam, save_new
from game.training.settings import Settings
from game.ui import theme
from game.ui.canvas import PADDING, RADIUS, columns, take_bottom, take_top
from game.ui.scenes.play import Play
from game.ui.scenes.replay import Replay
from game.ui.words import counted
from game.ui.workshop.desk import Desk, Page
from game.ui.workshop.jobs import Latest
from game.ui.workshop.shelf import Listing, draw_date
from game.ui.workshop.widgets import BUTTON, CHIP, Choice, Widgets
from game.world.rules import CHROME

EPOCHS = 600  # as for `dino teach`
_HEADINGS = {"Game": 0, "Score": 56, "Length": 56, "Date": 92, " ": 70}


class PlayShelf(Page):
    title, purpose = (
        "Teach by playing",
        "Record your own play, teach a brain from it, and evolve it",
    )

    def __init__(self, desk: Desk, evolve: Callable[[Entry], None]) -> None:
        self._desk, self._evolve = desk, evolve
        self.listing = Listing(_HEADINGS, "Teach from this game.")
        self.added: list[Path] = []
        self.taught: tuple[Entry, float, Evaluation] | None = None
        self._found, self._visits = Latest[list[Recording]](desk.workers), 0
        self._known: set[Path] = set()

    @property
    def recordings(self) -> list[Recording]:
        return self._found.result or []

    def enter(self) -> None:
        self._visits += 1

    def update(self, seconds: float) -> None:
        self._found.ask(self._visits, partial(self._desk.library.recordings, self.added))
        new = {recording.path for recording in self.recordings} - self._known
        self._known |= new
        self.listing.ticked |= new

    def draw(self, widgets: Widgets, area: FRect) -> None:
        canvas, recordings = widgets.canvas, self.recordings
        left, right = columns(area, [0.56, 0.44])
        canvas.box(left, theme.PANEL, RADIUS)
        rect = left.inflate(-2 * PADDING, -2 * PADDING)
        for index, cells in self.listing.rows(widgets, rect, [each.path for each in recordings]):
            game, (name, score, length, date, button) = recordings[index], cells
            canvas.text(game.name, name.midleft, theme.NORMAL, room=name.width)
            canvas.text(f"{game.score:,}", score.midleft, theme.NORMAL)
            canvas.text(f"{game.seconds:,.0f} s", length.midleft, theme.NORMAL)
            draw_date(canvas, date, game.saved)
            replay = partial(self._desk.open, partial(_replay, game))
            widgets.button(button.inflate(-6, CHIP - button.height), Choice("Replay", replay))
        if not recordings:
            text = "Your games will be listed here."
            canvas.text(text, rect.center, theme.NORMAL, theme.MUTED, "center")
        steps = self._steps()
        next_step = 2 if self.taught else int(steps[1][2].action is not None)
        for number, (title, text, choice) in enumerate(steps):
            panel, right = take_top(right, (area.height - 20) / 3)
            button, body = take_bottom(canvas.panel(panel, f"{number + 1}. {title}"), BUTTON)
            size = theme.SMALL if canvas.large else theme.NORMAL
            canvas.paragraph(text, body, size, theme.MUTED)
            widgets.button(button, choice, number == next_step)

    def _steps(self) -> list[tuple[str, str, Choice]]:
        games = [each.path for each in self.recordings if each.path in self.listing.ticked]
        lesson = "A new brain learns to press the keys that you pressed in the ticked games."
        evolve = None
        if self.taught:
            entry, agreement, exam = self.taught
            evolve = partial(self._evolve, entry)
            lesson = (
                f'"{entry.name}" agrees with you on {agreement:.0%} of the frames. '
                f"By itself it scores {exam.score['mean']:,.0f} on average."
            )
        label = f"Teach from {counted(len(games), 'game')}" if games else "Teach"
        return [
            (
                "Play",
                "Every game is recorded. Play a few, and then click Back.",
                Choice("Record my play", partial(self._desk.open, self._play)),
            ),
            (
                "Teach a brain",
                lesson,
                Choice(label, partial(self._teach, games) if games else None),
            ),
            (
                "Evolve it",
                "A run starts from mutated copies of that brain, in place of random ones.",
                Choice("Evolve it", evolve),
            ),
        ]

    def _play(self) -> Play:
        RECORDINGS.mkdir(exist_ok=True)
        return Play(self._desk.shell, {}, CHROME, traces=RECORDINGS)

    def _teach(self, games: list[Path]) -> None:
        def teach() -> tuple[Entry, float, Evaluation]:
            spec = Settings.from_values({}).mlp_spec
            lessons = teaching.lessons_from(map(read_trace, sorted(games)), spec.sensors)
            brain = teaching.teach(lessons, spec, EPOCHS, 0)
            entry = Entry.read(save_new(BRAINS, "taught", ".json", brain.save))
            return entry, teaching.agreement(brain, lessons), quick_exam(brain)

        self._desk.do("Learning from your play", teach, partial(setattr, self, "taught"))


def _replay(recording: Recording) -> Replay:
    course, actions = read_trace(recording.path)
    return Replay(course, [recording.name], actions[None], [None])
