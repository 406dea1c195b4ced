import math

import pytest
from numpy.testing import assert_allclose

from brain import Genome, InputError, OrderError, Population


def finish(population):
    for player in population.alive:
        player.score = player.predict([1, 2, 3])[0]
        population.remove(player)
    assert population.evolve()
    return population


def weights(population):
    return [player.brain.get_weights().tolist() for player in population.alive]


def test_reference_generations(reference):
    for case in reference["generation"]:
        population = Population(len(case["players"]), mutation_rate=0).initialize(*case["layers"])
        players = population.alive
        for player, flat, score in zip(players, case["players"], case["scores"], strict=True):
            player.brain.set_weights(flat)
            player.score = score
        for index in case["removal_order"]:
            assert not population.evolve()
            population.remove(players[index])
            population.remove(players[index])
        assert population.evolve()
        assert population.generation == 2
        assert population.champion.get_weights().tolist() == case["players"][case["parents"][0]]
        assert weights(population) == [case["child"]] * len(players)
        assert_allclose(population.alive[0].predict(case["input"]), case["child_output"], atol=1e-5)
        assert {(child.score, child.fitness) for child in population.alive} == {(0, 0)}


def test_children_keep_their_class_and_activations_and_biases_mutate():
    class Bird(Genome):
        def evaluate_fitness(self):
            self.fitness = self.score

    population = Population(6, Bird, mutation_rate=1, elites=1, rng=0)
    elite, child, *_ = finish(population.initialize(3, 4, 2, activation="tanh")).alive
    assert (type(child), child.brain.activation) == (Bird, "tanh")
    assert all(biases.all() for _, biases in child.brain.layers())
    assert elite.brain.get_weights().tolist() == population.champion.get_weights().tolist()


def test_a_saved_population_goes_on_exactly():
    population = finish(Population(8, mutation_rate=0.3, rng=1).initialize(3, 2, 2))
    population.remove(population.alive[0])
    population.save("flock.json")
    loaded = Population.load("flock.json")
    assert (loaded.generation, loaded.champion_fitness) == (2, population.champion_fitness)
    straight = finish(Population(8, mutation_rate=0.3, rng=1).initialize(3, 2, 2))
    assert weights(finish(loaded)) == weights(finish(straight))


def test_misuse_is_refused():
    with pytest.raises(InputError, match="size"):
        Population(1)
    population = Population(2)
    with pytest.raises(OrderError, match="initialize before evolve"):
        population.evolve()
    population.initialize(3, 2, 2)
    with pytest.raises(OrderError, match="already"):
        population.initialize(3, 2, 2)
    with pytest.raises(InputError, match="mutation_rate"):
        population.mutation_rate = 1.1
    for player in population.alive:
        player.score = math.nan
        population.remove(player)
    with pytest.raises(InputError, match="nan"):
        population.evolve()
    assert (population.generation, population.champion) == (1, None)


def test_a_negative_score_is_worse_than_a_positive_one():
    population = Population(4, rng=0).initialize(2, 2)
    brains = weights(population)
    for player, score in zip(population.alive, (-10, -1, 2, 3), strict=True):
        player.score = score
        population.remove(player)
    population.evolve()
    assert (population.champion.get_weights().tolist(), population.champion_fitness) == (
        brains[3],
        9,
    )
