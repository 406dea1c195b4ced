"""One suite for every strategy."""

import io
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from brain import InputError, OrderError
from brain import evolution as ev

STRATEGIES = {
    "genetic": ev.GeneticAlgorithm,
    "top-two": partial(ev.GeneticAlgorithm, selection=ev.TopTwo(), crossover=ev.LayerSwap([2, 2])),
    "tournament": partial(
        ev.GeneticAlgorithm, selection=ev.Tournament(), crossover=ev.PerParameter()
    ),
    "proportional": partial(
        ev.GeneticAlgorithm, selection=ev.Proportional(), mutation=ev.Uniform(0.2)
    ),
    "averaging": partial(ev.GeneticAlgorithm, crossover=ev.PerParameter(), averaging=0.3),
    "es": ev.EvolutionStrategy,
    "hall-of-fame": ev.HallOfFame,
}


@pytest.fixture(params=STRATEGIES)
def make(request):
    def make(size=41, rng=0, dtype=float):
        initial = np.random.default_rng(9).normal(size=(size, 6)).astype(dtype)
        return STRATEGIES[request.param](initial, rng=rng)

    return make


def climb(strategy, generations):
    for _ in range(generations):
        strategy.tell(100 - ((strategy.ask() - 2) ** 2).sum(axis=1))
    return strategy


def test_it_finds_the_peak(make):
    strategy = climb(make(), 150)
    assert np.abs(strategy.best - 2).max() < 0.2
    assert strategy.generation == 151


@pytest.mark.parametrize("size", [2, 3, 10])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_population_keeps_its_shape_and_type(make, size, dtype):
    population = climb(make(size, dtype=dtype), 3).ask()
    assert (population.shape, population.dtype, population.flags.writeable) == (
        (size, 6),
        dtype,
        False,
    )


def test_one_seed_gives_one_result(make):
    assert_array_equal(climb(make(), 5).ask(), climb(make(), 5).ask())
    assert not np.array_equal(climb(make(), 5).ask(), climb(make(rng=1), 5).ask())


def test_saved_state_goes_on_exactly(make):
    file = io.BytesIO()
    np.savez(file, **climb(make(), 10).get_state())
    file.seek(0)
    resumed = make(rng=77)
    resumed.set_state(np.load(file, allow_pickle=False))
    assert_array_equal(climb(resumed, 10).ask(), climb(make(), 20).ask())
    with pytest.raises(InputError, match="shape"):
        make(size=5).set_state(resumed.get_state())


def test_equal_fitness_does_no_harm(make):
    strategy = make()
    for _ in range(3):
        strategy.tell(np.zeros(len(strategy.ask())))
    assert np.isfinite(strategy.ask()).all()


def test_bad_calls_change_nothing(make):
    strategy = make()
    with pytest.raises(OrderError):
        strategy.tell(np.zeros(41))
    strategy.ask()
    with pytest.raises(InputError, match="expected 41"):
        strategy.tell([1, 2])
    with pytest.raises(InputError, match="member 3 is nan"):
        strategy.tell(np.where(np.arange(41) == 3, np.nan, 0))
    assert_array_equal(climb(strategy, 2).ask(), climb(make(), 2).ask())
    with pytest.raises(InputError, match="2 or more"):
        make(size=1)


def test_of_equals_the_latest_is_best(make):
    strategy = make()
    for row in (3, 7):
        population = strategy.ask()
        strategy.tell(np.arange(len(population)) == row)
        assert_array_equal(strategy.best, population[row])


def test_the_last_member_is_the_running_average_of_the_parents():
    initial = np.arange(5.0)[:, None]
    strategy = ev.GeneticAlgorithm(initial, selection=ev.TopTwo(), averaging=0.25, rng=0)
    strategy.ask()
    strategy.tell([0, 9, 8, 0, 0])
    second = strategy.ask()
    assert (strategy.average, second[-1]) == (4, 1.5)
    strategy.tell([9, 8, 0, 0, 0])
    assert strategy.ask()[-1] == pytest.approx(0.75 * 1.5 + 0.25 * second[:2].mean())


def test_under_noise_the_average_is_nearer_the_optimum_than_the_fittest():
    rng = np.random.default_rng(0)
    strategy = ev.GeneticAlgorithm(rng.normal(size=(60, 10)), averaging=0.2, rng=0)
    errors = []
    for _ in range(80):
        error = ((strategy.ask() - 2) ** 2).sum(axis=1)
        strategy.tell(fitness := rng.normal(-error, 1))
        errors.append([error[-1], error[fitness.argmax()]])
    average, fittest = np.mean(errors[50:], axis=0)
    assert average < 0.8 * fittest
