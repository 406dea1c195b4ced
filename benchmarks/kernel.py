"""`game.evaluate` against tuned JAX, and the kernel at other sizes."""

import numpy as np
from common import best_seconds, one_core, row

import game
from brain.evolution import Gaussian
from game.arena.anatomy import Anatomy
from game.arena.brains import Brain
from game.arena.races import race
from game.world.clocks import SCREEN_MIX
from game.world.courses import Courses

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
            lambda layers=layers: np.asarray(jax_peer.evaluate(layers, track))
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
    row("`game.evaluate`, 2,000 brains, one core", result, "4x", ratio >= 4)
    one, two = best_seconds(ours, both, rounds=25)
    row("The same on two threads", f"{one / two:.2f}x one thread", "1.8x", one / two >= 1.8)


def speed(label, anatomy, weights, courses, frames):
    def job():
        return race(anatomy, weights, courses, frames, threads=1)

    (seconds,) = best_seconds(job, rounds=2)
    row(label, f"{job()['frames'].sum() / seconds / 1e6:.1f} M steps/s")


def other_sizes():
    anatomy, course = CHAMPION.anatomy, Courses.from_seeds([SEED])
    for count in (10, 200, 100_000):
        speed(f"{count:,} brains on one course", anatomy, copies(count), course, 3000)
    mixed = Courses.from_seeds(range(10_000), SCREEN_MIX)
    speed("One brain on 10,000 courses, mixed screens", anatomy, copies(1), mixed, 5000)
    speed("One brain for 10 million frames", anatomy, CHAMPION.weights[None], course, 10**7)
    for other in (
        Anatomy(hidden=()),
        Anatomy(hidden=(16, 16), activation="tanh"),
        Anatomy(hidden=(64, 64)),
    ):
        weights = other.network().random_weights(2000, 0).astype(np.float32)
        speed(f"2,000 newborn {list(other.sizes)} {other.activation}", other, weights, course, 3000)


if __name__ == "__main__":
    against_jax()
    other_sizes()
