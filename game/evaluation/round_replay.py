"""One round of a tournament, played again to be shown."""

from dataclasses import dataclass

import numpy as np

from game.engine.rollout import roll_out
from game.evaluation.overtime import LEVEL_FRAMES, harder, levels, under
from game.evaluation.survival import unseen_courses
from game.evaluation.tournament import Tournament
from game.world.courses import Courses
from game.world.dino import new_dinos
from game.world.lanes import Records
from game.world.rules import Rules

# Whole dinos would take 400 MB for a hundred entrants.
_POSE = np.dtype([("y", "i2"), ("airborne", "i1"), ("ducking", "i1"), ("crashed", "i1")])


@dataclass(frozen=True)
class RoundReplay:
    """Dinos are in the order of the ranking."""

    course: Records  # after each frame
    poses: Records  # (frames, dinos)
    outcomes: Records  # the dinos as they crashed


def typical_rounds(tournament: Tournament) -> list[int]:
    """All, and first those whose order is most like the ranking, above all at its top."""
    frames = np.array([entrant.frames for entrant in tournament.ranking])
    places = np.array([1 + (frames > row).sum(axis=0) for row in frames])
    final = np.array([[entrant.place] for entrant in tournament.ranking])
    unlike = (np.log(places / final) ** 2 / final).sum(axis=0)
    return [int(number) for number in np.argsort(unlike, kind="stable")]


def replay_round(tournament: Tournament, number: int) -> RoundReplay:
    def course(rules: Rules) -> Courses:
        return unseen_courses(tournament.seed, number + 1, None, rules)[number:]

    policies = [entrant.policy for entrant in tournament.ranking]
    players = [policy.start(course(policy.rules)) for policy in policies]
    dinos, shared, states, poses = new_dinos(len(players)), course(tournament.rules), [], []
    for level, frames in levels():
        for player, policy in zip(players, policies, strict=True):
            player.courses = under(player.courses, harder(policy.rules, level))
        shared = under(shared, harder(tournament.rules, level))
        keys = np.vstack([player.keys(frames) for player in players])
        for start in range(0, frames, LEVEL_FRAMES):
            part = roll_out(dinos, shared, keys[:, start : start + LEVEL_FRAMES])
            states.append(part.course)
            poses.append(part.dinos[list(_POSE.names or ())].astype(_POSE))
            if dinos["crashed"].all():
                return RoundReplay(np.concatenate(states), np.concatenate(poses), dinos)
    raise AssertionError("the levels never end")
