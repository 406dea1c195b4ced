"""The kernel

A step is one brain's own forward pass and one frame of the rules. The brains are mutated copies of
the bundled champion, on one course of 10,000 frames; we count only the steps of the living.
[The JAX peer](../benchmarks/jax_peer.py) is checked to play the same game. It gets the course
ready-made and its best chunk size. Here it never stops to drop the dead, and gets credit for every
step that it computes, theirs included. Its XLA flags are
`--xla_cpu_experimental_ynn_fusion_type=` and `xla_cpu_small_while_loop_byte_threshold=65536`.
Rows without a target use one thread.

A lane that unfolds its own course costs about twice one that shares. Newborn brains crash within
seconds, so loading them is much of their cost. Long-lived wide brains are the same copies with
further units that nothing reads. The row without FMA runs code for a Goldmont Plus processor on
this machine, so it measures the code and not such a processor.
"""

import os
import subprocess
import sys

import numpy as np
from common import best_seconds, one_core, row

import game
from brain.evolution import Gaussian
from game.engine.batches import run_batch
from game.engine.jit import WIDTH
from game.policies.interface import keys_on
from game.policies.mlp import Brain, MlpSpec
from game.world.clocks import SCREEN_MIX
from game.world.courses import Courses
from game.world.rules import CHROME, Rules

BRAINS, FRAMES, SEED = 2000, 10_000, 1
CHAMPION = Brain.load(None)
COURSE = Courses.from_seeds([SEED])
PROCESSORS = {"haswell": "+avx2,+fma", "goldmont-plus": "+sse4.2,-avx"}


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
    target = 8 if WIDTH == 16 else 6  # with AVX-512, or AVX2
    row("`game.evaluate`, 2,000 brains, one core", result, f"{target}x", ratio >= target)
    one, two = best_seconds(ours, both, rounds=25)
    row("The same on two threads", f"{one / two:.2f}x one thread", "1.8x", one / two >= 1.8)


def rates(*batches, rounds=2):
    """Millions of steps a second for each `(spec, weights, courses, frames)`."""
    jobs = [lambda batch=batch: run_batch(*batch, threads=1)["frames"].sum() for batch in batches]
    seconds = best_seconds(*jobs, rounds=rounds)
    return [job() / each / 1e6 for job, each in zip(jobs, seconds, strict=True)]


def speed(label, *batch):
    row(label, f"{rates(batch)[0]:.1f} M steps/s")


def newborn(spec):
    return spec.network().random_weights(BRAINS, 0).astype(np.float32)


def wide_brains():
    default, wide, rng = CHAMPION.spec, MlpSpec(hidden=(64, 64)), np.random.default_rng(0)
    widened = np.array([wide.adopt(CHAMPION.with_weights(each), rng) for each in copies(BRAINS)])
    target = wide.parameter_count / default.parameter_count
    for age, small, large in (
        ("newborn", newborn(default), newborn(wide)),
        ("long-lived", copies(BRAINS), widened),
    ):
        fast, slow = rates((default, small, COURSE, 1500), (wide, large, COURSE, 1500), rounds=4)
        result = f"{slow:.1f} M steps/s, the default {fast:.0f} M: {fast / slow:.1f}x slower"
        met = fast / slow <= target
        row(f"2,000 {age} {list(wide.sizes)}", result, f"{target:.0f}x, as its weights", met)


def lone_brain():
    (rate,) = rates((CHAMPION.spec, CHAMPION.weights[None], COURSE, 10**7))
    row("One brain for 10 million frames", f"{rate:.1f} M steps/s", "15 M", rate >= 15)


def without_fma():
    """Numba reads the processor's name on import, and the generated code follows it."""
    best = dict.fromkeys(PROCESSORS, 0.0)
    for name, features in [*PROCESSORS.items()] * 2:
        environment = os.environ | {"NUMBA_CPU_NAME": name, "NUMBA_CPU_FEATURES": features}
        out = subprocess.check_output([sys.executable, __file__, "rate"], env=environment)
        best[name] = max(best[name], float(out))
    fast, slow = best.values()
    result = f"{slow:.0f} M steps/s, with AVX2 {fast:.0f} M: {fast / slow:.1f}x slower"
    row("2,000 brains without FMA", result, "3x", fast / slow <= 3)


def other_sizes():
    spec = CHAMPION.spec
    for count in (10, 200, 2000, 100_000):
        speed(f"{count:,} brains on one course", spec, copies(count), COURSE, 3000)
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
    short = Courses.from_seeds(range(40), SCREEN_MIX), np.linspace(100, 500, 40).astype(np.int64)
    speed("200 brains on 40 courses of 100 to 500 frames", spec, copies(200), *short)
    (actions,) = keys_on(COURSE, [CHAMPION], 100_000)
    for other in (MlpSpec(hidden=()), MlpSpec(hidden=(16, 16), activation="tanh")):
        weights = newborn(other)
        speed(f"2,000 newborn {list(other.sizes)} {other.activation}", other, weights, COURSE, 3000)
        speed("One of those on 10,000 courses", other, weights[:1], mixed, 3000)
    (seconds,) = best_seconds(lambda: game.simulate(actions, SEED), rounds=2)
    row(
        "`game.simulate`, 100,000 frames as a trace",
        f"{len(actions) / seconds / 1e6:.2f} M frames/s",
    )


if __name__ == "__main__":
    if sys.argv[1:] == ["rate"]:
        print(*rates((CHAMPION.spec, copies(BRAINS), COURSE, 3000), rounds=5))
    else:
        against_jax()
        wide_brains()
        lone_brain()
        without_fma()
        other_sizes()
