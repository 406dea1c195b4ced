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
from game.engine.batches import run_batch
from game.engine.kernel import Weights
from game.policies.interface import Policy
from game.training.drills import DRILL, KEPT_CRASHES, DrillResults, DrillRunner, choose_drills
from game.training.fitness import Measure, survival_points
from game.training.genes import Encoding
from game.training.own import NOTHING, Optimiser, Own, OwnStrategy
from game.training.reports import Champion, Progress, Report, Summary
from game.training.settings import IN_PYTHON, Settings
from game.training.starting import settings_for, start_of
from game.training.strategies import make_strategy
from game.training.validation import Validation, validate_against
from game.world.challenges import screens
from game.world.courses import Courses
from game.world.lanes import Records

PATIENCE = 300  # generations without a better champion before giving up
MOST_STEPS = 2.9e9  # for the default population; the last generation may add up to 0.06e9
OWN_PATIENCE = 40  # with a user's own fitness, which has no top, before the run is done


class Purpose(IntEnum):
    """Randomness is keyed by seed, generation and purpose, so nothing else can disturb it."""

    FIRST_POPULATION = 0
    BREEDING = 1
    COURSE = 2
    DRILLS = 3
    VALIDATION = 4
    ADOPTION = 5


def is_done(settings: Settings, history: list[Summary]) -> bool:
    if settings.generations is not None or not history:
        return len(history) >= (settings.generations or 1)
    if history[-1].agent_steps >= MOST_STEPS * max(settings.population / Settings.population, 1):
        return True
    if settings.fitness:
        return history[-1].stalled_for >= OWN_PATIENCE
    return history[-1].mastered or history[-1].stalled_for >= PATIENCE


def starts_over(settings: Settings, history: list[Summary]) -> bool:
    """One run in ten settles on a habit that no mutation cures. The champion and drills stay."""
    if not (history and settings.restart) or history[-1].mastered or settings.strategy == IN_PYTHON:
        return False
    return history[-1].stalled_for > 0 and history[-1].stalled_for % settings.restart == 0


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
        self._encoding = Encoding(settings, start, self._rng(0, Purpose.ADOPTION))
        self._own = self._own_strategy(own.strategy) if own.strategy is not None else None
        if self._own:
            self.settings = replace(settings, population=len(self._own.ask()))
        state = (self._own or self._fresh(settings, 0)).get_state()
        no_fitness, no_crashes = np.zeros(self.settings.population), np.empty(0, DRILL)
        self.progress = Progress([], None, state, no_fitness, no_crashes)

    @classmethod
    def of(cls, values: Mapping[str, Any], threads: int | None, own: Own = NOTHING) -> Self:
        """From plain values, among which `from` is a path or a policy."""
        start = start_of(values)
        return cls(settings_for(values, start), start, threads, own)

    @property
    def done(self) -> bool:
        return is_done(self.settings, self.progress.history)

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
        afresh = starts_over(settings, progress.history)
        strategy = self._own or (self._fresh if afresh else self._bred)(settings, generation)
        weights, spec = self._encoding.weights(strategy.ask()), settings.spec
        state = strategy.get_state()
        has_centre = "mean" in state and generation > 1 and not afresh

        course = Courses.from_seeds([self._seed(generation, Purpose.COURSE)], rules=settings.rules)
        runs = run_batch(spec, weights, course, settings.frames, self.threads, None)[:, 0]
        rng = self._rng(generation, Purpose.DRILLS)
        chosen = choose_drills(settings.drills, progress.crashes, rng)
        drills = self._drill_runner.run(spec, weights, chosen, self.threads)
        if self._measure:
            points = self._measure.points(runs, course, drills)
        else:
            points = survival_points(runs, settings.frames, drills)
        fitness = points.total

        # A start is validated first, so that a run's champion is never worse than it.
        contender = 0 if self.start and generation == 1 and not self._own else int(fitness.argmax())
        champion = progress.champion
        validation, crashes = self._validate(weights[contender], generation)
        crashes["generation"], crashes["member"] = generation, contender
        if champion is None or validation.merit > champion.validation.merit:
            champion = Champion(weights[contender].tolist(), generation, validation)

        summary = self._summary(runs, drills, fitness, validation, champion)
        crashes = np.concatenate([progress.crashes, crashes])[-KEPT_CRASHES:]
        self.progress = Progress([*progress.history, summary], champion, state, fitness, crashes)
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
            contender=contender,
            validation=validation,
            started_over=afresh,
        )

    def _validate(self, weights: Weights, generation: int) -> tuple[Validation, Records]:
        contender, champion = self.settings.policy(weights, generation), self.progress.champion
        seed, record = (
            self._seed(generation, Purpose.VALIDATION),
            champion.validation if champion else None,
        )
        return validate_against(
            record, contender, seed, self.threads, self.settings.hz, self._measure
        )

    def _summary(
        self,
        runs: Records,
        drills: DrillResults,
        fitness: NDArray[np.float64],
        validation: Validation,
        champion: Champion,
    ) -> Summary:
        steps = int((runs["frames"] + runs["crashed"]).sum()) + drills.steps + validation.steps
        low, median, high = np.percentile(fitness, [10, 50, 90]).round(3).tolist()
        record = champion.validation
        return Summary(
            generation=self.progress.generation + 1,
            best_fitness=round(float(fitness.max()), 3),
            median_fitness=median,
            low_fitness=low,
            high_fitness=high,
            finishers=int((runs["crashed"] == 0).sum()),
            drills=len(drills.drills),
            best_drills_passed=int(drills.passed[fitness.argmax()]),
            champion_generation=champion.generation,
            champion_courses=record.courses,
            champion_survived=record.survived,
            champion_score=round(record.mean_score, 1),
            agent_steps=self.progress.agent_steps + steps,
            champion_fitness=None if record.fitness is None else round(record.fitness, 3),
        )

    def _bred(self, settings: Settings, generation: int) -> Strategy:
        strategy = make_strategy(settings, self.progress.strategy["population"], 0)
        strategy.set_state(self.progress.strategy)
        if generation > 1:
            strategy.ask()
            strategy.tell(self.progress.fitness)
        return strategy

    def _fresh(self, settings: Settings, generation: int) -> Strategy:
        initial = self._first_population(settings, generation)
        return make_strategy(settings, initial, self._seed(generation, Purpose.BREEDING))

    def _own_strategy(self, given: Any) -> OwnStrategy:
        if isinstance(given, type) or (callable(given) and not isinstance(given, Optimiser)):
            given = given(self._first_population(self.settings, 0))
        if not isinstance(given, Optimiser):
            raise InputError(f"a strategy is a name, or has ask and tell; {given!r:.60} is neither")
        return OwnStrategy(given, self.settings.spec.parameter_count)

    def _first_population(self, settings: Settings, generation: int) -> Weights:
        rng = self._rng(generation, Purpose.FIRST_POPULATION)
        return self._encoding.first_population(settings, rng)

    def _rng(self, generation: int, purpose: Purpose) -> np.random.Generator:
        return np.random.default_rng([generation, purpose, self.settings.seed])

    def _seed(self, generation: int, purpose: Purpose) -> int:
        # Beyond what a person would type for `dino eval`, and exact in any JSON reader.
        return int(self._rng(generation, purpose).integers(2**40, 2**53))
