"""What the library can do with a run or a brain."""

import webbrowser
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import pygame

from brain.files import write_atomically
from game.browser.script import pilot_script
from game.evaluation.entries import read_entries
from game.evaluation.tournament import hold_tournament
from game.policies.interface import keys_on
from game.training.library import EXPORTS, Entry, save_new
from game.ui import clip
from game.ui.scenes.play import Play
from game.ui.scenes.replay import Replay
from game.ui.scenes.tournament import Spectacle
from game.ui.workshop.desk import Desk, Naming
from game.ui.workshop.widgets import Action, Choice, setter
from game.world.courses import Courses

REPLAY_FRAMES, FILM_SECONDS, FULL_EXAM = 10_000, 12, 1000  # as the commands have them


class BrainActions:
    def __init__(
        self, desk: Desk, poke: Callable[[Entry], None], evolve: Callable[[Entry], None]
    ) -> None:
        self._desk, self._poke, self._evolve = desk, poke, evolve

    def choices(self, entry: Entry, evaluate: Action) -> list[Choice]:
        desk, policy = self._desk, entry.policy
        first = Choice(
            "Evolve it", partial(self._evolve, entry), "Set up a run that starts from it."
        )
        if entry.is_run:
            first = Choice("Resume", partial(self._resume, entry), "Go on from where it stopped.")
        race = partial(Play, desk.shell, {entry.name: policy}, policy.rules)
        folder = entry.path if entry.path.is_dir() else entry.path.parent
        return [
            first,
            Choice(
                "Replay", partial(desk.open, partial(_replay, entry)), "Watch it on a timeline."
            ),
            Choice("Race it", partial(desk.open, race), "Play against it yourself."),
            Choice("Poke it", partial(self._poke, entry), "Change a copy of it while it runs."),
            Choice("Evaluate", evaluate, f"Measure it on {FULL_EXAM:,} fresh courses."),
            Choice(
                "Film", partial(self._film, entry), f"Save {FILM_SECONDS} seconds of it as a GIF."
            ),
            Choice(
                "Save as",
                setter(desk, "naming", Naming(policy, "")),
                "Keep the brain in a file with a name of your own, to hand in or to share.",
            ),
            Choice(
                "For Chrome", partial(self._export, entry), "Let it play the real chrome://dino."
            ),
            Choice("Show folder", partial(self._show, folder), str(folder)),
        ]

    def tournament(self, entrants: Sequence[Entry]) -> None:
        def hold() -> Spectacle:
            policies, left_out = read_entries([entry.path for entry in entrants])
            EXPORTS.mkdir(exist_ok=True)
            result = hold_tournament(policies, left_out=left_out)
            return Spectacle(self._desk.shell, result, EXPORTS)

        self._desk.do("Playing all the rounds", hold, self._desk.shell.push)

    def _resume(self, entry: Entry) -> None:
        watched = self._desk.watched
        if watched.is_watching(entry.path):
            self._desk.return_to_run()
        else:
            self._desk.do("Resuming", partial(watched.resume, entry.path), watched.show)

    def _film(self, entry: Entry) -> None:
        def film() -> Path:
            record = partial(clip.film, _replay(entry), FILM_SECONDS)
            return save_new(EXPORTS, entry.name, ".gif", record)

        self._desk.do("Filming", film, lambda path: self._desk.shell.say(f"The film is in {path}"))

    def _export(self, entry: Entry) -> None:
        def export() -> Path:
            write = partial(write_atomically, data=pilot_script(entry.policy, entry.name).encode())
            return save_new(EXPORTS, entry.name, ".js", write)

        def copy(path: Path) -> None:
            pygame.scrap.put_text(path.read_text("utf-8"))
            self._desk.tell(
                "The script is copied",
                "Open chrome://dino in Chrome, press F12, and paste it into the console. "
                f"It is also in {path}",
            )

        self._desk.do("Exporting", export, copy)

    def _show(self, folder: Path) -> None:
        self._desk.workers.submit(webbrowser.open, folder.as_uri())
        self._desk.shell.say(str(folder))


def _replay(entry: Entry) -> Replay:
    course, policies = Courses.from_seeds([0], rules=entry.policy.rules), [entry.policy]
    return Replay(course, [entry.name], keys_on(course, policies, REPLAY_FRAMES), policies)
