import json
import math
import pickle
import subprocess
import sys

import numpy as np
import onnxruntime
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from brain import InputError, Network
from brain.activations import ACTIVATIONS
from brain.onnx import to_onnx

QUICK = ("leaky_relu", "softmax")  # each activation is compiled for itself
EVERY_ACTIVATION = [
    name if name in QUICK else pytest.param(name, marks=pytest.mark.slow) for name in ACTIVATIONS
]
XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [[0], [1], [1], [0]]


def built(case):
    return Network(case["layers"], output_activation=case["output_activation"]).set_weights(
        case["weights"]
    )


def close(ours, theirs, tolerance):
    assert np.all(np.abs(np.subtract(ours, theirs)) <= tolerance * np.maximum(1, np.abs(theirs)))


def test_reference_forward(reference):
    for case in reference["forward"]:
        network = built(case)
        assert network.parameter_count == case["parameter_count"]
        close(network.predict(case["input"]), case["output"], 1e-12)
        sizes, activations = network.inspect(case["input"])
        assert list(sizes) == case["layers"]
        for ours, theirs in zip(activations, case["activations"], strict=True):
            close(ours, theirs, 1e-12)


def test_reference_train_step(reference):
    for case in reference["train_step"]:
        network = built(case)
        loss = network.train(case["input"], case["target"], case["learning_rate"], case["loss"])
        close(loss, case["loss_value"], 1e-12)
        close(network.get_weights(), case["new_weights"], 1e-12)


def test_reference_train_run(reference):
    for case in reference["train_run"]:
        network, how = built(case), (case["learning_rate"], case["loss"])
        network.fit(case["inputs"], case["targets"], case["epochs"] - 1, *how)
        losses = [
            network.train(x, y, *how) for x, y in zip(case["inputs"], case["targets"], strict=True)
        ]
        close(losses[-1], case["last_loss_value"], 1e-9)
        close(network.get_weights(), case["new_weights"], 1e-9)
        close(network.predict(case["inputs"]), case["outputs"], 1e-9)


@pytest.mark.parametrize("name", [param for param in EVERY_ACTIVATION if param != "leaky_relu"])
def test_reference_activations(reference, name):
    case = reference["activation_functions"]
    size = len(case["input"])
    network = Network([size, size], name, name).set_weights(np.eye(size, size + 1).ravel())
    close(network.predict(case["input"]), case["output"][name], 1e-5)
    assert np.isfinite(network.predict([-1e6, 1e6, -800, 800, 0, 1])).all()


@pytest.mark.parametrize("name", EVERY_ACTIVATION)
def test_a_step_follows_the_numerical_gradient(name):
    rng = np.random.default_rng(1)
    network = Network([3, 5, 4, 2], name, name, rng).mutate(0.3)
    x, y, start = rng.normal(size=3), np.array([0.3, 0.7]), network.get_weights()

    def loss(weights):
        output = network.predict_population(weights, x)
        return -np.log(output) @ y if name == "softmax" else ((output - y) ** 2).mean(axis=1)

    nudges = 1e-6 * np.eye(len(start))
    gradient = (loss(start + nudges) - loss(start - nudges)) / 2e-6
    network.train(x, y, 0.5, "ce" if name == "softmax" else "mse")
    assert np.abs(gradient).max() > 1e-3
    assert_allclose((start - network.get_weights()) / 0.5, gradient, atol=1e-7)


@pytest.mark.parametrize("name", EVERY_ACTIVATION)
def test_onnxruntime_gives_the_same_outputs(name):
    network = Network([6, 7, 5, 3], name, name, rng=2).mutate(0.2)
    x = np.random.default_rng(0).normal(0, 2, (50, 6)).astype(np.float32)
    session = onnxruntime.InferenceSession(to_onnx(network).SerializeToString())
    assert_allclose(session.run(None, {"input": x})[0], network.predict(x), rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize(
    ("outputs", "short", "full"),
    [(1, [0.5, 2, 1], [[0.5], [2], [1]]), (3, [2, 0, 1], [[0, 0, 1], [1, 0, 0], [0, 1, 0]])],
)
def test_a_value_for_each_sample_is_a_target_or_a_label(outputs, short, full):
    first, second = (Network([1, 4, outputs], rng=0) for _ in range(2))
    assert_array_equal(first.fit([1, 2, 3], short, 5), second.fit([[1], [2], [3]], full, 5))
    assert_array_equal(first.get_weights(), second.get_weights())


@pytest.mark.parametrize("size", [2, 5, 99])
def test_a_batch_takes_the_mean_of_its_samples_steps(size):
    rng = np.random.default_rng(0)
    x, y, network = rng.normal(size=(5, 2)), rng.normal(size=(5, 3)), Network([2, 4, 3], rng=0)
    expected, losses = network.clone(), []
    for start in [*range(0, 5, size)] * 2:
        twins = {row: expected.clone() for row in range(5)[start : start + size]}
        losses += [twin.train(x[row], y[row], 0.1) for row, twin in twins.items()]
        expected.set_weights(np.mean([twin.get_weights() for twin in twins.values()], axis=0))
    assert_allclose(network.fit(x, y, 2, 0.1, batch_size=size), np.reshape(losses, (2, 5)).mean(1))
    assert_allclose(network.get_weights(), expected.get_weights())


def test_it_learns_xor_and_classes():
    assert Network([2, 8, 1], rng=0).fit(*XOR, 4000, 0.08, shuffle=True)[-1] < 1e-6
    classifier = Network([2, 6, 2], output_activation="softmax", rng=0)
    classifier.fit(np.eye(2), np.eye(2), 800, 0.2, "crossEntropy")
    assert classifier.predict(np.eye(2)).diagonal().min() > 0.99


@given(st.lists(st.integers(1, 9), min_size=2, max_size=5), st.integers(0, 2**32))
def test_batches_and_populations_agree_with_matrix_products(sizes, seed):
    rng = np.random.default_rng(seed)
    network = Network(sizes, rng=rng).mutate(0.5)
    values = x = rng.normal(size=(4, sizes[0]))
    for depth, (matrix, biases) in enumerate(network.layers(), 2):
        values = values @ matrix.T + biases
        values = values if depth == len(sizes) else np.where(values > 0, values, 0.01 * values)
    assert_allclose(network.predict(np.asfortranarray(x)), values, atol=1e-10)
    population = network.random_weights(4)
    singly = [network.set_weights(w).predict(row) for w, row in zip(population, x, strict=True)]
    assert_array_equal(network.predict_population(population, x), singly)


@pytest.mark.parametrize(
    ("init", "sigma"), [("he", math.sqrt(2 / 300)), ("glorot", 0.8796 * math.sqrt(2 / 500))]
)
def test_initial_weights(init, sigma):
    ((matrix, biases),) = Network([300, 200], rng=0, init=init).layers()
    assert matrix.std() == pytest.approx(sigma, rel=0.02)
    assert (np.abs(matrix).max() <= 2 * math.sqrt(2 / 500)) == (init == "glorot")
    assert not biases.any()


def test_mutation_has_its_rate_and_strength():
    network = Network([200, 100], rng=0)
    before = network.get_weights()
    assert_array_equal(network.mutate(0).mutate(1, 0).get_weights(), before)
    change = network.mutate(0.5, 0.3).get_weights() - before
    assert (change != 0).mean() == pytest.approx(0.3, abs=0.01)
    assert change[change != 0].std() == pytest.approx(0.5, rel=0.03)
    assert (network.clone().mutate(1).get_weights() != network.get_weights()).all()


def test_a_clone_shares_nothing_and_draws_nothing():
    network, control = Network([3, 4, 2], rng=5), Network([3, 4, 2], rng=5)
    first, second = network.clone().mutate(1), network.clone().mutate(1)
    assert (first.get_weights() != second.get_weights()).all()
    assert_array_equal(network.mutate(1).get_weights(), control.mutate(1).get_weights())


def test_a_used_network_can_be_sent_to_another_process():
    network = Network([2, 3, 1], rng=0)
    expected = network.predict([1, 2])
    assert pickle.loads(pickle.dumps(network)).predict([1, 2]) == expected


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda n: Network([3]), "at least two"),
        (lambda n: Network([3, 0]), "layer size"),
        (lambda n: Network([3, 2.5]), "layer size"),
        (lambda n: Network([10**6, 10**6]), "number of parameters"),
        (lambda n: Network([3, 2], "tahn"), "did you mean 'tanh'"),
        (lambda n: n.predict([1, 2, 3]), "must be 2 numbers"),
        (lambda n: n.predict([[1, 2], [3]]), "equal length"),
        (lambda n: n.predict([1, math.nan]), "input must be finite"),
        (lambda n: n.predict_population([[math.inf] * 9], [1, 2]), "weights must be finite"),
        (lambda n: n.predict_population(np.zeros((3, 9)), np.zeros((2, 2))), "3 networks got 2"),
        (lambda n: n.set_weights([1]), "expected 9"),
        (lambda n: n.set_weights([math.inf] * 9), "finite"),
        (lambda n: n.mutate(math.nan), "sigma"),
        (lambda n: n.mutate(1, 1.5), "rate"),
        (lambda n: n.train([1, 2], [1], 0), "learning_rate"),
        (lambda n: n.train([1, 2], [1, 2]), "target"),
        (lambda n: n.train([1, 2], [1], loss="ce"), "does not go with"),
        (lambda n: n.train([1, 2], [1], loss="hinge"), "unknown loss"),
        (lambda n: n.fit([[1, 2]], [1], batch_size=0), "batch_size"),
        (lambda n: Network([1, 2]).fit([1, 2], [0, 2]), "label from 0 to 1"),
        (lambda n: Network([1, 2]).fit([1, 2], [0, 0.5]), "label from 0 to 1"),
        (lambda n: n.fit([[1e9, 2]], [[1e9]], 500, 10), "diverged"),
        (
            lambda n: Network([2, 2], output_activation="softmax").train([1, 2], [1, 1], loss="ce"),
            "sum to 1",
        ),
    ],
)
def test_errors_come_before_any_change(call, cause):
    network = Network([2, 2, 1], rng=3)
    before = network.get_weights()
    with pytest.raises(InputError, match=cause):
        call(network)
    assert_array_equal(network.get_weights(), before)


def test_a_file_opens_as_people_save_it(tmp_path):
    network = Network([3, 4, 2], "tanh", "softmax", rng=0)
    network.metadata = {"note": "é"}
    network.save("net.json")
    path = tmp_path / "net.json"
    path.write_text(f"\n{path.read_text('utf-8')}\n\n", "utf-8-sig", newline="\r\n")
    assert Network.load(path).to_document() == network.to_document()


def test_a_newer_file_says_so(tmp_path):
    (tmp_path / "new.json").write_text(json.dumps({"format": "brain", "version": 2}))
    with pytest.raises(InputError, match=r"version 2.*upgrade"):
        Network.load("new.json")


def test_importing_loads_nothing_heavy():
    code = (
        "import brain, sys; brain.Network([2, 2]).mutate(1); brain.Population; print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in modules
    assert not {"numba", "pygame", "matplotlib", "game"} & set(modules)
