"""The stages of a run, and its end. All of it follows from the settings and the history.

A population's habits are set early, and small mutations do not cure a bad one. So a run whose first
population has no promising champion searches: it starts over a few times, and breeds more boldly.
Then it refines its champion, in small steps.
"""

from dataclasses import replace
from enum import Enum, auto

from game.training.reports import Summary
from game.training.settings import IN_PYTHON, MAX_SIGMA, MAX_SPREAD, Settings

ATTEMPTS = 6  # populations, the first included
PROMISING = 0.05  # the share of courses on which a champion may still crash
PATIENCE = 500  # generations without a better champion, after any search, before giving up
OWN_PATIENCE = 40  # with a user's own fitness, which has no top, before the run is done
MOST_STEPS = 2.9e9  # for the default population; the last generation may add up to 0.06e9
VALIDATION_PERIOD = 6  # generations, once validating costs more than a generation
SEARCH_SIGMA, SEARCH_SPREAD, REFINING_SIGMA = 1.25, 1.6, 0.5  # factors


class Stage(Enum):
    FIRST = auto()
    SEARCH = auto()
    REFINING = auto()

    def adjust(self, settings: Settings) -> Settings:
        """The values that a strategy breeds with in this stage."""
        if self is Stage.SEARCH:
            sigma, spread = settings.sigma * SEARCH_SIGMA, settings.spread * SEARCH_SPREAD
            return replace(settings, sigma=min(sigma, MAX_SIGMA), spread=min(spread, MAX_SPREAD))
        if self is Stage.REFINING:
            return replace(settings, sigma=settings.sigma * REFINING_SIGMA)
        return settings


class Origin(Enum):
    """Where a generation's members come from."""

    PARENTS = auto()
    NOWHERE = auto()  # they are drawn as the first were
    CHAMPION = auto()


NEW_STARTS = {
    Origin.NOWHERE: "No brain is promising yet, so the population starts over. The champion stays.",
    Origin.CHAMPION: "The search is over, so the population goes on from copies of the champion.",
}


def next_stage(settings: Settings, history: list[Summary]) -> Stage:
    if not (history and _longest_search(settings)):
        return Stage.FIRST
    if len(history) >= _longest_search(settings) or _is_promising(history[-1]):
        return Stage.REFINING
    return Stage.FIRST if len(history) < settings.restart else Stage.SEARCH


def next_origin(settings: Settings, history: list[Summary]) -> Origin:
    if next_stage(settings, history) is Stage.SEARCH and len(history) % settings.restart == 0:
        return Origin.NOWHERE
    if history and len(history) == _longest_search(settings) and not _is_promising(history[-1]):
        is_from_earlier_attempt = history[-1].stalled_for >= settings.restart
        return Origin.CHAMPION if is_from_earlier_attempt else Origin.PARENTS
    return Origin.PARENTS


def validates_next(settings: Settings, history: list[Summary]) -> bool:
    """Whether the next generation may give a new champion."""
    if settings.fitness or not history:
        return True
    if 2 * history[-1].champion_survived < history[-1].champion_courses:
        return True  # such brains crash soon, so it costs little
    if history[-1].mastered:
        return False  # nothing beats mastery
    return (len(history) + 1) % VALIDATION_PERIOD == 0


def is_done(settings: Settings, history: list[Summary]) -> bool:
    if settings.generations is not None or not history:
        return len(history) >= (settings.generations or 1)
    last = history[-1]
    if last.agent_steps >= MOST_STEPS * max(settings.population / Settings.population, 1):
        return True
    if settings.fitness:
        return last.stalled_for >= OWN_PATIENCE
    since_search = last.generation - _longest_search(settings)
    return last.mastered or min(last.stalled_for, since_search) >= PATIENCE


def _longest_search(settings: Settings) -> int:
    """A user's own fitness has no level that is promising, and their optimiser no new start."""
    return 0 if settings.fitness or settings.strategy == IN_PYTHON else ATTEMPTS * settings.restart


def _is_promising(last: Summary) -> bool:
    """The next course counts as a crash, or a few lucky ones would do."""
    return last.champion_courses - last.champion_survived + 1 <= PROMISING * last.champion_courses
