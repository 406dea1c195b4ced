"""A finished run on a timeline."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pygame
from pygame import FRect

from game.engine.inputs import ahead
from game.engine.rollout import roll_out
from game.engine.simulation import Simulation
from game.evaluation.traces import Actions
from game.policies.interface import Policy
from game.ui import theme
from game.ui.canvas import Canvas, columns, take_bottom, take_top
from game.ui.controls import Control, Group, Readout
from game.ui.decision import Decision, warm_up
from game.ui.panels.decision_map import draw_decision_map
from game.ui.panels.header import HEADER_HEIGHT, draw_header
from game.ui.panels.network import draw_network
from game.ui.panels.race_table import draw_race_table
from game.ui.shell import Scene, toggle
from game.ui.stage import Moment, Stage
from game.ui.timing import faster, slower
from game.world.courses import Courses
from game.world.dino import ACTIONS, new_dinos
from game.world.unfolding import score

LEAST_STAGE_HEIGHT = 352  # with its gap; any less and the art is drawn a size smaller
LEAST_ROW_HEIGHT = 190


class Replay(Scene):
    """`policies` has None for a run that is only a trace."""

    def __init__(
        self,
        course: Courses,
        names: Sequence[str],
        actions: Actions,
        policies: Sequence[Policy | None],
    ) -> None:
        self._course, self.names, self._policies = course, names, policies
        dinos = new_dinos(len(names))
        self.rollout = roll_out(dinos, course.copy(), actions)
        self._clock = self.rollout.course["clock"].copy()
        self._crashes = {
            int(index): int(dinos["frames"][index]) for index in np.flatnonzero(dinos["crashed"])
        }
        self.followed = int(dinos["frames"].argmax())
        self.stage = Stage(sensors=True)
        self.paused = self.backwards = self._scrubbing = False
        self.speed = 1.0
        self._timeline = FRect()  # in pixels
        self.seek(0)
        for policy in filter(None, policies):
            warm_up(policy)
        self._remembering: dict[int, Simulation] = {}

    @property
    def at(self) -> int:
        """The frame on show, from 0: the one that ended nearest to the time."""
        halfway = self._ms - self.rollout.frames["dt"][0] / 2
        return min(int(self._clock.searchsorted(halfway, "right")), len(self.rollout) - 1)

    def seek(self, frame: int) -> None:
        self._ms = float(self._clock[min(max(frame, 0), len(self.rollout) - 1)])

    def controls(self) -> list[Group]:
        def set_speed(speed: float) -> Callable[[], None]:
            return partial(setattr, self, "speed", speed)

        return [
            [
                Control(("home",), "Go to the start", partial(self.seek, 0), "Start"),
                Control(("r",), "Play backwards", self._rewind, "Rewind", self.backwards),
                Control(
                    ("space", "p"), "Pause or go on", toggle(self, "paused"), "Pause", self.paused
                ),
                Control(
                    ("left", ","), "One frame back", partial(self._step, -1), "< Step", repeats=True
                ),
                Control(
                    ("right", "."), "One frame on", partial(self._step, 1), "Step >", repeats=True
                ),
                Control(("c",), "Go to the next crash, or the end", self._to_crash, "Crash"),
                Control(("page up",), "Ten seconds back", partial(self._leap, -10), repeats=True),
                Control(("page down",), "Ten seconds on", partial(self._leap, 10), repeats=True),
            ],
            [
                Control(("-",), "Slower", set_speed(slower(self.speed)), "\N{MINUS SIGN}"),
                Readout(f"{self.speed:g}x", "000x", "How many times faster than the real game"),
                Control(("+", "="), "Faster", set_speed(faster(self.speed)), "+"),
            ],
            [
                *self.stage.controls(),
                Control(
                    ("down",), "Follow the next runner", partial(self.follow, self.followed + 1)
                ),
                Control(("up",), "Follow the one before", partial(self.follow, self.followed - 1)),
            ],
        ]

    def follow(self, index: int) -> None:
        self.followed = index % len(self.names)

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._scrubbing = self._timeline.inflate(20, 0).collidepoint(event.pos)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._scrubbing = False
        if self._scrubbing and event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION):
            share = (event.pos[0] - self._timeline.left) / self._timeline.width
            self.seek(round(share * (len(self.rollout) - 1)))

    def update(self, seconds: float) -> None:
        if not (self.paused or self._scrubbing):
            self._leap(seconds * self.speed * (-1 if self.backwards else 1))
            if self.backwards and self.at == 0:
                self.backwards, self.paused = False, True
        self.stage.update(
            seconds, self.rollout.course["night"][self.at] > 0 and (self.paused or self.speed <= 8)
        )

    def draw(self, canvas: Canvas, area: FRect) -> None:
        at, dinos, followed = self.at, self.rollout.dinos[self.at], self.followed
        header, area = take_top(area, HEADER_HEIGHT, 8)
        doing = "crashed" if dinos["crashed"][followed] else ACTIONS[int(dinos["action"][followed])]
        figures = [
            ("Following", self.names[followed], 2.5),
            ("Last action", doing, 1.0),
            ("Score", f"{score(dinos['distance'][followed]):05.0f}", 1.0),
            ("Speed", f"{self.rollout.course['speed'][at]:.1f}", 1.0),
            ("Frame", f"{at + 1:,} of {len(self.rollout):,}", 1.8),
        ]
        draw_header(canvas, header, figures)
        timeline, stage = take_bottom(area, 20, 6)
        self._draw_timeline(canvas, timeline)
        decision = None
        if any(self._policies):
            height = min(max(stage.height - LEAST_STAGE_HEIGHT, LEAST_ROW_HEIGHT), 296)
            row, stage = take_bottom(stage, height)
            left, middle, right = columns(row, [520, 400, 320])
            if policy := self._policies[followed]:
                decision = self.decision(policy)
                draw_network(canvas, left, decision)
                draw_decision_map(canvas, middle, decision)
            else:
                right = row
            draw_race_table(canvas, right, self.names, dinos, followed, self.follow)
        name = self.names[followed] if len(self.names) > 1 else ""
        moment = Moment(self._course_at(at), dinos, np.arange(len(dinos)), followed, name, decision)
        self.stage.draw(canvas, stage, moment, self.follow)

    def _course_at(self, frame: int) -> Courses:
        return replace(self._course, state=self.rollout.course[frame : frame + 1])

    def decision(self, policy: Policy) -> Decision:
        at, caption = self.at, self.names[self.followed]
        if (crash := self._crashes.get(self.followed, at + 1)) <= at:
            at, caption = max(crash - 1, 0), f"{caption}, as it crashed"
        seen, dino = ahead(self._course_at(at)), self.rollout.dinos[at, self.followed]
        memory = np.zeros(0, np.float32)
        if policy.spec.memory_size or self._course.rules.delay:
            simulation = self._played_again(policy, at + 1)
            dino, memory = simulation.dinos[0], simulation.memory[0]
        return Decision(policy, seen, dino, memory, caption)

    def _played_again(self, policy: Policy, frames: int) -> Simulation:
        """A rollout keeps no memory, and no decisions that are on their way to the keys."""
        simulation = self._remembering.get(self.followed)
        if simulation is None or simulation.dinos["frames"][0] > frames:
            simulation = self._remembering[self.followed] = policy.start(self._course)
        simulation.advance(frames - int(simulation.dinos["frames"][0]))
        return simulation

    def _draw_timeline(self, canvas: Canvas, rect: FRect) -> None:
        rect = rect.inflate(-20, 0)
        self._timeline = FRect(canvas.pixels(rect))

        def x_of(frame: int) -> float:
            return rect.left + rect.width * frame / max(len(self.rollout) - 1, 1)

        bar = rect.inflate(0, 6 - rect.height)
        canvas.box(bar, theme.RAISED, 3)
        canvas.box(FRect(bar.topleft, (x_of(self.at) - bar.left, bar.height)), theme.ACCENT, 3)
        for index, frame in self._crashes.items():
            mark = FRect(x_of(frame) - 2, rect.top, 4, rect.height)
            canvas.box(mark, theme.family_colour(index), 2)
        canvas.circle((x_of(self.at), rect.centery), 8, theme.WHITE)

    def _leap(self, seconds: float) -> None:
        self._ms = min(max(self._ms + 1000 * seconds, self._clock[0]), self._clock[-1])

    def _step(self, frames: int) -> None:
        self.paused = True
        self.seek(self.at + frames)

    def _rewind(self) -> None:
        self.backwards, self.paused = not self.backwards, False

    def _to_crash(self) -> None:
        crashes = sorted((frame, index) for index, frame in self._crashes.items())
        later = [crash for crash in crashes if crash[0] > self.at] or crashes
        frame, self.followed = later[0] if later else (len(self.rollout), self.followed)
        self.paused, self.backwards = True, False
        self.seek(frame)
