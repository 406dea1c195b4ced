"""A sweep's [eval] table: the unseen courses, and the games, on which champions are judged."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import msgspec

from brain.errors import InputError, check_choice, check_count
from game.evaluation.outcomes import OUTCOME_FIELDS
from game.evaluation.survival import unseen_courses
from game.limits import MAX_COURSES, MAX_FRAMES, MAX_SEED
from game.policies.interface import Policy
from game.training.fitness import Measure
from game.world.challenges import changed_rules, hz_text, screens
from game.world.courses import Courses
from game.world.rules import BOUNDS, CHROME, Rules
from game.world.unfolding import score

MAX_GAMES = 12
CURVE_COURSES = 64  # the first of an exam's
GAME_KEYS = ("challenge", *BOUNDS)


class Exam(msgspec.Struct, frozen=True):
    """The courses that `dino eval` plays with these flags."""

    courses: int = 1000
    frames: int = 20_000
    seed: int = 0
    hz: str = "standard"
    rules: Rules = CHROME


class Marks(msgspec.Struct):
    """How a trial's champion did in one exam."""

    exam: Exam
    survived: int
    mean_score: float
    mean_fitness: float | None  # only with a fitness of the user's own
    curve: list[float]  # that fitness, or else the score, of each champion in turn, if known


class ExamPlan(NamedTuple):
    exam: Exam  # but for its rules, which depend on the trial
    games: list[dict[str, Any]]  # each is changes to a trial's own game

    def exams_for(self, rules: Rules) -> list[Exam]:
        games = [changed_rules(rules, game) for game in self.games]
        for game in games:
            screens(self.exam.hz, game)
        return [msgspec.structs.replace(self.exam, rules=game) for game in games]


def read_exams(table: dict[str, Any]) -> ExamPlan:
    for name in table:
        check_choice("key", name, ["courses", "frames", "seed", "hz", *GAME_KEYS])
    given = Exam(**{name: value for name, value in table.items() if name not in GAME_KEYS})
    exam = Exam(
        check_count("courses", given.courses, 1, MAX_COURSES),
        check_count("frames", given.frames, 1, MAX_FRAMES),
        check_count("seed", given.seed, 0, MAX_SEED),
        hz_text(given.hz),
    )
    lists = {
        name: value if isinstance(value, list) else [value]
        for name, value in table.items()
        if name in GAME_KEYS
    }
    check_count("the number of games", math.prod(map(len, lists.values())), 1, MAX_GAMES)
    for name, values in lists.items():
        if len({str(value).lower() for value in values}) < len(values):
            raise InputError(f"a value of {name} is listed twice")
    games = [dict(zip(lists, chosen, strict=True)) for chosen in product(*lists.values())]
    return ExamPlan(exam, games)


def judge(exam: Exam, best: Policy, champions: Sequence[Policy], fitness: str | None) -> Marks:
    unseen = unseen_courses(exam.seed, exam.courses, exam.hz, exam.rules)
    measure = Measure(fitness) if fitness else None

    def play(policy: Policy, courses: Courses) -> tuple[int, float, float | None]:
        dinos = policy.run(courses, exam.frames, 1, OUTCOME_FIELDS)
        return (
            int((dinos["crashed"] == 0).sum()),
            float(score(dinos["distance"]).mean()),
            float(measure(dinos, courses).mean()) if measure else None,
        )

    played = (play(champion, unseen[:CURVE_COURSES]) for champion in champions)
    curve = [mean_score if own is None else own for _, mean_score, own in played]
    return Marks(exam, *play(best, unseen), curve)
