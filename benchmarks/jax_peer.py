"""The peer: the same rules and brains in JAX, tuned as far as we could.

The population axis is last, layers are broadcast-multiply-sum, and `lax.scan` runs over frames. The
course, with its collision table look-ups, is given to it ready-made, which our own kernel has to
unfold while it is timed. XLA runs with the two flags below.
"""

import os
from functools import partial
from itertools import pairwise
from operator import itemgetter

os.environ["XLA_FLAGS"] = (
    "--xla_cpu_experimental_ynn_fusion_type= "
    # A loop over a few brains then becomes one kernel, which is nearly twice as fast.
    "--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=65536"
)

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from game.engine.rollout import roll_out
from game.policies.interface import keys_on
from game.policies.mlp import MlpSpec
from game.world.courses import Courses
from game.world.dino import new_dinos

jax.config.update("jax_enable_x64", True)  # the velocity needs doubles

SIZES = MlpSpec().sizes
SCALES = {"distance": 600, "width": 75, "height": 50, "clearance": 50, "speed": 13}
STRIDE = 50  # frames between counts of the living
WIDTHS = (96, 32, 8, 1)  # shapes are fixed in JAX, so the living move to arrays of these sizes


def lay_out(champion, seed, frames):
    """The per-frame values of a course that `champion` survives."""
    course = Courses.from_seeds([seed])
    actions = keys_on(course, [champion], frames)
    track = roll_out(new_dinos(1), course, actions).frames
    assert len(track) == frames
    seen = np.stack([track[name] / scale for name, scale in SCALES.items()], axis=1)
    return (
        seen.astype(np.float32),
        -10 - track["speed"] / 10,
        track["dt"].copy(),
        track["hazard_top"].astype(np.float32),
        track["hazard_bottom"].astype(np.float32),
        track["hits_ducking"] > 0,
    )


def arrange(weights, chunk):
    """Layers as (chunks, units, inputs, chunk) matrices and (chunks, units, chunk) biases."""
    layers, start = [], 0
    for inputs, units in pairwise(SIZES):
        end = start + units * (inputs + 1)
        layer = weights[:, start:end].reshape(-1, chunk, units, inputs + 1).transpose(0, 2, 3, 1)
        layers.append((jnp.asarray(layer[:, :, :-1]), jnp.asarray(layer[:, :, -1])))
        start = end
    return layers


def _frame(layers, state, frame):
    y, v, unit, airborne, ducking, dropping, cleared, held, alive, survived = state
    seen, take_off, dt, top, bottom, hits_ducking = frame
    values = jnp.concatenate([jnp.broadcast_to(seen[:, None], (5, len(y))), ((93 - y) / 100)[None]])
    for depth, (matrix, bias) in enumerate(layers, 1):
        values = (matrix * values[None]).sum(axis=1) + bias
        if depth < len(layers):
            values = jnp.maximum(values, 0.01 * values)
    duck = (values[2] > values[0]) & (values[2] > values[1])
    jump = (values[1] > values[0]) & ~duck

    v = jnp.where((held == 1) & ~jump & cleared, jnp.maximum(v, -5), v)
    stands, drops = (held == 2) & ~duck, duck & (held != 2) & airborne
    unit = jnp.where(stands & ducking, 1000 / 12, unit)
    dropping, ducking = (dropping & ~stands) | drops, (ducking & ~stands) | (duck & ~airborne)
    jumps = jump & ~airborne & ~ducking
    v = jnp.where(jumps, take_off, jnp.where(drops, 1, v))
    unit, airborne, cleared = jnp.where(jumps, 1000 / 60, unit), airborne | jumps, cleared & ~jumps
    elapsed = jnp.where(airborne, dt / unit, 0)
    y = y + jnp.floor(jnp.where(dropping, 3 * v, v) * elapsed + 0.5).astype(y.dtype)
    v = v + 0.6 * elapsed
    cleared = cleared | (y < 63) | dropping
    lands = y > 93
    v = jnp.where(lands, 0, jnp.where(y < 30, jnp.maximum(v, -5), v))
    y, ducking = jnp.minimum(y, 93), jnp.where(lands, dropping, ducking)
    airborne, dropping = airborne & ~lands, dropping & ~lands
    alive = alive & ~jnp.where(ducking, hits_ducking, (top <= y) & (y <= bottom))
    touches = dropping & (y == 93)
    unit, dropping, ducking = jnp.where(touches, 125, unit), dropping & ~touches, ducking | touches
    held = (jump + 2 * duck.astype(jnp.int32)).astype(jnp.int32)
    return (y, v, unit, airborne, ducking, dropping, cleared, held, alive, survived + alive), None


def _newborn(size):
    off, zeros = jnp.zeros(size, bool), jnp.zeros(size, jnp.int32)
    y, unit = jnp.full(size, 93, jnp.float32), jnp.full(size, 1000 / 60, jnp.float64)
    return y, jnp.zeros(size), unit, off, off, off, off, zeros, ~off, zeros


@jax.jit
def play_every_frame(layers, track):
    """Frames survived by each brain. The dead are computed too, so steps are brains x frames."""

    def play(chunk):
        return lax.scan(partial(_frame, chunk), _newborn(chunk[0][1].shape[-1]), track)[0][-1]

    return lax.map(play, layers).ravel()


@partial(jax.jit, static_argnames=("stride", "widths"))
def play_the_living(weights, track, stride=STRIDE, widths=WIDTHS):
    """The same result with our own savings: it drops the dead, and stops when all are."""
    stretches = jax.tree.map(lambda values: values.reshape(-1, stride, *values.shape[1:]), track)

    def goes_on(fewer, progress):
        stretch, (*_, alive, _) = progress
        return (stretch < len(stretches[0])) & (alive.sum() > fewer)

    def play(layers, progress):
        stretch, state = progress
        frames = jax.tree.map(itemgetter(stretch), stretches)
        return stretch + 1, lax.scan(partial(_frame, layers), state, frames)[0]

    size = len(weights)
    layers = jax.tree.map(itemgetter(0), arrange(weights, size))
    stretch, state, brains, result = 0, _newborn(size), jnp.arange(size), jnp.zeros(size, jnp.int32)
    for fewer in (*widths, 0):
        stretch, state = lax.while_loop(
            partial(goes_on, fewer), partial(play, layers), (stretch, state)
        )
        *_, alive, survived = state
        result = result.at[brains].set(survived)
        kept = jnp.argsort(~alive)[:fewer]
        layers, state, brains = jax.tree.map(itemgetter((..., kept)), (layers, state, brains))
    return result
