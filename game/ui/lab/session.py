"""The passage of time in the evolution scene: which act of which generation is on show."""

from functools import cached_property
from typing import Any, Final, Literal, TypeAlias

from game.training.reports import Summary
from game.training.run import Run
from game.training.settings import Settings
from game.training.stages import is_done
from game.ui.acts.act import Act
from game.ui.acts.breeding import BreedingAct
from game.ui.acts.drills import DrillsAct
from game.ui.acts.run import RunAct
from game.ui.acts.selection import SelectionAct
from game.ui.acts.time_lapse import TimeLapse
from game.ui.lab.brood import Brood
from game.ui.lab.generation import Generation, Story
from game.ui.lab.milestones import Milestone
from game.ui.lab.pacing import Programme, Tempo
from game.ui.lab.trainer_thread import TrainerThread

Speed: TypeAlias = float | Literal["auto", "max"]

MAX: Final = "max"
ACTS: tuple[type[Act], ...] = (RunAct, DrillsAct, SelectionAct, BreedingAct)
LEAD = 8  # generations by which the trainer may be ahead at maximum speed, even of a covered scene
FASTEST_ACTS = 8  # any faster and only the runs are shown, for the other acts would be flashes


class Session:
    """The trainer breeds the next generation only when this one's run is over."""

    def __init__(self, run: Run, speed: Speed) -> None:
        self.run, self.speed, self.paused = run, speed, False
        self.settings = run.trainer.settings  # with changes that the trainer may not have yet
        self.story = Story(run.trainer.progress.history)
        self.act: Act | None = None
        self._trainer_thread, self._programme = TrainerThread(run), Programme()
        self._next: Generation | None = None
        self._tempo = Tempo.FULL
        self._wanted = self._bred = self.generation  # to be on show, and asked of the trainer
        self._wanted_act: type[Act] | None = None
        self._is_skipping = self._has_moved = False
        self._go_on(1)

    @property
    def generation(self) -> int:
        return len(self.story.history)

    @property
    def history(self) -> list[Summary]:
        """The generations whose fitness the viewer has seen."""
        is_open = self.act and not self.act.is_judged and not self.is_finished
        return self.story.history[:-1] if is_open else self.story.history

    @property
    def milestones(self) -> list[Milestone]:
        """Those that the viewer has seen, and at the end also those of acts that were skipped."""
        act = None if self.is_finished else self.act
        return [
            milestone
            for milestone in self.story.milestones
            if not act or milestone.generation < self.generation or act.has_shown(milestone)
        ]

    @property
    def acts(self) -> list[type[Act]]:
        """Those that the generation on show has."""
        has_drills = not self.act or len(self.act.generation.report.drills.drills) > 0
        acts = ACTS[:2] if self._is_last else ACTS
        return [act for act in acts if has_drills or act is not DrillsAct]

    @property
    def is_hurrying(self) -> bool:
        """Whether generations go by as fast as the trainer can make them."""
        return not self._is_last and (self._is_flat_out or self._wanted > self.generation + 1)

    @property
    def is_waiting(self) -> bool:
        is_due = self._wanted > self.generation or self._wanted_act in ACTS[2:]
        return is_due and not self._has_moved

    @property
    def is_finished(self) -> bool:
        return self._is_last and (not self.act or (self.act.is_over and not self._following()))

    @property
    def pace(self) -> float:
        """How many times faster than life it plays."""
        if not isinstance(self.speed, str):
            return self.speed
        return self.act.pace if self.act and not self.is_finished else 1

    @property
    def _first_open_generation(self) -> int:
        """The first that is not yet bred, so that a change can still act on it."""
        return max(self._bred, self.run.trainer.progress.generation) + 1

    @cached_property
    def coming_settings(self) -> Settings:
        """Those of the first generation that is not yet bred."""
        return self.settings.at(self._first_open_generation)

    def update(self, seconds: float) -> None:
        act = self.act
        if self._is_flat_out:
            self.skip(1)
        elif self._wanted > self.generation or self._wanted_act:
            pass
        elif not act:
            self._go_on(1)
        elif not self.paused:
            act.advance(seconds, None if isinstance(self.speed, str) else self.speed)
            if act.is_over:
                self.next_act()
        self._catch_up()
        self._has_moved = self.act is not act

    def step(self) -> None:
        self.paused = True
        if self.act and self.act.is_over:
            self.next_act()
        elif self.act:
            self.act.step()

    def next_act(self) -> None:
        if self.act:
            self.act.finish()
        if following := self._following():
            self._wanted_act = following
        elif self._wanted == self.generation:
            self._go_on(1)

    def show(self, act: type[Act]) -> None:
        """One act of the generation on show, from its start and at the reader's pace."""
        if self.act and act in self.acts:
            self._tempo, self._wanted, self._wanted_act = Tempo.FULL, self.generation, act
            self.speed, self.paused = "auto" if self.speed == MAX else self.speed, False

    def skip(self, generations: int) -> None:
        if self.act:
            self.act.finish()
        self._is_skipping = True
        self._go_on(
            generations if self._is_flat_out else self._wanted - self.generation + generations
        )

    def change(self, **values: Any) -> None:
        self.settings = self.settings.changed(self._first_open_generation, values)
        vars(self).pop("coming_settings", None)
        self._trainer_thread.change(values)

    def close(self) -> None:
        self._trainer_thread.close()

    @property
    def _is_last(self) -> bool:
        return is_done(self.settings, self.story.history)

    @property
    def _is_flat_out(self) -> bool:
        return self.speed == MAX and not self.paused

    def _following(self) -> type[Act] | None:
        """The act that comes next in this generation."""
        is_fast = self.speed == MAX or (self.speed != "auto" and self.speed > FASTEST_ACTS)
        if (is_fast and not self.paused) or self._is_skipping or type(self.act) not in self.acts:
            return None
        acts = [*self.acts, None]
        return acts[acts.index(type(self.act)) + 1]  # type: ignore[arg-type]

    def _go_on(self, generations: int) -> None:
        self._wanted_act = None
        self._wanted = self.generation + generations * (not self._is_last)

    def _catch_up(self) -> None:
        while self._wanted > self.generation and (generation := self._peek()):
            self._next = None
            self._begin(generation)
        if self.act and (kind := self._wanted_act):
            self._open(kind, self.act)
        # Breeding starts during the drills, so that selection need not wait for it.
        is_judging = self._wanted_act or (self.act and not isinstance(self.act, RunAct))
        ahead = bool(is_judging) and not self._is_last
        self._bred = max(self._bred, self._wanted, self.generation + ahead)
        self._trainer_thread.train_to(self._bred + LEAD * self._is_flat_out)

    def _peek(self) -> Generation | None:
        if not self._next and self._trainer_thread.has_news:
            self._next = self._trainer_thread.take()
        return self._next

    def _begin(self, generation: Generation) -> None:
        heir = self.act.heir if self.act and not self._is_skipping else None
        self.story.add(generation)
        vars(self).pop("coming_settings", None)
        if self._is_flat_out or self._is_last:
            self._go_on(1 if self._is_flat_out else 0)
        if self._is_flat_out or self._wanted > self.generation:
            self.act = TimeLapse(generation, self.story, 0)
            return
        self._tempo = Tempo.FULL
        if self.speed == "auto":
            self._tempo = self._programme.tempo(generation, self._is_last)
        if self._tempo is Tempo.LAPSE and not (self._is_skipping or self.paused or heir):
            self.act = TimeLapse(generation, self.story, self._programme.glimpse(generation))
        else:
            self.act = RunAct(generation, self._tempo, heir)
        self._is_skipping = False

    def _open(self, kind: type[Act], last: Act) -> None:
        generation, picked = last.generation, last.picked
        if kind is RunAct or kind is DrillsAct:
            self.act = (RunAct if kind is RunAct else DrillsAct)(generation, self._tempo, picked)
        elif children := self._peek():
            brood = Brood(generation, children)
            self.act = (SelectionAct if kind is SelectionAct else BreedingAct)(
                brood, self._tempo, picked
            )
        else:
            return
        self._wanted_act, self._is_skipping = None, False
