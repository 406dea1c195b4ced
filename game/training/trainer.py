"""The trainer: each `step` breeds and judges one generation, and reports on it."""

from collections.abc import Mapping
from dataclasses import replace
from enum import IntEnum
from typing import Any, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from brain.errors import InputError
from brain.evolution import Strategy
from brain.evolution.strategy import Genes
from game.engine.batches import run_batch
from game.engine.kernel import Weights
from game.policies.interface import Policy
from game.training import stages
from game.training.drills import DRILL, KEPT_CRASHES, DrillRunner, choose_drills
from game.training.fitness import Measure, survival_points
from game.training.genes import Encoding
from game.training.own import NOTHING, Optimiser, Own, OwnStrategy
from game.training.reports import Champion, Progress, Report
from game.training.settings import IN_PYTHON, Settings
from game.training.stages import Origin, Stage
from game.training.starting import settings_for, start_of
from game.training.strategies import make_strategy
from game.training.validation import validate, while_it_may_lead
from game.world.challenges import screens
from game.world.courses import Courses
from game.world.lanes import Records

CONFIRMING_SHARE = 0.03  # of the steps so far: a longer run picks its champion more carefully
START_CONFIRMING = 15e6  # steps, so that a start is not soon outdone by mere luck
AVERAGE_RANK = 0.25  # the average dino contends if it is among so many of the fittest


class Purpose(IntEnum):
    """Randomness is keyed by seed, generation and purpose, so nothing else can disturb it."""

    FIRST_POPULATION = 0
    BREEDING = 1
    COURSE = 2
    DRILLS = 3
    VALIDATION = 4
    ADOPTION = 5
    PRACTICE = 6


class Trainer:
    """Breeding waits for the next `step`, so a change to `settings` acts on the next generation."""

    def __init__(
        self,
        settings: Settings,
        start: Policy | None = None,
        threads: int | None = None,
        own: Own = NOTHING,
    ) -> None:
        for name in ("fitness", "strategy"):
            if getattr(settings, name) == IN_PYTHON and getattr(own, name) is None:
                raise InputError(
                    f"this run's {name} is a Python object, so only game.train(..., {name}=...) "
                    "can run it"
                )
        self.settings, self.start, self.threads = settings, start, threads
        self._drill_runner = DrillRunner(screens(settings.hz), settings.rules)
        self._measure = Measure(own.fitness or settings.fitness) if settings.fitness else None
        self._encoding, rng = Encoding(settings), self._rng(0, Purpose.ADOPTION)
        self._start_weights = None if start is None else settings.spec.adopt(start, rng)
        self._own = self._own_strategy(own.strategy) if own.strategy is not None else None
        if self._own:
            self.settings = replace(settings, population=len(self._own.ask()))
        state = (self._own or self._fresh(settings, 0, self._start_weights)).get_state()
        no_fitness, no_crashes = np.zeros(self.settings.population), np.empty(0, DRILL)
        self.progress = Progress([], None, state, no_fitness, no_crashes)

    @classmethod
    def of(cls, values: Mapping[str, Any], threads: int | None, own: Own = NOTHING) -> Self:
        """From plain values, among which `from` is a path or a policy."""
        start = start_of(values)
        return cls(settings_for(values, start), start, threads, own)

    @property
    def done(self) -> bool:
        return stages.is_done(self.settings, self.progress.history)

    def best(self) -> Policy | None:
        champion = self.progress.champion
        if champion is None:
            return None
        validation = msgspec.to_builtins(champion.validation)
        return self.settings.policy(champion.weights, champion.generation, validation=validation)

    def winner(self) -> Policy:
        """The fittest of the latest generation."""
        progress = self.progress
        weights = self._encoding.weights(progress.strategy["population"][progress.fitness.argmax()])
        fitness = float(progress.fitness.max())
        return self.settings.policy(weights, progress.generation, fitness=fitness)

    def step(self) -> Report:
        """Nothing changes until the generation is complete, so it is safe to interrupt."""
        generation, progress = self.progress.generation + 1, self.progress
        settings = self.settings.at(generation)
        stage = stages.next_stage(settings, progress)
        origin = stages.next_origin(settings, progress)
        staged = stage.adjust(settings)
        strategy = self._own or self._strategy(staged, generation, stage, origin)
        weights, spec = self._encoding.weights(strategy.ask()), settings.spec
        state = strategy.get_state()
        has_centre = "mean" in state and generation > 1 and origin is Origin.PARENTS
        # A start is validated first, and as it is, so that a run's champion is never worse than it.
        has_start = self._start_weights is not None and generation == 1 and not self._own
        if has_start:
            weights[0] = self._start_weights

        course = Courses.from_seeds([self._seed(generation, Purpose.COURSE)], rules=settings.rules)
        runs = run_batch(spec, weights, course, settings.frames, self.threads, None)[:, 0]
        rng = self._rng(generation, Purpose.DRILLS)
        chosen = choose_drills(staged.drills, progress.crashes, rng)
        drills = self._drill_runner.run(spec, weights, chosen, self.threads)
        if self._measure:
            points = self._measure.points(runs, course, drills)
        else:
            points = survival_points(runs, settings.frames, drills, stage.ducking_cost)
        fitness = points.total

        contender = 0 if has_start else _contender(fitness, strategy.average)
        is_brief = stage.is_brief and not has_start
        confirming = START_CONFIRMING if has_start else CONFIRMING_SHARE * progress.agent_steps
        champion, crashes, steps = self._test(staged, weights[contender], is_brief, confirming)
        crashes["generation"], crashes["member"] = generation, contender
        steps += int((runs["frames"] + runs["crashed"]).sum()) + drills.steps
        summary = progress.next_summary(runs, drills, fitness, champion, steps)
        crashes = np.concatenate([progress.crashes, crashes])[-KEPT_CRASHES:]
        history = [*progress.history, summary]
        started_in = progress.started_in if origin is Origin.PARENTS else generation
        self.progress = Progress(history, champion, state, fitness, crashes, started_in)
        if self._own:
            self._own.tell(fitness)
        return Report(
            summary=summary,
            settings=settings,
            weights=weights,
            parents=strategy.parents,
            mates=strategy.mates,
            centre=self._encoding.weights(state["mean"]) if has_centre else None,
            species=state.get("species"),
            course=course,
            runs=runs,
            drills=drills,
            points=points,
            average=strategy.average,
            contender=contender,
            origin=origin,
        )

    def _test(
        self, settings: Settings, weights: Weights, is_brief: bool, confirming: float
    ) -> tuple[Champion, Records, int]:
        """A contender practises, and may be validated. Returns the champion, crashes and steps."""
        champion, crashes, steps = self.progress.champion, np.empty(0, DRILL), 0
        generation = self.progress.generation + 1
        if settings.drills:
            rng = self._rng(generation, Purpose.PRACTICE)
            crashes, steps = self._drill_runner.practise(
                settings.spec, weights, settings.drills, rng, self.threads
            )
        if champion is None or stages.validates_next(settings, self.progress.history):
            goes_on = while_it_may_lead(champion.validation if champion else None, confirming)
            validation, more = validate(
                settings.policy(weights, generation),
                self._seed(generation, Purpose.VALIDATION),
                self.threads,
                settings.hz,
                lambda so_far: not is_brief and goes_on(so_far),
                self._measure,
            )
            crashes, steps = np.concatenate([crashes, more]), steps + validation.steps
            if champion is None or validation.merit > champion.validation.merit:
                champion = Champion(weights.tolist(), generation, validation)
        return champion, crashes, steps

    def _strategy(
        self, settings: Settings, generation: int, stage: Stage, origin: Origin
    ) -> Strategy:
        if origin is Origin.NOWHERE:
            return self._fresh(settings, generation, self._start_weights)
        if origin is Origin.CHAMPION and (champion := self.progress.champion):
            return self._fresh(settings, generation, np.array(champion.weights, np.float32))
        strategy = make_strategy(settings, self.progress.strategy["population"], 0, stage.is_bold)
        strategy.set_state(self.progress.strategy)
        if generation > 1:
            strategy.ask()
            strategy.tell(self.progress.fitness)
        return strategy

    def _fresh(self, settings: Settings, generation: int, start: Weights | None) -> Strategy:
        initial = self._first_population(settings, generation, start)
        return make_strategy(settings, initial, self._seed(generation, Purpose.BREEDING))

    def _own_strategy(self, given: Any) -> OwnStrategy:
        if isinstance(given, type) or (callable(given) and not isinstance(given, Optimiser)):
            given = given(self._first_population(self.settings, 0, self._start_weights))
        if not isinstance(given, Optimiser):
            raise InputError(f"a strategy is a name, or has ask and tell; {given!r:.60} is neither")
        return OwnStrategy(given, self.settings.spec.parameter_count)

    def _first_population(
        self, settings: Settings, generation: int, start: Weights | None
    ) -> Genes:
        rng = self._rng(generation, Purpose.FIRST_POPULATION)
        return self._encoding.first_population(settings, start, rng)

    def _rng(self, generation: int, purpose: Purpose) -> np.random.Generator:
        return np.random.default_rng([generation, purpose, self.settings.seed])

    def _seed(self, generation: int, purpose: Purpose) -> int:
        # Beyond what a person would type for `dino eval`, and exact in any JSON reader.
        return int(self._rng(generation, purpose).integers(2**40, 2**53))


def _contender(fitness: NDArray[np.float64], average: int | None) -> int:
    """The fittest owes its place partly to luck, so the average goes first unless it is poor."""
    if average is not None and (fitness > fitness[average]).mean() <= AVERAGE_RANK:
        return average
    return int(fitness.argmax())
