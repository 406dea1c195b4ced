"""Two runs that are played side by side, and then perhaps repeated on more seeds."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing
from threading import Event

from game.engine.simulation import Simulation
from game.evaluation.survival import Evaluation
from game.sweeps.comparison import SEEDS, Repeats, examined, repeated
from game.training.drafts import Draft
from game.training.library import new_run_folder
from game.training.reports import Report
from game.ui.timing import Metronome
from game.ui.workshop.desk import Desk
from game.ui.workshop.jobs import USERS_ERRORS, message_of

FIRST_PACE, DOUBLING_SECONDS = 2, 0.6  # a generation is played ever faster
LINGER_SECONDS = 0.5
MOST_BYTES_AHEAD = 200 << 20  # of generations that are trained and not yet shown


class Pair:
    """Both are trained as ordinary runs, and shown at a pace for the eye."""

    def __init__(self, desk: Desk, drafts: Sequence[Draft], names: Sequence[str]) -> None:
        self._desk, self.drafts, self.names = desk, drafts, names
        self.generations = drafts[0].settings.generations or 1
        self.trained: list[tuple[Evaluation, ...]] = []  # the exams of each generation
        self._unseen: deque[tuple[Report, ...]] = deque()
        self.generation = 0  # on show
        self.simulations: list[Simulation] = []
        self._lengths: list[int] = []  # to the last crash of each, or the finish
        self._frame = 0
        self.is_hurrying = self.is_repeating = False
        self.repeats: Repeats | None = None
        self.seeds_done, self.error = 0, ""
        self._stop, self._metronome = Event(), Metronome()
        self._seconds = self._lingered = 0.0
        desk.stops.append(self._stop)
        self._jobs: list[Future[None]] = [desk.workers.submit(self._train)]

    @property
    def is_playing(self) -> bool:
        return self._frame < max(self._lengths, default=0)

    @property
    def is_over(self) -> bool:
        return self.generation == self.generations and not self.is_playing

    @property
    def seen(self) -> list[tuple[Evaluation, ...]]:
        """The generations that have been played to their end."""
        return self.trained[: self.generation - self.is_playing]

    @property
    def has_verdict(self) -> bool:
        return self.seeds_done == SEEDS

    def repeat(self) -> None:
        if not self.is_repeating:
            self.is_hurrying = self.is_repeating = True
            self._jobs.append(self._desk.workers.submit(self._repeat))

    def stop(self) -> None:
        self._stop.set()

    def update(self, seconds: float) -> None:
        for job in filter(Future.done, self._jobs):
            try:
                job.result()
            except USERS_ERRORS as error:
                self.error = message_of(error)
        if self.is_hurrying and self.generation < len(self.trained):
            self._show(len(self.trained))
        elif self.is_playing:
            self._seconds += seconds
            pace = min(FIRST_PACE * 2 ** (self._seconds / DOUBLING_SECONDS), 128)
            self._play(self._metronome.frames(seconds, 128 if self.is_hurrying else pace))
        else:
            self._lingered += seconds
            is_due = self._lingered > LINGER_SECONDS or not self.generation
            if is_due and self.generation < len(self.trained):
                self._show(self.generation + 1)

    def _play(self, frames: int) -> None:
        for simulation, length in zip(self.simulations, self._lengths, strict=True):
            if self._frame < length:
                simulation.advance(min(frames, length - self._frame))
        self._frame += frames

    def _show(self, generation: int) -> None:
        *_, reports = [self._unseen.popleft() for _ in range(generation - self.generation)]
        self.simulations = [r.settings.spec.start(r.weights, r.course) for r in reports]
        self._lengths = [int((r.runs["frames"] + r.runs["crashed"]).max()) for r in reports]
        self.generation, self._frame, self._seconds, self._lingered = generation, 0, 0.0, 0.0

    def _train(self) -> None:
        with ExitStack() as stack:
            runs = [
                stack.enter_context(
                    closing(self._desk.watched.start(draft.values, new_run_folder(name)))
                )
                for draft, name in zip(self.drafts, self.names, strict=True)
            ]
            for sides in zip(*map(examined, runs), strict=True):
                reports, exams = zip(*sides, strict=True)
                self._unseen.append(reports)
                self.trained.append(exams)
                size = sum(each.weights.nbytes + each.drills.dinos.nbytes for each in reports)
                while len(self._unseen) > max(MOST_BYTES_AHEAD // size, 1):
                    if self._stop.wait(0.1):
                        break
                if self._stop.is_set():
                    return

    def _repeat(self) -> None:
        seeds, sides = [], [draft.values for draft in self.drafts]
        for curves in repeated(sides, self._desk.watched.threads, self._stop):
            seeds.append(curves)
            self.repeats, self.seeds_done = Repeats.of(seeds), len(seeds)
