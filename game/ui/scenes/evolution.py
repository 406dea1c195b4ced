"""The laboratory: each generation in four acts, beside the story of the run so far."""

import time
from collections.abc import Callable
from functools import partial

from pygame import FRect

from game.policies.interface import keys_on
from game.policies.loading import load_policy
from game.training.layout import winner_file
from game.training.run import Run
from game.training.validation import mastered_on
from game.ui.acts.act import LOWER_HEIGHT, View
from game.ui.acts.time_lapse import TimeLapse
from game.ui.canvas import GAP, Canvas, columns, take_bottom, take_top
from game.ui.controls import Control, Group
from game.ui.decision import warm_up
from game.ui.lab.controls import act_controls, mutation_controls, time_controls
from game.ui.lab.session import MAX, Session, Speed
from game.ui.lab.victory_lap import VictoryLap
from game.ui.panels.act_bar import BAR_HEIGHT, CAPTION_HEIGHT, draw_act_bar, draw_caption
from game.ui.panels.banner import draw_banner
from game.ui.panels.decision_map import draw_decision_map
from game.ui.panels.family_tree import draw_family_tree
from game.ui.panels.fitness import draw_fitness
from game.ui.panels.milestones import draw_milestones
from game.ui.panels.network import draw_network
from game.ui.panels.tally import measure
from game.ui.scenes.loading import Loading, draw_waiting
from game.ui.scenes.play import Play
from game.ui.scenes.replay import Replay
from game.ui.shell import Scene, Shell
from game.ui.stage import Stage
from game.ui.words import counted
from game.world.courses import Courses

PANELS = ("brain", "decision map", "story", "deaths", "leaderboard")
STORY_WIDTH = 300
FURTHER_GENERATIONS = 20
LONGEST_REPLAY = 20_000  # frames
GLIMPSE_SECONDS = 0.15  # between pictures, while the trainer needs the time
FLAT_OUT_PACE, NIGHT_PACE = 500, 8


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
        settings, start = self.session.settings, time.monotonic()
        warm_up(settings.policy(runs[-1].trainer.progress.strategy["population"][0], 0))
        self._seconds = time.monotonic() - start  # so that an introduction goes on, unbroken

    @property
    def is_waiting(self) -> bool:
        return self.session.is_waiting

    def controls(self) -> list[Group]:
        others = [
            *self.stage.controls(),
            Control(("s",), "Save the brain that is followed", self._save, "Save"),
        ]
        if act := self.session.act:
            others += [
                *act_controls(self.session),
                Control(
                    ("up",), "Follow the dino before", partial(act.pick_next, -1), repeats=True
                ),
                Control(("down",), "Follow the next dino", partial(act.pick_next, 1), repeats=True),
                Control(("l",), "Follow the leader", partial(act.pick, None)),
            ]
        for key, name in enumerate(PANELS, 5):
            flip = partial(self.open_panels.symmetric_difference_update, {name})
            others.append(Control((str(key % 10),), f"Show or hide the {name} panel", flip))
        others += [control for _, control in self._offers()]
        step = self._step_lap if self.lap else self.session.step
        return [*time_controls(self.session, step), *mutation_controls(self.session), others]

    def update(self, seconds: float) -> None:
        session, self._seconds = self.session, self._seconds + seconds
        session.update(seconds)
        if not session.is_finished:
            self.lap = None
        elif self._exit_when_done:
            self._shell.quit()
        elif self.lap is None and (champion := session.run.trainer.best()):
            self.lap = VictoryLap(champion, session.settings.seed)
        is_night = bool(session.act and session.act.is_night)
        if self.lap:
            pace = 0 if session.paused else FLAT_OUT_PACE if session.speed == MAX else session.pace
            self.lap.update(seconds, pace)
            is_night = pace <= NIGHT_PACE and self.lap.course.state["night"][0] > 0
        self.seconds_between_pictures = GLIMPSE_SECONDS if session.is_hurrying else 0
        self.stage.update(0 if session.is_waiting else seconds, is_night)

    def draw(self, canvas: Canvas, area: FRect) -> None:
        session, act = self.session, self.session.act
        if not (self.lap or act):
            draw_waiting(canvas, area, self._seconds, introduces=len(self._runs) == 1)
            return
        bar, area = take_top(area, BAR_HEIGHT, 4)
        draw_act_bar(canvas, bar, session, STORY_WIDTH)
        has_room = not canvas.large or (isinstance(act, TimeLapse) and not self.lap)
        if "story" in self.open_panels and has_room:
            area, side = columns(area, [area.width - STORY_WIDTH - GAP, STORY_WIDTH])
            self._draw_story(canvas, take_top(side, 0, 6)[1])
        caption, area = take_top(area, CAPTION_HEIGHT, 4)
        if self.lap:
            draw_caption(canvas, caption, self._ending(), True)
            self._draw_lap(canvas, area, self.lap)
        elif act:
            draw_caption(canvas, caption, act.caption, act.is_news)
            pause = partial(setattr, session, "paused", True)
            act.draw(canvas, area, View(self.stage, self.open_panels, pause))

    def replay(self, generation: int) -> None:
        """Open the fittest of a generation, on that generation's course if it was watched."""
        session = self.session

        def prepare() -> Replay:
            policy = load_policy(winner_file(session.run.folder, generation))
            course = Courses.from_seeds(
                [session.story.seeds.get(generation, 0)], rules=policy.rules
            )
            keys = keys_on(course, [policy], min(session.settings.frames, LONGEST_REPLAY))
            return Replay(course, [f"best of generation {generation}"], keys, [policy])

        if winner_file(session.run.folder, generation).is_file():
            self._shell.push(Loading(self._shell, prepare))
        else:
            self._shell.say(
                f"The best of generation {generation} is no longer in the run's folder."
            )

    def close(self) -> None:
        self.session.close()

    def _draw_story(self, canvas: Canvas, rect: FRect) -> None:
        session, milestones = self.session, self.session.milestones
        fitness, rest = take_top(rect, rect.height * 0.33)
        learnt, tree = take_bottom(rest, rect.height * 0.37)
        meaning = measure(session.settings)
        draw_fitness(canvas, fitness, session.history, milestones, meaning, self.replay)
        has_species = bool(session.act and session.act.generation.report.species is not None)
        draw_family_tree(canvas, tree, session.story.censuses, has_species)
        draw_milestones(canvas, learnt, milestones, self.replay)

    def _draw_lap(self, canvas: Canvas, rect: FRect, lap: VictoryLap) -> None:
        row, stage = take_bottom(rect, 190 if canvas.large else LOWER_HEIGHT + 20)
        banner, brain, decisions = columns(row, [230, 420, 270])
        moment, last = lap.moment(), self.session.history[-1]
        settings = self.session.settings
        is_open_ended = settings.generations is None and not settings.fitness
        title = "Mastered" if last.mastered else "Gave up" if is_open_ended else "Finished"
        draw_banner(canvas, banner, title, [], self._offers())
        draw_network(canvas, brain, lap.decision())
        draw_decision_map(canvas, decisions, lap.decision())
        self.stage.draw(canvas, stage, moment)

    def _ending(self) -> str:
        last = self.session.history[-1]
        claim = f"the champion {last.champion_claim}. Here it runs one more."
        generations = counted(last.generation, "generation")
        if last.mastered:
            return f"{mastered_on(self.session.settings.hz)}! After {generations}, {claim}"
        return f"After {generations}, {claim}"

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

    def _save(self) -> None:
        session = self.session
        if self.lap:
            self._shell.say(f"The champion is in {session.run.best_file}")
        elif session.act:
            name, brain = session.act.brain()
            brain.save(path := session.run.folder / f"dino-{name}.json")
            self._shell.say(f"Saved {path}")
