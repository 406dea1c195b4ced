"""A multilayer perceptron in float64."""

import copy
import importlib
import math
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from typing import Annotated, Any, NamedTuple, Self, TypeAlias

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from brain.activations import ACTIVATIONS
from brain.errors import (
    InputError,
    as_numbers,
    check_choice,
    check_count,
    check_finite,
    check_positive,
)
from brain.evolution.mutation import Gaussian
from brain.files import PathLike, naming, parse_document, read_text, write_document

Floats: TypeAlias = NDArray[np.float64]
Seed: TypeAlias = int | np.random.Generator | None

FORMAT, VERSION = "brain", 1
MAX_LAYERS = 10_000
MAX_PARAMETERS = 2_000_000  # so many fit in a file within the limit on files
_STEPS_A_CALL = 1 << 16  # between calls Ctrl-C is heard


class Inspection(NamedTuple):
    sizes: tuple[int, ...]
    activations: list[Floats]  # one vector a layer, the input first


class NetworkFile(msgspec.Struct):
    format: str
    version: Annotated[int, msgspec.Meta(ge=1)]
    sizes: list[int]
    activation: str
    output_activation: str
    metadata: dict[str, Any]
    weights: list[float]


class Network:
    """Dense layers of the given `sizes`, input first.

    `init` is "he" or "glorot"; biases start at 0. `rng` seeds the weights, later mutations and
    shuffles. `metadata` is a dictionary of yours that is saved with the network. A bad argument
    to any method raises `InputError` before anything changes.
    """

    def __init__(
        self,
        sizes: Iterable[int],
        activation: str = "leaky_relu",
        output_activation: str = "linear",
        rng: Seed = None,
        init: str = "he",
    ) -> None:
        listed = list(sizes) if isinstance(sizes, Iterable) else [sizes]
        check_count("the number of layers", len(listed), 0, MAX_LAYERS)
        self.sizes = tuple(check_count("a layer size", size) for size in listed)
        if len(self.sizes) < 2:
            raise InputError("a network needs at least two sizes: its inputs and its outputs")
        self.activation = check_choice("activation", activation, ACTIVATIONS)
        self.output_activation = check_choice("activation", output_activation, ACTIVATIONS)
        self.init = check_choice("init", init, ("he", "glorot"))
        self.parameter_count = sum(units * (inputs + 1) for inputs, units in pairwise(self.sizes))
        check_count("the number of parameters", self.parameter_count, 1, MAX_PARAMETERS)
        self.metadata: dict[str, Any] = {}
        self._sizes = np.array(self.sizes, np.int64)
        self._rng = np.random.default_rng(rng)
        self._weights: Floats = self.random_weights(1)[0]

    def __repr__(self) -> str:
        return f"Network({list(self.sizes)}, {self.activation!r}, {self.output_activation!r})"

    def random_weights(self, count: int, rng: Seed = None) -> Floats:
        """Fresh weights for `count` networks like this one, (count, parameter_count)."""
        generator = self._generator(rng)
        weights = np.zeros((check_count("count", count), self.parameter_count))
        for layer in self._split(weights):
            _, units, inputs = shape = layer[..., :-1].shape
            normal = generator.standard_normal(shape)
            while self.init == "glorot" and (far := np.abs(normal) > 2).any():
                normal[far] = generator.standard_normal(far.sum())
            layer[..., :-1] = normal * math.sqrt(2 / (inputs + units * (self.init == "glorot")))
        return weights

    def get_weights(self) -> Floats:
        """A flat copy: layer by layer, unit by unit, its incoming weights and then its bias."""
        return self._weights.copy()

    def set_weights(self, flat: ArrayLike) -> Self:
        weights = check_finite("weights", flat)
        if weights.shape != (self.parameter_count,):
            raise InputError(f"expected {self.parameter_count} weights, got shape {weights.shape}")
        self._weights = weights.copy()
        return self

    def layers(self) -> list[tuple[Floats, Floats]]:
        """A copy of each layer's matrix, (units, inputs), and biases."""
        return [(layer[:, :-1], layer[:, -1]) for layer in self._split(self.get_weights())]

    def clone(self) -> Self:
        """An independent copy. It draws no random number, and mutates in a way of its own."""
        twin = copy.copy(self)
        twin._weights, twin.metadata = self.get_weights(), copy.deepcopy(self.metadata)
        twin._rng = self._rng.spawn(1)[0]
        return twin

    def mutate(self, sigma: float, rate: float = 1.0, rng: Seed = None) -> Self:
        """Add normal noise to each parameter with probability `rate`."""
        mutation = Gaussian(sigma, rate)
        self._weights = mutation(self._weights[None], self._generator(rng))[0]
        return self

    def predict(self, x: ArrayLike) -> Floats:
        """The output for one input vector, or one row of output for each row of a batch."""
        inputs = as_numbers("the input", x)
        if inputs.shape == self.sizes[:1]:
            return self._pass(self._weights, inputs, self.sizes[-1])
        inputs = _rows("the input", inputs, self.sizes[0])
        return self._pass(self._weights, inputs, (len(inputs), self.sizes[-1]))

    def predict_population(self, weights: ArrayLike, x: ArrayLike) -> Floats:
        """One row of output for each row of `weights`, from its own row of `x` or from one `x`."""
        population = _rows("weights", as_numbers("weights", weights), self.parameter_count)
        inputs = _rows("the input", as_numbers("the input", x), self.sizes[0])
        if len(inputs) not in (1, len(population)):
            raise InputError(f"{len(population)} networks got {len(inputs)} inputs")
        return self._pass(population, inputs, (len(population), self.sizes[-1]))

    def inspect(self, x: ArrayLike) -> Inspection:
        """The value of every unit for one input vector."""
        inputs = as_numbers("the input", x)
        if inputs.shape != self.sizes[:1]:
            raise InputError(f"the input must be {self.sizes[0]} numbers, not shape {inputs.shape}")
        values = self._pass(self._weights, inputs, sum(self.sizes))
        return Inspection(self.sizes, np.split(values, self._sizes.cumsum()[:-1]))

    def train(
        self, x: ArrayLike, y: ArrayLike, learning_rate: float = 0.01, loss: str = "mse"
    ) -> float:
        """One SGD step on one sample. Returns the loss before the step."""
        if as_numbers("the input", x).ndim != 1:
            raise InputError("train takes one sample; give many to fit")
        return float(self.fit(x, y, 1, learning_rate, loss)[0])

    def fit(
        self,
        x: ArrayLike,
        y: ArrayLike,
        epochs: int = 1,
        learning_rate: float = 0.01,
        loss: str = "mse",
        shuffle: bool = False,
        batch_size: int = 1,
    ) -> Floats:
        """One SGD step for each batch of rows, `epochs` times. Returns each epoch's mean loss.

        `y` is a row for each row of `x`, or one value for each: the target of a single output, or
        with more outputs a label from 0 up. A step follows the mean gradient of its batch.
        `loss` is "mse", or "ce" for cross-entropy, which goes with a softmax output.
        """
        inputs, targets = self._samples(check_finite("the input", x), check_finite("the target", y))
        if len(inputs) != len(targets) or not len(inputs):
            raise InputError(f"got {len(inputs)} inputs and {len(targets)} targets")
        self._check_loss(loss, targets)
        rate = check_positive("learning_rate", learning_rate)
        weights, losses = self.get_weights(), np.zeros(check_count("epochs", epochs))
        size = min(check_count("batch_size", batch_size), len(inputs))
        descend = _passes().trainer(self.activation, self.output_activation, size > 1)
        epochs_a_call = max(1, _STEPS_A_CALL // len(inputs))
        for start in range(0, epochs, epochs_a_call):
            part = losses[start : start + epochs_a_call]
            order = np.tile(np.arange(len(inputs)), (len(part), 1))
            if shuffle:
                self._rng.permuted(order, axis=1, out=order)
            descend(self._sizes, weights, inputs, targets, order, size, rate, part)
            if not np.isfinite(weights).all():
                raise InputError(f"training diverged: try a learning_rate below {rate:g}")
        self._weights = weights
        return losses / len(inputs)

    def save(self, path: PathLike) -> None:
        """Write readable JSON. A failure leaves any earlier file as it was."""
        write_document(path, self.to_document())

    @classmethod
    def load(cls, path: PathLike) -> Self:
        document = parse_document(path, read_text(path), NetworkFile, FORMAT, VERSION)
        with naming(f"{path} is damaged"):
            return cls.from_document(document)

    def to_document(self) -> NetworkFile:
        activations = self.activation, self.output_activation
        weights = self._weights.tolist()
        return NetworkFile(FORMAT, VERSION, list(self.sizes), *activations, self.metadata, weights)

    @classmethod
    def from_document(cls, document: NetworkFile) -> Self:
        network = cls(document.sizes, document.activation, document.output_activation)
        network.metadata = document.metadata
        return network.set_weights(document.weights)

    def _pass(self, weights: Floats, inputs: Floats, shape: int | tuple[int, int]) -> Floats:
        results = np.empty(shape)
        if not _passes().predictor(self.activation, self.output_activation)(
            self._sizes, weights, inputs, results
        ):
            check_finite("the input", inputs)
            check_finite("weights", weights)
            raise InputError("the network's sums overflow: its weights or input are too large")
        return results

    def _samples(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        first, last = self.sizes[0], self.sizes[-1]
        inputs = _rows("the input", x[:, None] if x.ndim == first == 1 else x, first)
        if y.ndim > 1 or (len(inputs), y.size) == (1, last):
            return inputs, _rows("the target", y, last)
        if last == 1:
            return inputs, y.reshape(-1, 1)
        if y.size != len(inputs) or not np.isin(y, range(last)).all():
            raise InputError(
                f"the target must be {last} numbers, or a label from 0 to {last - 1}, "
                "for each input"
            )
        return inputs, (y.reshape(-1, 1) == np.arange(last)).astype(np.float64)

    def _check_loss(self, loss: str, targets: Floats) -> None:
        is_mse = check_choice("loss", loss, ("mse", "ce", "crossEntropy")) == "mse"
        if is_mse == (self.output_activation == "softmax"):
            raise InputError(
                f"loss {loss!r} does not go with a {self.output_activation} output: "
                "use 'ce' with softmax and 'mse' with any other"
            )
        if not is_mse and ((targets < 0).any() or (np.abs(targets.sum(axis=1) - 1) > 1e-6).any()):
            raise InputError("a target for 'ce' must be probabilities that sum to 1")

    def _generator(self, rng: Seed) -> np.random.Generator:
        return self._rng if rng is None else np.random.default_rng(rng)

    def _split(self, weights: Floats) -> list[Floats]:
        """Views of each layer as (..., units, inputs + 1)."""
        shapes = [(units, inputs + 1) for inputs, units in pairwise(self.sizes)]
        parts = np.split(weights, np.cumsum([math.prod(shape) for shape in shapes])[:-1], axis=-1)
        return [p.reshape(*p.shape[:-1], *s) for p, s in zip(parts, shapes, strict=True)]


@cache
def _passes() -> Any:
    return importlib.import_module("brain.passes")  # numba loads only when it is first needed


def _rows(name: str, array: Floats, width: int) -> Floats:
    if array.ndim not in (1, 2) or array.shape[-1] != width:
        raise InputError(f"{name} must be {width} numbers or rows of them, not shape {array.shape}")
    return array.reshape(-1, width)
