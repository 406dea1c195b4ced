"""Ranking policies on the same courses. No entrant's score depends on who else has entered."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from brain.errors import InputError, check_count
from game.evaluation.overtime import STANDARD_FRAMES
from game.evaluation.rounds import play_rounds
from game.policies.interface import Policy
from game.world.challenges import changed_rules
from game.world.lanes import Records
from game.world.rules import CHROME, Rules
from game.world.unfolding import score

ROUNDS, MAX_ROUNDS = 200, 10_000
_Z_95 = 1.96
_EFFORTS = "jumps", "frames_airborne", "frames_ducked"


@dataclass(frozen=True)
class Entrant:
    name: str
    policy: Policy  # with the rules that it plays by here
    scores: NDArray[np.float64]  # in each round
    frames: NDArray[np.int64]
    efforts: tuple[int, ...]
    place: int = 0

    @classmethod
    def of(cls, name: str, policy: Policy, dinos: Records) -> Self:
        efforts = tuple(int(dinos[effort].sum()) for effort in _EFFORTS)
        return cls(name, policy, score(dinos["distance"]), dinos["frames"].copy(), efforts)

    @property
    def score(self) -> float:
        return float(self.scores.mean())

    @property
    def margin(self) -> float:
        """By how much the score may differ from that over endless rounds, 95 times in 100."""
        return _margin(self.scores)

    @property
    def survival(self) -> float:
        """The share of rounds in which it got through the standard game."""
        return float((self.frames >= STANDARD_FRAMES).mean())

    @property
    def merit(self) -> tuple[float, ...]:
        """Of equal scores the one with fewer moves is better, and then the first longer round."""
        return self.score, *(-effort for effort in self.efforts), *self.frames.tolist()


@dataclass(frozen=True)
class Tournament:
    ranking: list[Entrant]  # best first
    left_out: list[str]  # a reason for each, which names it
    rules: Rules
    seed: int
    rounds: int

    @property
    def is_close(self) -> bool:
        """Whether other courses might well have given another winner."""
        winner = self.ranking[0]
        leads = (winner.scores - other.scores for other in self.ranking if other.place > 1)
        return any(lead.any() and lead.mean() < _margin(lead) for lead in leads)

    def rows(self) -> list[dict[str, Any]]:
        return [
            {
                "place": entrant.place,
                "name": entrant.name,
                "score": round(entrant.score, 4),
                "margin": round(entrant.margin, 1),
                "survival": entrant.survival,
                "delay": entrant.policy.rules.delay,
                "kind": entrant.policy.kind,
            }
            for entrant in self.ranking
        ]


def hold_tournament(
    policies: Mapping[str, Policy],
    seed: int = 0,
    rounds: int = ROUNDS,
    game: Mapping[str, Any] | None = None,
    threads: int | None = None,
    on_progress: Callable[[float], object] = lambda share: None,
    left_out: Sequence[str] = (),
) -> Tournament:
    """All play Chrome's game with the changes in `game`.

    A policy keeps the reaction time that it was made for, unless `game` sets one. It times its
    jumps by that, and would hit the first cactus without it. A delay shows it nothing more.
    `left_out` holds the reasons why others could not be entered.
    """
    game = game or {}
    rules, rounds = changed_rules(CHROME, game), check_count("rounds", rounds, 2, MAX_ROUNDS)
    entered = {
        name: policy.with_rules(changed_rules(Rules(delay=policy.rules.delay), game))
        for name, policy in policies.items()
    }
    played, faults = play_rounds(entered, seed, rounds, threads, on_progress)
    entrants = [Entrant.of(name, entered[name], dinos) for name, dinos in played.items()]
    reasons = [*left_out, *(f"{name}: {fault}" for name, fault in faults.items())]
    if not entrants:
        raise InputError("; ".join(["there is no brain to enter", *reasons[:3]]))
    return Tournament(_ranked(entrants), reasons, rules, seed, rounds)


def _ranked(entrants: list[Entrant]) -> list[Entrant]:
    """Those who tie share a place, and are listed by name."""
    by_name = sorted(entrants, key=lambda entrant: entrant.name)
    ranking: list[Entrant] = []
    for number, entrant in enumerate(sorted(by_name, key=lambda e: e.merit, reverse=True), 1):
        is_tied = bool(ranking) and ranking[-1].merit == entrant.merit
        ranking.append(replace(entrant, place=ranking[-1].place if is_tied else number))
    return ranking


def _margin(values: NDArray[np.float64]) -> float:
    return float(_Z_95 * values.std(ddof=1) / np.sqrt(len(values)))
