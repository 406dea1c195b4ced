"""The stages of a run, and its end. All of it follows from the settings and the history.

A population's habits are set early, and small mutations do not cure a bad one. So a run whose first
population has no promising champion searches: it starts over a few times, and breeds more boldly.
Then it refines its champion, in small steps.
"""

from dataclasses import dataclass, replace
from enum import Enum, auto

from game.training.reports import Summary
from game.training.settings import IN_PYTHON, MAX_SIGMA, MAX_SPREAD, Settings
from game.world.rules import CHROME

ATTEMPTS, MOST_ATTEMPTS = 6, 12  # populations, the first included
LONG_ATTEMPT = 3  # in ordinary attempts
# A champion is so called if it crashes on at most this share of courses.
FAIR, WORTH_REFINING, GOOD, PROMISING = 0.5, 0.25, 0.05, 0.01
PATIENCE = 500  # generations without a better champion, after any search, before giving up
OWN_PATIENCE = 40  # with a user's own fitness, which has no top, before the run is done
MOST_STEPS = 2.9e9  # for the default population; the last generation may add up to 0.06e9
VALIDATION_PERIOD = 6  # generations, once validating costs more than a generation


@dataclass(frozen=True)
class Stage:
    sigma: float = 1  # these two multiply the settings
    spread: float = 1
    is_bold: bool = False  # rare skills count more, and a few who stand out are the only parents
    # Shares of a drill's points.
    ducking_cost: float = 0.1  # for ducking throughout
    jump_cost: float = 0  # for each jump; without it, many jump at birds that would pass overhead
    stuck_cost: float = 0  # for getting stuck, which kills too rarely for selection to notice

    def adjust(self, settings: Settings) -> Settings:
        """The values that a strategy breeds with."""
        sigma, spread = settings.sigma * self.sigma, settings.spread * self.spread
        return replace(settings, sigma=min(sigma, MAX_SIGMA), spread=min(spread, MAX_SPREAD))


FIRST, TUNING = Stage(), Stage(sigma=0.5)
# Ducking is nearly free, since a population that never ducks cannot come upon the fast fall.
SEARCH = Stage(sigma=1.25, spread=1.6, is_bold=True, ducking_cost=0.03, jump_cost=0.06)
REFINING = Stage(sigma=0.5, ducking_cost=0.2, jump_cost=0.06, stuck_cost=1)


class Origin(Enum):
    """Where a generation's members come from."""

    PARENTS = auto()
    NOWHERE = auto()  # they are drawn as the first were
    CHAMPION = auto()


NEW_STARTS = {
    Origin.NOWHERE: "This population has got no further, so a new one starts. The champion stays.",
    Origin.CHAMPION: "The search is over, so the population goes on from copies of the champion.",
}


def next_stage(settings: Settings, history: list[Summary]) -> Stage:
    if not (history and _search_end(settings, history)):
        return FIRST
    if len(history) < settings.restart:
        return TUNING if _champion_is(GOOD, history[-1]) else FIRST
    if (age := _age_of_long_attempt(settings, history)) is not None:
        return FIRST if age < settings.restart else REFINING
    is_over = len(history) >= _search_end(settings, history) or _champion_is(PROMISING, history[-1])
    return REFINING if is_over else SEARCH


def next_origin(settings: Settings, history: list[Summary]) -> Origin:
    done = len(history)
    if next_stage(settings, history) is SEARCH and done % settings.restart == 0:
        return Origin.NOWHERE
    if _age_of_long_attempt(settings, history) == 0:
        return Origin.NOWHERE
    is_last = 0 < done == _search_end(settings, history)
    has_searched = is_last and not _champion_is(PROMISING, history[-1])
    if has_searched and history[-1].stalled_for >= settings.restart:  # from an earlier attempt
        return Origin.CHAMPION
    return Origin.PARENTS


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
    since_search = last.generation - _search_end(settings, history)
    return last.mastered or min(last.stalled_for, since_search) >= PATIENCE


def _search_end(settings: Settings, history: list[Summary]) -> int:
    """The last generation of a search that finds nothing promising, as far as is known yet.

    A user's own fitness has no level that is promising, and their optimiser no new start.
    """
    length = 0 if settings.fitness or settings.strategy == IN_PYTHON else settings.restart
    for end in (attempts * length for attempts in range(ATTEMPTS, MOST_ATTEMPTS)):
        if not 0 < end <= len(history) or _champion_is(WORTH_REFINING, history[end - 1]):
            return end
    return MOST_ATTEMPTS * length


def _age_of_long_attempt(settings: Settings, history: list[Summary]) -> int | None:
    """Chrome's game can be mastered, so there even a promising population gets only so long."""
    if not (history and _search_end(settings, history)) or settings.rules != CHROME:
        return None
    attempts, age = divmod(len(history), LONG_ATTEMPT * settings.restart)
    is_short_of_mastery = _champion_is(PROMISING, history[-1]) and not history[-1].mastered
    return age if attempts and is_short_of_mastery else None


def _champion_is(share: float, row: Summary) -> bool:
    """The next course counts as a crash, or a few lucky ones would do."""
    return row.champion_courses - row.champion_survived + 1 <= share * row.champion_courses
