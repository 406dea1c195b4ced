import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from brain import InputError
from brain import evolution as ev

FITNESS = np.array([1.0, 4.0, 0.0, 4.0, 3.0])


@pytest.mark.parametrize(
    ("selection", "shares"),
    [
        (ev.TopTwo(), [0, 0.5, 0, 0.5, 0]),
        (ev.Truncation(0.6), [0, 1 / 3, 0, 1 / 3, 1 / 3]),
        (ev.Tournament(2), np.array([3, 9, 1, 7, 5]) / 25),
        (ev.Proportional(), FITNESS / 12),
    ],
)
def test_each_selection_picks_with_the_right_chances(selection, shares):
    parents = selection(FITNESS, 20_000, np.random.default_rng(0))
    assert_allclose(np.bincount(parents.ravel(), minlength=5) / 40_000, shares, atol=0.01)


def test_crossovers():
    a, b, rng = np.ones((2000, 6)), np.zeros((2000, 6)), np.random.default_rng(0)
    assert ev.LayerSwap([1, 1, 1, 1])(a, b, rng)[0].tolist() == [1, 0, 0, 1, 1, 0]
    assert_allclose(ev.PerParameter()(a, b, rng).mean(axis=0), 0.5, atol=0.04)


def test_uniform_mutation_has_its_rate_and_range():
    noise = ev.Uniform(2, 0.4)(np.zeros((100, 500)), np.random.default_rng(0))
    assert (noise != 0).mean() == pytest.approx(0.4, abs=0.01)
    assert_allclose([noise.min(), noise.max()], [-2, 2], atol=0.01)


def test_elites_live_on_and_children_know_their_parents():
    initial = np.arange(5.0)[:, None]
    algorithm = ev.GeneticAlgorithm(initial, elites=2, mutation=lambda children, rng: children + 10)
    algorithm.ask()
    algorithm.tell(FITNESS)
    assert algorithm.parents[:2].tolist() == [1, 3]
    assert_array_equal(algorithm.ask()[:, 0], algorithm.parents + np.array([0, 0, 10, 10, 10]))


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ({"selection": lambda fitness, count, rng: np.zeros(count, int)}, "selection must return"),
        ({"selection": lambda fitness, count, rng: np.full((count, 2), 9)}, "does not have"),
        ({"crossover": lambda a, b, rng: a[:1]}, "crossover must return"),
        ({"mutation": lambda children, rng: children * np.nan}, "mutation returns must be finite"),
    ],
)
def test_a_faulty_part_is_named(part, cause):
    algorithm = ev.GeneticAlgorithm(np.eye(5), **part)
    algorithm.ask()
    with pytest.raises(InputError, match=cause):
        algorithm.tell(FITNESS)
    assert (algorithm.generation, algorithm.ask().tolist()) == (1, np.eye(5).tolist())


def test_the_evolution_strategy_mirrors_its_samples_and_sees_only_ranks():
    strategies = [ev.EvolutionStrategy(np.eye(5), rng=0) for _ in range(2)]
    for strategy, shape in zip(strategies, (np.array, np.exp), strict=True):
        for _ in range(3):
            strategy.tell(shape(strategy.ask().sum(axis=1)))
    offsets = strategies[0].ask() - strategies[0].mean
    assert_allclose(offsets[:2], -offsets[2:4])
    assert_array_equal(strategies[0].ask(), strategies[1].ask())


def test_the_hall_keeps_the_best_ever_and_bars_the_weak():
    strategy = ev.HallOfFame(np.arange(50.0)[:, None].repeat(400, axis=1), rng=0)
    strategy.ask()
    strategy.tell([*[0] * 46, 79, 80, 90, 100])
    assert strategy.ask()[:3, 0].tolist() == [49, 48, 47]
    assert set(strategy.parents) == {47, 48, 49}
    strength = (strategy.ask() - strategy.parents[:, None]).std(axis=1)
    assert strength[5::5].mean() == pytest.approx(2 * strength[6::5].mean(), rel=0.15)
    strategy.tell(np.arange(50) / 10)
    assert (strategy.ask()[0] == 49).all()
    assert set(strategy.parents) == {0, 49}


@pytest.mark.parametrize(("step", "parents"), [(0.001, 20), (1, 9), (50, 4)])
def test_truncation_narrows_when_a_few_stand_out(step, parents):
    fitness, rng = 100 - step * np.arange(100), np.random.default_rng(0)
    assert np.unique(ev.Truncation(0.2, within=0.085)(fitness, 999, rng)).tolist() == [
        *range(parents)
    ]
