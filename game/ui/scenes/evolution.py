"""The laboratory: a population on its course, and panels that say why it does what it does."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from game.training.run import Run
from game.ui.canvas import Canvas, columns, take_top
from game.ui.controls import Control, Group
from game.ui.decision import warm_up
from game.ui.lab.controls import mutation_controls, time_controls
from game.ui.lab.playback import GenerationPlayback
from game.ui.lab.session import GLIMPSE_SECONDS, Session, Speed
from game.ui.lab.victory_lap import VictoryLap
from game.ui.panels.banner import draw_banner
from game.ui.panels.deaths import draw_deaths
from game.ui.panels.decision_map import draw_decision_map
from game.ui.panels.fitness import draw_fitness
from game.ui.panels.header import HEADER_HEIGHT, draw_header
from game.ui.panels.leaderboard import draw_leaderboard
from game.ui.panels.network import draw_network
from game.ui.scenes.loading import Loading, draw_waiting
from game.ui.scenes.play import Play
from game.ui.shell import Scene, Shell
from game.ui.stage import Moment, Stage
from game.world.challenges import on_screens
from game.world.unfolding import score

# With each one's share of the lower row. The leaderboard stands beside the stage.
PANELS = {"brain": 430, "decision map": 262, "fitness": 290, "deaths": 248, "leaderboard": 0}
FURTHER_GENERATIONS = 20
NIGHT_PACE = 8  # any faster and the night would be a flash


class Evolution(Scene):
    """`runs` gains a run, made by `start_again`, each time that the viewer starts over."""

    def __init__(
        self,
        shell: Shell,
        runs: list[Run],
        start_again: Callable[[], Run],
        speed: Speed = "auto",
        exit_when_done: bool = False,
    ) -> None:
        self._shell, self._runs, self._start_again = shell, runs, start_again
        self._exit_when_done = exit_when_done
        self.session, self.stage = Session(runs[-1], speed), Stage(sensors=True)
        self.lap: VictoryLap | None = None
        self.open_panels = set(PANELS)
        self._chosen: tuple[GenerationPlayback, int] | None = None
        self._seconds = 0.0
        settings = self.session.settings
        warm_up(settings.policy(runs[-1].trainer.progress.strategy["population"][0], 0))

    @property
    def followed(self) -> int:
        playback = self.session.playback
        if playback is None:
            return 0
        return self._chosen[1] if self._chosen and self._chosen[0] is playback else playback.leader

    def follow(self, index: int) -> None:
        playback = self.session.playback
        self._chosen = (playback, index) if playback else None

    def controls(self) -> list[Group]:
        others = [
            *self.stage.controls(),
            Control(("s",), "Save the brain that is followed", self._save, "Save"),
            Control(("up",), "Follow the dino above", partial(self._follow_next, -1), repeats=True),
            Control(
                ("down",), "Follow the dino below", partial(self._follow_next, 1), repeats=True
            ),
            Control(("l",), "Follow the leader", partial(setattr, self, "_chosen", None)),
        ]
        for key, name in enumerate(PANELS, 1):
            flip = partial(self.open_panels.symmetric_difference_update, {name})
            others.append(Control((str(key),), f"Show or hide the {name} panel", flip))
        others += [control for _, control in self._offers()]
        step = self._step_lap if self.lap else self.session.step
        return [*time_controls(self.session, step), *mutation_controls(self.session), others]

    def update(self, seconds: float) -> None:
        session, self._seconds = self.session, self._seconds + seconds
        session.update(seconds)
        if session.playback and session.playback.report.started_over:
            self._shell.say("Stuck, so the population starts over. The champion stays.")
        if not session.is_finished:
            self.lap = None
        elif self._exit_when_done:
            self._shell.quit()
        elif self.lap is None and (champion := session.run.trainer.best()):
            self.lap = VictoryLap(champion)
        if self.lap and not session.paused:
            self.lap.update(seconds, session.pace)
        hurrying = session.is_hurrying and not self.lap
        self.seconds_between_pictures = GLIMPSE_SECONDS if hurrying else 0
        if on_stage := self.lap or session.playback:
            is_slow = session.paused or session.pace <= NIGHT_PACE
            self.stage.update(
                seconds, is_slow and not hurrying and on_stage.course.state["night"][0] > 0
            )

    def draw(self, canvas: Canvas, area: FRect) -> None:
        session, playback = self.session, self.session.playback
        if self.lap:
            moment, decision = self.lap.moment(), self.lap.decision()
        elif playback:
            followed, name = self.followed, session.lineage.name(self.followed)
            moment = Moment(
                playback.course, playback.dinos, session.lineage.colours, followed, name
            )
            decision = playback.decision(followed, name)
        else:
            draw_waiting(canvas, area, self._seconds)
            return
        header, area = take_top(area, HEADER_HEIGHT, 8)
        self._draw_header(canvas, header, moment)

        painters: dict[str, Callable[[FRect], None]] = {
            "brain": lambda rect: draw_network(canvas, rect, decision),
            "decision map": lambda rect: draw_decision_map(canvas, rect, decision),
            "fitness": lambda rect: draw_fitness(canvas, rect, session.history),
            "deaths": lambda rect: draw_deaths(canvas, rect, (playback or moment).dinos),
        }
        lower = [name for name in painters if name in self.open_panels]
        stage, row = take_top(area, area.height * 0.5) if lower else (area, area)
        for name, rect in zip(lower, columns(row, [PANELS[name] for name in lower]), strict=True):
            painters[name](rect)
        if playback and "leaderboard" in self.open_panels and not self.lap:
            stage, side = columns(stage, [stage.width - 340, 330])
            draw_leaderboard(canvas, side, playback, session.lineage, self.followed, self.follow)
        elif self.lap:
            stage, side = columns(stage, [stage.width - 340, 330])
            draw_banner(canvas, side, *self._verdict(), self._offers())
        self.stage.draw(canvas, stage, moment, None if self.lap else self.follow)

    def close(self) -> None:
        self.session.close()

    def _draw_header(self, canvas: Canvas, rect: FRect, moment: Moment) -> None:
        course, history, playback = (
            moment.course.state[0],
            self.session.history,
            self.session.playback,
        )
        alive = int((moment.dinos["crashed"] == 0).sum())
        best = playback.fitness.max() if playback else history[-1].best_fitness
        figures = [
            ("Generation", f"{self.session.generation:,}", 1.0),
            ("Alive", f"{alive:,} of {len(moment.dinos):,}", 1.6),
            ("Score", f"{score(moment.dinos['distance'].max()):05.0f}", 1.0),
            ("Speed", f"{course['speed']:.1f}", 1.0),
            ("Best fitness", f"{best:.1f}", 1.0),
            (
                "Fresh courses the champion survived",
                history[-1].champion_record if history else "none yet",
                2.0,
            ),
        ]
        draw_header(canvas, rect, figures)

    def _verdict(self) -> tuple[str, list[str]]:
        last = self.session.history[-1]
        record = ["The champion survived", f"{last.champion_record} fresh courses."]
        if last.mastered:
            return "Mastered", [*record, f"They were {on_screens(self.session.settings.hz)}."]
        return "Gave up" if self.session.settings.generations is None else "Finished", record

    def _offers(self) -> list[tuple[str, Control]]:
        if self.lap is None:
            return []
        race = partial(Play, self._shell, {"champion": self.lap.brain}, self.lap.brain.rules)
        further = partial(
            self.session.change, generations=self.session.generation + FURTHER_GENERATIONS
        )
        return [
            (
                "Race it",
                Control(
                    ("r",),
                    "Race the champion",
                    lambda: self._shell.push(Loading(self._shell, race)),
                ),
            ),
            (
                "Evolve further",
                Control(("e",), f"Evolve {FURTHER_GENERATIONS} more generations", further),
            ),
            ("Start again", Control(("g",), "Start again, as a new run", self._restart)),
        ]

    def _restart(self) -> None:
        self.session.close()
        self._runs.append(self._start_again())
        self.session, self.lap = Session(self._runs[-1], self.session.speed), None

    def _step_lap(self) -> None:
        self.session.paused = True
        if self.lap:
            self.lap.step()

    def _follow_next(self, direction: int) -> None:
        if playback := self.session.playback:
            order = playback.order.tolist()
            self.follow(order[min(max(order.index(self.followed) + direction, 0), len(order) - 1)])

    def _save(self) -> None:
        session = self.session
        if self.lap:
            self._shell.say(f"The champion is in {session.run.best_file}")
        elif session.playback:
            path = session.run.folder / f"dino-{session.lineage.name(self.followed)}.json"
            session.playback.brain(self.followed).save(path)
            self._shell.say(f"Saved {path}")
