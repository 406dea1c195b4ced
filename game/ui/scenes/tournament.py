"""A tournament as a show: one round with its knock-outs, all rounds added up, and the podium."""

import unicodedata
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import FRect

from game.evaluation.overtime import level_at
from game.evaluation.round_replay import replay_round, typical_rounds
from game.evaluation.tournament import Entrant, Tournament
from game.sweeps.rankings import free_name, write_ranking
from game.ui import theme
from game.ui.canvas import GAP, RADIUS, Canvas, columns, take_top
from game.ui.controls import Control, Group, Readout
from game.ui.knock_out import KnockOut
from game.ui.panels.header import HEADER_HEIGHT, draw_header
from game.ui.panels.ranking import PODIUM_SECONDS, Line, RankingList, draw_podium
from game.ui.shell import Scene, Shell, toggle
from game.ui.timing import faster, slower
from game.ui.words import counted
from game.world.unfolding import score

TALLY_SECONDS = 9.0
_LIST_WIDTH, _CAPTION_HEIGHT = 280, 38


class Spectacle(Scene):
    """Entrants are numbered as in the ranking, and shown by name until the scores say otherwise."""

    def __init__(self, shell: Shell, result: Tournament, folder: Path = Path()) -> None:
        self._shell, self.result, self._folder = shell, result, folder
        self._names = [entrant.name for entrant in result.ranking]
        spelt = [unicodedata.normalize("NFD", name).casefold() for name in self._names]
        self._by_name = sorted(range(len(spelt)), key=spelt.__getitem__)
        self._colours = [theme.family_colour(number) for number in np.argsort(self._by_name)]
        self._scores = np.array([entrant.scores for entrant in result.ranking])
        self._rounds = cycle(typical_rounds(result))
        self._list = RankingList(self._by_name)
        self.paused, self.speed = False, 0.0  # 0 is automatic
        self._seconds = 0.0  # since the first round that was shown ended
        self.round: KnockOut | None
        self._show_round()

    @property
    def counted(self) -> int:
        """How many rounds are in the scores on show. The first come slowly."""
        share = min(self._seconds / TALLY_SECONDS, 1)
        return max(1, int(self.result.rounds * share**2.5))

    @property
    def is_final(self) -> bool:
        return self.round is None and self._seconds >= TALLY_SECONDS

    def controls(self) -> list[Group]:
        def set_speed(speed: float) -> partial[None]:
            return partial(setattr, self, "speed", speed)

        scrolling = [
            Control(("up",), "Scroll the list up", partial(self._list.scroll, -1), repeats=True),
            Control(("down",), "Scroll the list down", partial(self._list.scroll, 1), repeats=True),
        ]
        if self.is_final:
            again = Control(
                ("r",), "Watch another of the rounds", self._show_round, "Another round"
            )
            save = Control(("s",), "Save the ranking for a spreadsheet", self._save, "Save table")
            return [[again, save, *scrolling]]
        pause = Control(
            ("space", "p"), "Pause or go on", toggle(self, "paused"), "Pause", self.paused
        )
        skip = Control(("n",), "Skip to what comes next", self._skip, "Skip")
        now = self.speed or (self.round.automatic_speed if self.round else 1)
        dial: Group = [
            Control(("-",), "Slower", set_speed(slower(now)), "\N{MINUS SIGN}"),
            Readout(f"{now:.0f}x", "000x", "How much faster than the real game this is shown"),
            Control(("+", "="), "Faster", set_speed(faster(now)), "+"),
            Control(("a",), "Hurry between knock-outs", set_speed(0), "Auto", not self.speed),
        ]
        return [[pause, skip, *scrolling], dial if self.round else []]

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEWHEEL:
            self._list.scroll(-3 * event.y)

    def update(self, seconds: float) -> None:
        self._list.update(seconds, self._order())
        if self.paused:
            return
        if self.round is None:
            self._seconds += seconds
        elif self.round.is_over:
            self._skip()
        else:
            self.round.update(seconds, self.speed or self.round.automatic_speed)

    def draw(self, canvas: Canvas, area: FRect) -> None:
        header, area = take_top(area, HEADER_HEIGHT, 8)
        draw_header(canvas, header, self._figures())
        caption, area = take_top(area, _CAPTION_HEIGHT)
        canvas.box(caption, theme.PANEL, RADIUS)
        words, colour = self._caption()
        size = theme.NORMAL if canvas.large else theme.CAPTION
        canvas.text(words, caption.center, size, colour, "center", caption.width - 16)
        stage, side = columns(area, [area.width - _LIST_WIDTH - GAP, _LIST_WIDTH])
        lines, shown = self._lines(), self._seconds - TALLY_SECONDS
        if self.round:
            self.round.draw(canvas, stage, self._names, self._colours)
            self._list.draw(canvas, canvas.panel(side, "This round", "score"), lines)
        elif self.is_final:
            draw_podium(canvas, stage, lines, shown)
            self._list.draw(canvas, canvas.panel(side, "Final ranking", "mean score"), lines)
        else:
            self._list.draw(canvas, canvas.panel(area, "All rounds", "mean score so far"), lines)
        if self.result.left_out:
            note = f"{counted(len(self.result.left_out), 'file')} left out"
            place = canvas.text(note, header.midright, theme.NORMAL, theme.ORANGE, "midright")
            canvas.hint(place, "\n".join(self.result.left_out[:8]))

    def _figures(self) -> list[tuple[str, str, float]]:
        entrants, rounds = len(self._names), self.result.rounds
        if not self.round:
            counts = f"{self.counted:,} of {rounds:,}"
            return [("Entrants", f"{entrants:,}", 1), ("Rounds counted", counts, 5)]
        course, level = self.round.replay.course[self.round.at], level_at(self.round.at)
        return [
            ("Still running", f"{len(self.round.running)} of {entrants}", 1.2),
            ("Game", f"Overtime {level}" if level else "Standard", 1.4),
            ("Score", f"{score(course['distance']):05.0f}", 1),
            ("Speed", f"{course['speed']:.1f}", 0.8),
            ("Round", f"{self._number + 1:,} of {rounds:,}", 2.4),
        ]

    def _caption(self) -> tuple[str, theme.Colour]:
        if self.round:
            return self.round.commentary(self._names)
        if self._seconds < TALLY_SECONDS + PODIUM_SECONDS - 1.5:
            rounds = self.result.rounds
            return f"One round can be luck, so the mean over {rounds:,} rounds decides.", theme.TEXT
        winners = [entrant.name for entrant in self.result.ranking if entrant.place == 1]
        if len(winners) > 1:
            return f"{len(winners)} entrants played alike, and share first place.", theme.YELLOW
        closely = " It was so close that other courses might change it." * self.result.is_close
        return f"{winners[0]} wins the tournament!{closely}", theme.YELLOW

    def _order(self) -> list[int]:
        if self.round:
            return self.round.standings
        if self.is_final:
            return list(range(len(self._names)))
        means = self._means()
        return sorted(self._by_name, key=lambda index: -means[index])

    def _means(self) -> NDArray[np.float64]:
        """Counting starts with the round that was shown."""
        rounds = np.roll(self._scores, -self._number, axis=1)
        return np.asarray(rounds[:, : self.counted].mean(axis=1))

    def _lines(self) -> list[Line]:
        if self.round:
            return self.round.lines(self._names, self._colours)
        lines, means, places = [], self._means(), np.argsort(self._order()) + 1
        for index, entrant in enumerate(self.result.ranking):
            line = partial(Line, entrant.name, self._colours[index], bar=means[index] / means.max())
            if self.is_final:
                lines.append(line(entrant.place, f"{entrant.score:,.1f}", hint=_summary(entrant)))
            else:
                lines.append(line(places[index], f"{means[index]:,.0f}"))
        return lines

    def _show_round(self) -> None:
        self._number = next(self._rounds)
        self.round = KnockOut(replay_round(self.result, self._number), self._by_name)

    def _skip(self) -> None:
        self._seconds = max(self._seconds, 0 if self.round else TALLY_SECONDS)
        self.round, self.paused = None, False
        self._list.scroll(-len(self._names))

    def _save(self) -> None:
        path = free_name(self._folder)
        try:
            write_ranking(path, self.result)
            self._shell.say(f"Saved {path.absolute()}")
        except OSError as error:
            self._shell.say(f"Could not write {path}: {error.strerror}")


def _summary(entrant: Entrant) -> str:
    return (
        f"{entrant.name} scored {entrant.score:,.1f}, give or take {entrant.margin:,.0f}, and "
        f"survived the standard game in {entrant.survival:.1%} of the rounds. "
        f"Its game: {entrant.policy.rules}."
    )
