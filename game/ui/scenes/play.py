"""A person plays, alone or against brains."""

import secrets
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import numpy as np
import pygame
from pygame import FRect

from game.evaluation.human_game import HumanGame
from game.evaluation.traces import save_numbered
from game.policies.interface import Policy
from game.ui import high_score, theme
from game.ui.canvas import Canvas, take_bottom, take_top
from game.ui.controls import Control, Group
from game.ui.keyboard import Keyboard
from game.ui.panels.banner import banner_height, draw_banner
from game.ui.panels.header import HEADER_HEIGHT, draw_header
from game.ui.panels.race_table import draw_race_table
from game.ui.shell import Scene, Shell, toggle
from game.ui.sounds import Sounds
from game.ui.stage import Moment, Stage
from game.ui.timing import SPEEDS, Metronome, faster
from game.world.courses import Courses
from game.world.dino import DUCK, JUMP
from game.world.rules import CHROME, Rules
from game.world.unfolding import score

YOU = 0
SHOCK_SECONDS = 0.6  # a jump that comes too late must not start the next game
BLINK_MS, BLINKS = 250, 8


class Play(Scene):
    def __init__(
        self,
        shell: Shell,
        rivals: Mapping[str, Policy],
        rules: Rules,
        seed: int | None = None,
        traces: Path | None = None,
    ) -> None:
        self._shell, self._rivals, self._seed, self._traces = shell, rivals, seed, traces
        self._rules = rules
        self.names = ["you", *rivals]
        self.stage, self.sounds, self.keyboard = Stage(), Sounds(), Keyboard()
        self.high_score = high_score.load()
        self._metronome = Metronome()
        self._new_game()
        self.started = False

    @property
    def score(self) -> int:
        return int(score(self.game.dinos["distance"][YOU]))

    @property
    def is_out(self) -> bool:
        return bool(self.game.dinos["crashed"][YOU])

    def controls(self) -> list[Group]:
        own = [
            Control(("up", "space"), "Jump; hold for higher. Or the left button", self._jump),
            Control(
                ("down",), "Duck, or drop. Or the right button", partial(self.keyboard.tap, DUCK)
            ),
            self._again,
            Control(("p",), "Pause or go on", toggle(self, "paused"), "Pause", self.paused),
            Control(("m",), "Mute", toggle(self.sounds, "muted"), "Mute", self.sounds.muted),
        ]
        return [[*own, self._watch] if self._rivals else own, self.stage.controls()]

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.WINDOWFOCUSLOST and self.started and not self.is_out:
            self.paused = True
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._jump()
        self.keyboard.observe(event)

    def update(self, seconds: float) -> None:
        self._seconds_out += seconds * self.is_out
        self.stage.update(seconds, self.game.course.state["night"][0] > 0 and self.watching <= 8)
        if self.paused or not self.started:
            return
        for _ in range(self._metronome.frames(seconds, self.watching if self.is_out else 1)):
            if not self.is_out:
                self._play_frame()
            elif self.watching:
                self.game.step()

    def draw(self, canvas: Canvas, area: FRect) -> None:
        dinos = self.game.dinos
        header, stage = take_top(area, HEADER_HEIGHT, 8)
        followed = int(dinos["frames"].argmax()) if self.is_out and self.watching else YOU
        draw_header(canvas, header, self._figures(followed))
        if self._rivals:
            table, stage = take_bottom(stage, 118 if len(dinos) <= 8 else 228)
            draw_race_table(canvas, table, self.names, dinos, followed)
        name = self.names[followed] if self._rivals else ""
        moment = Moment(self.game.course, dinos, np.arange(len(dinos)), followed, name)
        field = self.stage.draw(canvas, stage, moment)
        if self.paused or not self.started:
            text = "Paused" if self.started else "Up or Space to jump, Down to duck"
            canvas.text(text, (stage.centerx, stage.top + 60), theme.LARGE, field.ink, "center")
        elif self.is_out and (not self.watching or self.game.is_over):
            offers = [("Play again", self._again)]
            offers += [] if self.game.is_over else [("Watch the others", self._watch)]
            lines = ["A new high score" if self._is_record else f"You scored {self.score:,}"]
            card = FRect(0, 0, 320, banner_height(1, len(offers))).move_to(midtop=stage.midtop)
            draw_banner(canvas, card.move(60, 24), "Game over", lines, offers)

    def close(self) -> None:
        self._keep_run()

    def _figures(self, followed: int) -> list[tuple[str, str, float]]:
        dinos, speed = self.game.dinos, f"{self.game.course.state['speed'][0]:.1f}"
        if followed == YOU:
            return [
                ("Score", self._shown_score(), 1.0),
                ("High score", f"{self.high_score:05}", 1.0),
                ("Speed", speed, 5.0),
            ]
        return [
            ("Score", f"{score(dinos['distance'][followed]):05.0f}", 1.0),
            ("Your score", f"{self.score:05}", 1.0),
            ("Speed", speed, 1.0),
            ("Still running", f"{(dinos['crashed'] == 0).sum()} of {len(dinos) - 1}", 1.3),
            ("Furthest" if self.game.is_over else "Following", self.names[followed], 2.7),
        ]

    @property
    def _again(self) -> Control:
        return Control(("return",), "Start a new game", self._restart, "New game")

    @property
    def _watch(self) -> Control:
        label = f"Watch {self.watching:g}x" if self.watching else "Watch"
        return Control(
            ("o",),
            "Once you are out, watch the others; again for faster",
            self._spectate,
            label,
            bool(self.watching),
        )

    def _new_game(self) -> None:
        seed = secrets.randbits(63) if self._seed is None else self._seed
        course = Courses.from_seeds([seed], rules=self._rules)
        self.game = HumanGame(course, list(self._rivals.values()))
        self.started, self.paused, self.watching = True, False, 0.0
        self._seconds_out, self._milestone_ms = 0.0, -np.inf
        self._is_record = self._is_kept = False

    def _restart(self) -> None:
        self._keep_run()
        self._new_game()

    def _jump(self) -> None:
        if not self.is_out:
            self.started, self.paused = True, False
            self.keyboard.tap(JUMP)
        elif self._seconds_out > SHOCK_SECONDS and (not self.watching or self.game.is_over):
            self._restart()

    def _spectate(self) -> None:
        self.started = True
        self.watching = 1 if self.watching >= SPEEDS[-1] else faster(self.watching)

    def _play_frame(self) -> None:
        you, before = self.game.dinos[YOU], self.score
        was_airborne = you["airborne"]
        self.game.step(self.keyboard.action())
        if self.is_out:
            self.sounds.play("crash")
            self._keep_run()
        elif self.score // 100 > before // 100:
            self.sounds.play("milestone")
            self._milestone_ms = self.game.course.state["clock"][0]
        elif you["airborne"] and not was_airborne:
            self.sounds.play("jump")

    def _keep_run(self) -> None:
        if self._is_kept or not self.game.actions:
            return
        self._is_kept = True
        self._is_record = self._rules.without_handicaps() == CHROME and self.score > self.high_score
        try:
            if self._traces:
                self._shell.say(f"Kept in {save_numbered(self._traces, self.game.trace())}")
            if self._is_record:
                self.high_score = self.score
                high_score.keep(self.score)
        except OSError as error:
            self._shell.say(f"Could not write {error.filename}: {error.strerror}")

    def _shown_score(self) -> str:
        """At each hundred the display holds the number and blinks."""
        blink = (self.game.course.state["clock"][0] - self._milestone_ms) / BLINK_MS
        if blink >= BLINKS or self.is_out or self.paused:
            return f"{self.score:05}"
        return f"{self.score // 100 * 100:05}" if int(blink) % 2 else " "
