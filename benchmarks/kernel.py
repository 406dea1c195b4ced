"""The kernel

A step is one brain's own forward pass and one frame of the rules. The brains are mutated copies of
the bundled champion, on one course of 10,000 frames; we count only the steps of the living.
[The JAX peer](../benchmarks/jax_peer.py) is checked to play the same game. It gets the course
ready-made and its best chunk size. Here it never stops to drop the dead, and gets credit for every
step that it computes, theirs included. Rows without a target use one thread.

A lone brain on one course fills one of 32 lanes. A lane that unfolds its own course costs about
twice one that shares. Newborn brains crash within seconds, so loading them is much of their cost.
"""

import numpy as np
from common import best_seconds, one_core, row

import game
from brain.evolution import Gaussian
from game.engine.batches import run_batch
from game.policies.interface import keys_on
from game.policies.mlp import Brain, MlpSpec
from game.world.clocks import SCREEN_MIX
from game.world.courses import Courses
from game.world.rules import CHROME, Rules

BRAINS, FRAMES, SEED = 2000, 10_000, 1
CHAMPION = Brain.load(None)


def copies(count):
    return Gaussian(0.02, 0.3)(np.tile(CHAMPION.weights, (count, 1)), np.random.default_rng(0))


def jax_job(weights):
    """JAX at its best chunk size, and the frames that each brain survives there."""
    with one_core():
        import jax_peer

        track = jax_peer.lay_out(CHAMPION, SEED, FRAMES)
        arranged = [jax_peer.arrange(weights, chunk) for chunk in (100, 200, 400)]
        jobs = [
            lambda layers=layers: np.asarray(jax_peer.play_every_frame(layers, track))
            for layers in arranged
        ]
        return jobs[np.argmin(best_seconds(*jobs, rounds=2))]


def against_jax():
    weights = copies(BRAINS)
    peer = jax_job(weights)
    ours, both = (lambda n=n: game.evaluate(weights, [SEED], FRAMES, n) for n in (1, 2))
    with one_core():
        living = ours().sum()
        assert (peer() == ours()[:, 0]).mean() > 0.99, "the peer must play the same game"
        peer_seconds, seconds = best_seconds(peer, ours, rounds=9)
    # The peer is credited with every step that it computes, and we only with those of the living.
    peer_rate, rate = BRAINS * FRAMES / peer_seconds / 1e6, living / seconds / 1e6
    ratio = rate / peer_rate
    result = f"{rate:.0f} M steps/s, JAX {peer_rate:.0f} M: {ratio:.1f}x"
    row("`game.evaluate`, 2,000 brains, one core", result, "6x", ratio >= 6)
    one, two = best_seconds(ours, both, rounds=25)
    row("The same on two threads", f"{one / two:.2f}x one thread", "1.8x", one / two >= 1.8)


def speed(label, spec, weights, courses, frames):
    def job():
        return run_batch(spec, weights, courses, frames, threads=1)

    (seconds,) = best_seconds(job, rounds=2)
    row(label, f"{job()['frames'].sum() / seconds / 1e6:.1f} M steps/s")


def other_sizes():
    spec, course = CHAMPION.spec, Courses.from_seeds([SEED])
    for count in (10, 200, 2000, 100_000):
        speed(f"{count:,} brains on one course", spec, copies(count), course, 3000)
    for label, screens, rules in (
        ("at 144 Hz", (144,), CHROME),
        ("with a delay and noise", (0,), Rules(delay=17.0, jitter=17.0, noise=0.002)),
    ):
        speed(
            f"2,000 brains {label}",
            spec,
            copies(2000),
            Courses.from_seeds([SEED], screens, rules),
            3000,
        )
    mixed = Courses.from_seeds(range(10_000), SCREEN_MIX)
    speed("One brain on 10,000 courses, mixed screens", spec, copies(1), mixed, 5000)
    speed("One brain for 10 million frames", spec, CHAMPION.weights[None], course, 10**7)
    (actions,) = keys_on(course, [CHAMPION], 100_000)
    for other in (
        MlpSpec(hidden=()),
        MlpSpec(hidden=(16, 16), activation="tanh"),
        MlpSpec(hidden=(64, 64)),
    ):
        weights = other.network().random_weights(2000, 0).astype(np.float32)
        speed(f"2,000 newborn {list(other.sizes)} {other.activation}", other, weights, course, 3000)
        speed("One of those on 10,000 courses", other, weights[:1], mixed, 3000)
    (seconds,) = best_seconds(lambda: game.simulate(actions, SEED), rounds=2)
    row(
        "`game.simulate`, 100,000 frames as a trace",
        f"{len(actions) / seconds / 1e6:.2f} M frames/s",
    )


if __name__ == "__main__":
    against_jax()
    other_sizes()
