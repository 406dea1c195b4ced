"""Playing every round of a tournament, spread over threads."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from brain.errors import InputError
from game.engine.batches import cores
from game.evaluation.crowds import crowds
from game.evaluation.overtime import harder, levels, under
from game.evaluation.survival import unseen_courses
from game.policies.interface import Policy
from game.world.dino import new_dinos
from game.world.lanes import Records

# So many policies of one shape play twice as fast by sharing each course, if they are small.
_LEAST_CROWD, MOST_WEIGHTS = 16, 2000


def play_rounds(
    policies: Mapping[str, Policy],
    seed: int,
    rounds: int,
    threads: int | None,
    on_progress: Callable[[float], object],
) -> tuple[dict[str, Records], dict[str, str]]:
    """For each name its dino at the end of each round, or else why it could not play."""
    games = {policy.rules for policy in policies.values()}
    courses = {rules: unseen_courses(seed, rounds, None, rules) for rules in games}
    dinos, faults = {name: new_dinos(rounds) for name in policies}, {}

    def play(names: list[str], part: slice) -> None:
        first, weights = policies[names[0]], np.array([policies[name].weights for name in names])
        simulation = first.spec.start(weights, courses[first.rules][part])
        try:
            for level, frames in levels():
                simulation.courses = under(simulation.courses, harder(first.rules, level))
                simulation.advance(frames)
                if not simulation.living:
                    break
        except InputError as error:  # from a model or a function, which plays alone
            faults[names[0]] = str(error)
        for name, ended in zip(names, simulation.dinos.reshape(len(names), -1), strict=True):
            dinos[name][part] = ended

    jobs, pool = list(_jobs(policies, rounds)), ThreadPoolExecutor(threads or cores())
    try:
        begun = [
            pool.submit(play, *job) if policies[job[0][0]].spec.threaded else None for job in jobs
        ]
        for number, (job, future) in enumerate(zip(jobs, begun, strict=True), 1):
            future.result() if future else play(*job)
            on_progress(number / len(jobs))
    finally:
        pool.shutdown(cancel_futures=True)
    return {name: dinos[name] for name in policies if name not in faults}, faults


def _jobs(policies: Mapping[str, Policy], rounds: int) -> Iterator[tuple[list[str], slice]]:
    """Many names on one round, or one name on all."""
    everyone = list(policies)
    for places in crowds(list(policies.values()), MOST_WEIGHTS):
        names = [everyone[place] for place in places]
        if len(names) >= _LEAST_CROWD:
            yield from ((names, slice(number, number + 1)) for number in range(rounds))
        else:
            yield from (([name], slice(None)) for name in names)
