"""One round of a tournament, played again to be shown."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from game.engine.rollout import roll_out
from game.evaluation.crowds import crowds
from game.evaluation.overtime import LEVEL_FRAMES, harder, levels, under
from game.evaluation.rounds import MOST_WEIGHTS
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


def places_by(frames: NDArray[np.int64]) -> NDArray[np.intp]:
    """Each one's place in a round. Those who crash on one frame share it."""
    return 1 + np.searchsorted(np.sort(-frames), -frames)


def typical_rounds(tournament: Tournament) -> list[int]:
    """All, and first those whose order is most like the ranking, above all at its top."""
    frames = np.array([entrant.frames for entrant in tournament.ranking])
    places = np.apply_along_axis(places_by, 0, frames)
    final = np.array([[entrant.place] for entrant in tournament.ranking])
    unlike = (np.log(places / final) ** 2 / final).sum(axis=0)
    return [int(number) for number in np.argsort(unlike, kind="stable")]


def replay_round(tournament: Tournament, number: int) -> RoundReplay:
    def course(rules: Rules) -> Courses:
        return unseen_courses(tournament.seed, number + 1, None, rules)[number:]

    policies = [entrant.policy for entrant in tournament.ranking]
    players = []
    for places in crowds(policies, MOST_WEIGHTS):
        first, weights = policies[places[0]], np.array([policies[at].weights for at in places])
        players.append((places, first.rules, first.spec.start(weights, course(first.rules))))
    dinos, shared, states, poses = new_dinos(len(policies)), course(tournament.rules), [], []
    for level, frames in levels():
        keys = np.zeros((len(policies), frames), np.uint8)
        for places, rules, simulation in players:
            simulation.courses = under(simulation.courses, harder(rules, level))
            keys[places] = simulation.keys(frames)
        shared = under(shared, harder(tournament.rules, level))
        for start in range(0, frames, LEVEL_FRAMES):
            part = roll_out(dinos, shared, keys[:, start : start + LEVEL_FRAMES])
            states.append(part.course)
            poses.append(part.dinos[list(_POSE.names or ())].astype(_POSE))
            if dinos["crashed"].all():
                return RoundReplay(np.concatenate(states), np.concatenate(poses), dinos)
    raise AssertionError("the levels never end")
