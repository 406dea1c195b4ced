"""The trainer: each `step` breeds and judges one generation, and reports on it."""

from collections.abc import Mapping
from dataclasses import asdict
from enum import IntEnum
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from brain.errors import InputError
from brain.evolution import Strategy
from game.engine.batches import run_batch
from game.policies.mlp import Brain
from game.training.drills import DRILL, KEPT_CRASHES, DrillRunner, choose_drills
from game.training.reports import Champion, Progress, Report, Summary
from game.training.settings import Settings, spelt_out
from game.training.strategies import first_population, make_strategy
from game.training.validation import FIRST_BATCH, MASTERY_COURSES, validate
from game.world.challenges import screens
from game.world.courses import Courses

PATIENCE = 300  # generations without a better champion before giving up
COURSE_WORTH = 4  # in fitness, the whole course counts as so many drills


class Purpose(IntEnum):
    """Randomness is keyed by seed, generation and purpose, so nothing else can disturb it."""

    FIRST_POPULATION = 0
    BREEDING = 1
    COURSE = 2
    DRILLS = 3
    VALIDATION = 4


def fitness_of(
    frames: NDArray[np.int64], drills: NDArray[np.float64], settings: Settings
) -> NDArray[np.float64]:
    """From 0 to 100, for the frames survived and the points from drills."""
    points = COURSE_WORTH * frames / settings.frames + drills
    return 100 * points / (COURSE_WORTH + settings.drills)


def is_done(settings: Settings, history: list[Summary]) -> bool:
    if settings.generations is not None:
        return len(history) >= settings.generations
    return bool(history) and (history[-1].mastered or history[-1].stalled_for >= PATIENCE)


def starts_over(settings: Settings, history: list[Summary]) -> bool:
    """One run in ten settles on a habit that no mutation cures. The champion and drills stay."""
    if not (history and settings.restart) or history[-1].mastered:
        return False
    return history[-1].stalled_for > 0 and history[-1].stalled_for % settings.restart == 0


def settings_for(values: Mapping[str, Any], start: Brain | None) -> Settings:
    values = {name: value for name, value in values.items() if name != "from"}
    if start is None:
        return Settings.from_values(values)
    inherited = {name: getattr(start.spec, name) for name in ("sensors", "hidden", "activation")}
    settings = Settings.from_values(inherited | start.rules.changes() | spelt_out(values))
    for name in asdict(start.spec):
        if (theirs := getattr(start.spec, name)) != (ours := getattr(settings.spec, name)):
            raise InputError(f"the brain to start from has {name} {theirs}, but the run {ours}")
    return settings


def evolved(settings: Settings, weights: NDArray[Any], generation: int, **facts: Any) -> Brain:
    origin = {"method": settings.strategy, "seed": settings.seed, "generation": generation}
    origin |= {"population": settings.population} | facts
    return Brain(settings.spec, weights.astype(np.float32), origin, settings.rules)


class Trainer:
    """Breeding waits for the next `step`, so a change to `settings` acts on the next generation."""

    def __init__(
        self, settings: Settings, start: Brain | None = None, threads: int | None = None
    ) -> None:
        self.settings, self.threads = settings, threads
        self._drill_runner = DrillRunner(screens(settings.hz), settings.rules)
        self._start = start
        no_fitness, no_crashes = np.zeros(settings.population), np.empty(0, DRILL)
        self.progress = Progress(
            [], None, self._fresh(settings, 0).get_state(), no_fitness, no_crashes
        )

    @property
    def done(self) -> bool:
        return is_done(self.settings, self.progress.history)

    def best(self) -> Brain | None:
        champion = self.progress.champion
        if champion is None:
            return None
        validation = msgspec.to_builtins(champion.validation)
        weights = np.array(champion.weights)
        return evolved(self.settings, weights, champion.generation, validation=validation)

    def winner(self) -> Brain:
        """The fittest of the latest generation."""
        progress = self.progress
        weights = progress.strategy["population"][progress.fitness.argmax()]
        fitness = float(progress.fitness.max())
        return evolved(self.settings, weights, progress.generation, fitness=fitness)

    def step(self) -> Report:
        """Nothing changes until the generation is complete, so it is safe to interrupt."""
        generation = self.progress.generation + 1
        settings = self.settings.at(generation)
        afresh = starts_over(settings, self.progress.history)
        strategy = (self._fresh if afresh else self._bred)(settings, generation)
        weights, spec = strategy.ask(), settings.spec

        course = Courses.from_seeds([self._seed(generation, Purpose.COURSE)], rules=settings.rules)
        runs = run_batch(spec, weights, course, settings.frames, self.threads, None)[:, 0]
        rng = self._rng(generation, Purpose.DRILLS)
        drills = choose_drills(settings.drills, self.progress.crashes, rng)
        results = self._drill_runner.run(spec, weights, drills, self.threads)
        fitness = fitness_of(runs["frames"], results.points, settings)

        # Nothing beats mastery; after it, validation only looks for new drills.
        most_courses = FIRST_BATCH if self.progress.mastered else MASTERY_COURSES
        winner, seed = int(fitness.argmax()), self._seed(generation, Purpose.VALIDATION)
        contender = evolved(settings, weights[winner], generation)
        validation, crashes = validate(contender, seed, most_courses, self.threads, settings.hz)
        champion = self.progress.champion
        if champion is None or validation.merit > champion.validation.merit:
            champion = Champion(weights[winner].tolist(), generation, validation)

        steps = int((runs["frames"] + runs["crashed"]).sum()) + results.steps + validation.steps
        low, median, high = np.percentile(fitness, [10, 50, 90]).round(3).tolist()
        summary = Summary(
            generation=generation,
            best_fitness=round(float(fitness[winner]), 3),
            median_fitness=median,
            low_fitness=low,
            high_fitness=high,
            finishers=int((runs["crashed"] == 0).sum()),
            drills=len(drills),
            best_drills_passed=int(results.passed[winner]),
            champion_generation=champion.generation,
            champion_courses=champion.validation.courses,
            champion_survived=champion.validation.survived,
            champion_score=round(champion.validation.mean_score, 1),
            agent_steps=self.progress.agent_steps + steps,
        )
        crashes = np.concatenate([self.progress.crashes, crashes])[-KEPT_CRASHES:]
        history = [*self.progress.history, summary]
        self.progress = Progress(history, champion, strategy.get_state(), fitness, crashes)
        parents = strategy.parents
        return Report(summary, settings, weights, parents, course, runs, results, fitness, afresh)

    def _bred(self, settings: Settings, generation: int) -> Strategy:
        strategy = make_strategy(settings, self.progress.strategy["population"], 0)
        strategy.set_state(self.progress.strategy)
        if generation > 1:
            strategy.ask()
            strategy.tell(self.progress.fitness)
        return strategy

    def _fresh(self, settings: Settings, generation: int) -> Strategy:
        rng = self._rng(generation, Purpose.FIRST_POPULATION)
        initial = first_population(settings, self._start, rng)
        return make_strategy(settings, initial, self._seed(generation, Purpose.BREEDING))

    def _rng(self, generation: int, purpose: Purpose) -> np.random.Generator:
        return np.random.default_rng([generation, purpose, self.settings.seed])

    def _seed(self, generation: int, purpose: Purpose) -> int:
        # Beyond what a person would type for `dino eval`, and exact in any JSON reader.
        return int(self._rng(generation, purpose).integers(2**40, 2**53))
