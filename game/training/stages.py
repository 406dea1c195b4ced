"""The stages of a run, and its end. All of it follows from the settings and its progress.

A population's habits are set early, and small mutations do not cure a bad one. So a run searches:
it makes attempts, each with a new population. Then it refines its champion, in small steps.
"""

import math
from dataclasses import dataclass, replace
from enum import Enum, auto

from game.training.reports import Progress, Summary
from game.training.settings import IN_PYTHON, MAX_SIGMA, MAX_SPREAD, Settings

OPENING_GENERATIONS, CLIMBING_GENERATIONS = 10, 14
SEARCH_LENGTH = 12  # in attempts of the least length
# A champion is so called if it crashes on at most this share of courses.
FAIR, PROMISING = 0.5, 0.01
PATIENCE = 500  # generations without a better champion, after any search, before giving up
OWN_PATIENCE = 40  # with a user's own fitness, which has no top, before the run is done
MOST_STEPS = 2.9e9  # for the default population; the last generation may add up to 0.06e9
VALIDATION_PERIOD = 6  # generations, once validating costs more than a generation


@dataclass(frozen=True)
class Stage:
    sigma: float = 1  # these three multiply the settings
    spread: float = 1
    drills: float = 1
    is_bold: bool = False  # when a few dinos stand out, they are the only parents
    is_brief: bool = False  # validation stops after a few courses, as a champion is soon outdone
    ducking_cost: float = 0.2  # the share of a drill's points that ducking throughout costs

    def adjust(self, settings: Settings) -> Settings:
        return replace(
            settings,
            sigma=min(settings.sigma * self.sigma, MAX_SIGMA),
            spread=min(settings.spread * self.spread, MAX_SPREAD),
            drills=math.ceil(settings.drills * self.drills),
        )


AS_GIVEN = Stage()
# Newborn dinos differ so much that a few drills tell them apart. Ducking is nearly free at first,
# since a population that never ducks cannot come upon the fast fall.
OPENING = Stage(sigma=2, drills=0.25, is_bold=True, is_brief=True, ducking_cost=0.05)
CLIMBING = Stage(sigma=1.25, spread=1.4, drills=0.5, is_bold=True)
REFINING = Stage(sigma=0.5)


class Origin(Enum):
    """Where a generation's members come from."""

    PARENTS = auto()
    NOWHERE = auto()  # they are drawn as the first were
    CHAMPION = auto()


NEW_STARTS = {
    Origin.NOWHERE: "This population has got no further, so a new one starts. The champion stays.",
    Origin.CHAMPION: "The search is over, so the population goes on from copies of the champion.",
}


def next_origin(settings: Settings, progress: Progress) -> Origin:
    if not 0 < progress.generation <= _search_end(settings):
        return Origin.PARENTS
    last = progress.history[-1]
    if last.generation == _search_end(settings):
        return Origin.CHAMPION if last.stalled_for >= progress.age else Origin.PARENTS
    is_improving = _champion_is(PROMISING, last) and last.stalled_for < settings.restart
    goes_on = progress.age < settings.restart or is_improving or last.mastered
    return Origin.PARENTS if goes_on else Origin.NOWHERE


def next_stage(settings: Settings, progress: Progress) -> Stage:
    if not _search_end(settings):
        return AS_GIVEN
    if progress.generation >= _search_end(settings):
        return REFINING
    if progress.age < OPENING_GENERATIONS or next_origin(settings, progress) is Origin.NOWHERE:
        return OPENING
    return CLIMBING if progress.age < OPENING_GENERATIONS + CLIMBING_GENERATIONS else REFINING


def validates_next(settings: Settings, history: list[Summary]) -> bool:
    """Whether the next generation may give a new champion."""
    if settings.fitness or not history:
        return True
    if not _champion_is(FAIR, history[-1]):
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
    since_search = last.generation - _search_end(settings)
    return last.mastered or min(last.stalled_for, since_search) >= PATIENCE


def _search_end(settings: Settings) -> int:
    """A user's own fitness has no level that is promising, and their optimiser no new start."""
    has_search = not settings.fitness and settings.strategy != IN_PYTHON
    return SEARCH_LENGTH * settings.restart * has_search


def _champion_is(share: float, row: Summary) -> bool:
    """The next course counts as a crash, or a few lucky ones would do."""
    return row.champion_courses - row.champion_survived + 1 <= share * row.champion_courses
