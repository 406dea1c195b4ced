"""One round of a tournament on show: its clock, its commentary, and its lanes."""

from collections.abc import Sequence

import numpy as np
from pygame import FRect

from game.evaluation.overtime import STANDARD_FRAMES
from game.evaluation.round_replay import RoundReplay, places_by
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.panels.lanes import (
    Backdrop,
    draw_backdrop,
    draw_knock_out,
    draw_lane,
    draw_name,
    lane_places,
)
from game.ui.panels.ranking import Line
from game.ui.timing import phase
from game.ui.words import obstacle, ordinal
from game.world.unfolding import score

FINALISTS = 4
_OPENING, _APPROACH, _HURRY = 330, 70, 40  # frames, frames, and times normal speed
_SHOCK_SECONDS, _GLIDE_SECONDS, _END_SECONDS = 1.3, 0.6, 2.5
_REGROUP_SHARE = 0.67  # of the lanes on show that are still running


class KnockOut:
    """`order` is that of the lanes. As runners drop out, the others' lanes grow."""

    def __init__(self, replay: RoundReplay, order: Sequence[int]) -> None:
        self.replay, self._order = replay, np.array(order)
        self.crashes = replay.outcomes["frames"]
        self.places: list[int] = places_by(self.crashes).tolist()
        self._frame = self.seconds_of_overtime = 0.0
        self._seconds_out = np.zeros(len(order))
        self._lanes = self._lanes_before = list(order)
        self._glided = _GLIDE_SECONDS
        self._wrecks: dict[int, tuple[tuple[float, ...], Backdrop]] = {}

    @property
    def at(self) -> int:
        return min(int(self._frame), len(self.replay.poses) - 1)

    @property
    def running(self) -> list[int]:
        return list(self._order[self.crashes[self._order] > self.at].tolist())

    @property
    def just_out(self) -> list[int]:
        """Those of the last crash, for as long as that is news."""
        latest = self.crashes[self.crashes <= self.at].max(initial=-1)
        is_news = (self.crashes == latest) & (self._seconds_out < _END_SECONDS)
        return [int(index) for index in np.flatnonzero(is_news)]

    @property
    def standings(self) -> list[int]:
        reached = np.minimum(self.crashes[self._order], self.at + 1)
        return list(self._order[np.argsort(-reached, kind="stable")].tolist())

    @property
    def is_over(self) -> bool:
        return bool(self._seconds_out.min() > _END_SECONDS)

    @property
    def automatic_speed(self) -> float:
        """Slow where something happens, and the slower the fewer are left."""
        running = self.running
        if self.at < _OPENING or not running:
            return 1
        events = [*self.crashes[running], *[STANDARD_FRAMES] * (self.at < STANDARD_FRAMES)]
        slowest = 1 if len(running) <= FINALISTS else min(1 + len(running) / 16, 4)
        if ((self._seconds_out > 0) & (self._seconds_out < _SHOCK_SECONDS / 2)).any():
            return slowest
        return float(np.clip((min(events) - self.at - _APPROACH) / 10, slowest, _HURRY))

    def update(self, seconds: float, speed: float) -> None:
        self._frame += 60 * seconds * speed
        self._glided += seconds
        self.seconds_of_overtime += seconds * (self.at >= STANDARD_FRAMES)
        self._seconds_out += seconds * (self.crashes <= self.at)
        staying = [index for index in self._lanes if self._seconds_out[index] < _SHOCK_SECONDS]
        is_worth_it = len(staying) <= max(_REGROUP_SHARE * len(self._lanes), FINALISTS)
        if is_worth_it and 0 < len(staying) < len(self._lanes) and self._glided > _GLIDE_SECONDS:
            self._lanes_before, self._lanes, self._glided = self._lanes, staying, 0.0

    def commentary(self, names: Sequence[str]) -> tuple[str, theme.Colour]:
        if not self.running:
            last = [names[i] for i, place in enumerate(self.places) if place == 1]
            who = last[0] if len(last) == 1 else f"{len(last)} entrants"
            return f"{who} lasted longest in this round.", theme.YELLOW
        if self.at >= STANDARD_FRAMES and self.seconds_of_overtime < 3:
            return "Overtime! Every five seconds it gets faster, tighter and foggier.", theme.YELLOW
        if fallen := self.just_out:
            who = names[fallen[0]] if len(fallen) == 1 else f"{len(fallen)} entrants"
            killer = obstacle(int(self.replay.outcomes[fallen[0]]["killer"]))
            return f"{who} ran into {killer}.", theme.FAIL
        if self.at >= STANDARD_FRAMES:
            return "The game keeps getting harder until all are out.", theme.TEXT
        return "Everyone runs the same course, and one crash is out.", theme.TEXT

    def lines(self, names: Sequence[str], colours: Sequence[theme.Colour]) -> list[Line]:
        points, at = score(self.replay.outcomes["distance"]), self.at
        now = f"{score(self.replay.course['distance'][at]):,.0f}"
        return [
            Line(names[index], colours[index], 0, now)
            if crash > at
            else Line(names[index], colours[index], place, f"{points[index]:,.0f}", is_out=True)
            for index, (crash, place) in enumerate(zip(self.crashes, self.places, strict=True))
        ]

    def draw(
        self, canvas: Canvas, area: FRect, names: Sequence[str], colours: Sequence[theme.Colour]
    ) -> None:
        at, live = self.at, None
        for index, lane in zip(self._lanes, self._places_in(area), strict=True):
            frame = min(at, int(self.crashes[index]))
            course, dino = self.replay.course[frame], self.replay.poses[frame, index]
            if dino["crashed"]:
                backdrop = self._wreck(canvas, lane, index)
            else:
                backdrop = live = live or draw_backdrop(canvas, lane, course)
            draw_lane(canvas, lane, backdrop, course, dino, colours[index])
            if dino["crashed"]:
                draw_knock_out(canvas, lane, ordinal(self.places[index]), self._seconds_out[index])
            draw_name(canvas, lane, names[index], bool(dino["crashed"]))

    def _places_in(self, area: FRect) -> list[FRect]:
        """After a regrouping the lanes glide from their old places."""
        places = lane_places(area, len(self._lanes))
        if (share := phase(self._glided, 0, _GLIDE_SECONDS)) == 1:
            return places
        earlier = lane_places(area, len(self._lanes_before))
        before = dict(zip(self._lanes_before, earlier, strict=True))
        return [
            FRect([a + (b - a) * share for a, b in zip(before[index], place, strict=True)])
            for index, place in zip(self._lanes, places, strict=True)
        ]

    def _wreck(self, canvas: Canvas, lane: FRect, index: int) -> Backdrop:
        """A lane stays as it was at the crash."""
        size = canvas.scale, *lane.size
        if index not in self._wrecks or self._wrecks[index][0] != size:
            course = self.replay.course[self.crashes[index]]
            self._wrecks[index] = size, draw_backdrop(canvas, lane, course)
        return self._wrecks[index][1]
