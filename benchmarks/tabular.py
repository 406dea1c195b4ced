"""MDPs and Q-learning

Grids have slip 0.025, discount 0.95, a goal in one corner and pits in a tenth of their cells.
pymdptoolbox gets dense arrays, with which it is faster, and the first grid on which its policy
iteration converges; its checks of the model are not timed. The large grid is a whole `dino grid`
process, reading included. The rest is on one core. A walk through the large grid waits on
memory more than it computes.
"""

import itertools
import tempfile
from pathlib import Path

import numpy as np
from common import best_seconds, dino, one_core, row


def rewards(width, height, seed):
    cells = np.random.default_rng(seed).choice([0.0, -10.0], (height, width), p=[0.9, 0.1])
    cells[-1, 0] = 100
    return cells


def large_grid():
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(file := Path(folder, "grid.csv"), rewards(400, 250, 0), "%d", ",")
        dino("grid")
        run = dino("grid", file, "--slip", 0.025)
    assert "exact, converged" in run.out
    result, met = (
        f"{run.seconds:.1f} s, {run.megabytes:.0f} MB",
        run.seconds < 5 and run.megabytes < 1024,
    )
    row("Exact solution of 100,000 states", result, "5 s, 1 GB", met)


def against_pymdptoolbox():
    from mdptoolbox.mdp import PolicyIteration

    from brain.tabular import Grid, solve

    for seed in itertools.count():
        mdp = Grid(rewards(40, 25, seed), 0.025).mdp
        steps, gains = np.zeros((4, 1000, 1000)), np.zeros((1000, 4))
        for state, actions in enumerate(mdp.transitions()):
            for action, outcomes in enumerate(actions):
                for target, chance, reward in outcomes:
                    steps[action, state, target] += chance
                    gains[state, action] += chance * reward
        peers = [PolicyIteration(steps, gains, 0.95, max_iter=100) for _ in range(7)]
        (first := peers.pop()).run()
        if first.iter < 100:
            break
    assert np.allclose(first.V, solve(mdp).v)
    peer, ours = best_seconds(lambda: peers.pop().run(), lambda: solve(mdp))
    result = f"{ours * 1e3:.1f} ms, pymdptoolbox {peer * 1e3:.0f} ms: {peer / ours:.0f}x"
    row("Exact solution of a 40x25 grid", result, "10x", peer / ours >= 10)


def iterating_and_learning():
    from brain import tabular

    large = tabular.Grid(rewards(400, 250, 0), 0.025).mdp
    for solver in (tabular.value_iteration, tabular.q_value_iteration):
        (seconds,) = best_seconds(lambda solver=solver: solver(large), rounds=1)
        row(
            f"`{solver.__name__}`, 100,000 states",
            f"{seconds:.2f} s, {solver(large).sweeps} sweeps",
        )
    for name, mdp in (("10x5", tabular.GRIDS["10x5-slippery"].mdp), ("400x250", large)):
        for way in ("uniform", "least-tried", "epsilon-greedy"):
            learner = tabular.QLearner(mdp, exploration=way, rng=0)
            rate = 5 / best_seconds(lambda learner=learner: learner.learn(5_000_000), rounds=3)[0]
            row(f"Q-learning, {name}, {way}", f"{rate:.1f} M steps/s", "10 M", rate >= 10)


if __name__ == "__main__":
    large_grid()
    with one_core():
        against_pymdptoolbox()
        iterating_and_learning()
