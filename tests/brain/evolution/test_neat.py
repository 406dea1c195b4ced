import io
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from brain import Graph, GraphLayout, InputError
from brain.evolution import Gaussian, Neat
from brain.evolution.alignment import Alignment, innovation
from brain.evolution.growth import add_link, add_node

FAST_GROWTH = {"add_link": 0.8, "add_node": 0.5, "disable_link": 0.2}


def any_seed_and_kind(test):
    return settings(max_examples=12)(given(st.integers(0, 2**32), st.booleans())(test))


def wander(neat, generations, seed=0):
    for _ in range(generations):
        rng = np.random.default_rng([seed, neat.generation])
        neat.tell(rng.normal(size=len(neat.ask())))
    return neat


def grown(seed, recurrent, generations=5):
    layout = GraphLayout(3, 2, recurrent, max_hidden=4)
    return wander(Neat(layout, 12, rng=seed, **FAST_GROWTH), generations, seed)


def genes(layout, row):
    """By their ends, with a bias as a link from None."""
    graph = Graph(layout, row)
    biases = {(None, node.id): node.bias for node in graph.nodes}
    return biases | {(link.source, link.target): link.weight for link in graph.links}


@pytest.mark.parametrize("seed", range(3))
def test_it_solves_xor(seed):
    layout, inputs = GraphLayout(2, 1, output_activation="sigmoid"), list(product([0, 1], repeat=2))
    neat = Neat(layout, rng=seed)
    while neat.best_fitness < -0.1 and neat.generation < 100:
        outputs = layout.predict_population(neat.ask(), [inputs])[..., 0]
        neat.tell(-((outputs - [0, 1, 1, 0]) ** 2).sum(axis=1))
    graph = Graph(layout, neat.best)
    assert graph.predict(inputs).round().ravel().tolist() == [0, 1, 1, 0]
    assert len(graph.in_use().nodes) > 1


@pytest.mark.parametrize("recurrent", [True, False])
def test_only_a_graph_with_loops_can_repeat_the_bit_before(recurrent):
    layout = GraphLayout(1, 1, recurrent, output_activation="tanh")
    neat, sequences = Neat(layout, rng=1), np.array(list(product([-1, 1], repeat=4)))
    while neat.best_fitness < -0.1 and neat.generation < 60:
        rows, memory = neat.ask(), layout.new_memory(150, len(sequences))
        said = [layout.predict_population(rows, b[None, :, None], memory) for b in sequences.T]
        errors = np.concatenate(said[1:], axis=2) - sequences[:, :-1]
        neat.tell(-(errors**2).mean(axis=(1, 2)))
    assert neat.best_fitness > -0.1 if recurrent else neat.best_fitness < -0.999


def test_no_two_links_share_an_innovation_number_and_newer_nodes_have_higher_ones():
    sources, targets = np.mgrid[-1:60, 0:60].reshape(2, -1)
    numbers = innovation(sources, targets)
    assert len(set(numbers)) == len(numbers)
    assert (np.diff(np.maximum(sources, targets)[numbers.argsort()]) >= 0).all()


@any_seed_and_kind
def test_a_child_has_the_fitter_parents_genes_with_weights_from_either(seed, recurrent):
    neat, rng = grown(seed, recurrent), np.random.default_rng(seed)
    layout, rows = neat.layout, neat.ask()
    fitter, mates = rng.integers(len(rows), size=8), rng.integers(-1, len(rows), size=8)
    children = layout.pack(Alignment(layout, layout.unpack(rows)).cross(fitter, mates, rng))
    assert_array_equal(layout.unpack(children).enabled, layout.unpack(rows[fitter]).enabled)
    for row, first, second in zip(children, fitter, mates, strict=True):
        child, parent = genes(layout, row), genes(layout, rows[first])
        mate = genes(layout, rows[second]) if second >= 0 else {}
        assert child.keys() == parent.keys()
        assert all(weight in (parent[ends], mate.get(ends)) for ends, weight in child.items())


def test_half_of_the_matching_genes_come_from_the_mate():
    layout = GraphLayout(20, 10)
    parents, both = layout.unpack(layout.minimal(2, 0)), np.array([[0], [1]])
    child = Alignment(layout, parents).cross(*both, np.random.default_rng(0))
    assert 80 < (child.weights[0] != parents.weights[0]).sum() < 130


@any_seed_and_kind
def test_distance_counts_unmatched_genes_and_differences_of_weight(seed, recurrent):
    neat = grown(seed, recurrent)
    layout, rows = neat.layout, neat.ask()
    distances, first = Alignment(layout, layout.unpack(rows)).distances(3), genes(layout, rows[3])
    for row, distance in zip(rows, distances, strict=True):
        other = genes(layout, row)
        apart = np.mean([abs(first[ends] - other[ends]) for ends in first.keys() & other.keys()])
        assert distance == pytest.approx(len(first.keys() ^ other.keys()) + 0.4 * apart, abs=1e-5)


@any_seed_and_kind
def test_every_member_is_a_well_formed_graph(seed, recurrent):
    """`from_parts` refuses a link against the order of nodes, an unknown end and a repeated id."""
    neat = grown(seed, recurrent, 9)
    for row in neat.ask():
        graph = Graph(neat.layout, row)
        assert_array_equal(Graph.from_parts(neat.layout, graph.nodes, graph.links).row, row)


@any_seed_and_kind
def test_splitting_a_link_keeps_the_function_but_for_the_new_bias(seed, recurrent):
    layout, rng = GraphLayout(2, 2, recurrent, "linear"), np.random.default_rng(seed)
    genomes, only = layout.unpack(layout.minimal(1, rng)), np.array([0])
    genome = genomes.select(0)
    inputs = rng.normal(size=(4, 2)) * 0.01

    def outputs():
        genome.weights[:, layout.inputs] = 0  # so that nothing reaches the limit on memory
        graph, memory = Graph(layout, layout.pack(genome)), layout.new_memory()
        return [graph.predict(x, memory) for x in inputs]

    for count in range(1, 6):
        add_link(layout, genomes, only, rng)
        np.clip(genome.weights, -0.5, 0.5, out=genome.weights)
        before = outputs()
        add_node(layout, genomes, only, rng, 3 + count)
        assert np.count_nonzero(genome.hidden) == count
        assert_allclose(outputs(), before, atol=1e-12)


def test_the_same_split_gets_the_same_node_only_within_a_generation():
    layout = GraphLayout(1, 1)
    neat = Neat(layout, 20, add_node=1, add_link=0, disable_link=0, elites=0, rng=0)
    assert set(layout.unpack(wander(neat, 1).ask()).hidden.ravel()) == {0, 2}
    assert set(layout.unpack(wander(neat, 1).ask()).hidden.ravel()) == {0, 2, 3, 4}


@pytest.mark.parametrize("recurrent", [False, True])
def test_it_resumes_exactly(recurrent):
    whole, file = grown(1, recurrent, 20), io.BytesIO()
    np.savez(file, allow_pickle=False, **whole.get_state())
    file.seek(0)
    resumed = grown(2, recurrent, 0)
    resumed.set_state(np.load(file))
    np.testing.assert_equal(wander(resumed, 20).get_state(), wander(whole, 20).get_state())


def test_the_fittest_lives_on_and_is_the_first_parent():
    neat, rng = Neat(GraphLayout(3, 2), 40, rng=0), np.random.default_rng(0)
    for _ in range(30):
        before, fitness = neat.ask(), rng.normal(size=40)
        neat.tell(fitness)
        assert (neat.ask() == before[fitness.argmax()]).all(axis=1).any()
        crossed = neat.mates >= 0
        assert (fitness[neat.parents[crossed]] > fitness[neat.mates[crossed]]).all()
    assert crossed.any()


def test_species_keep_their_ids_and_stay_near_the_target():
    neat, dead, counts = Neat(GraphLayout(3, 2), 100, target_species=6, rng=0), set(), []
    for _ in range(60):
        before = set(neat.species)
        after = set(wander(neat, 1).species)
        assert before & after
        assert not after & dead
        dead |= before - after
        counts.append(len(after))
    assert dead
    assert 4 <= np.median(counts[20:]) <= 8


def test_a_flood_of_species_soon_ebbs():
    neat = Neat(GraphLayout(8, 2, recurrent=True), 600, rng=0)
    assert len(set(wander(neat, 3).species)) > 40
    assert len(set(wander(neat, 12).species)) < 24


@pytest.mark.parametrize("threshold", [0.0, -1.0, np.nan])
def test_it_recovers_from_a_stored_threshold_that_no_distance_is_under(threshold):
    neat = Neat(GraphLayout(3, 2), 12, rng=0)
    neat.set_state(neat.get_state() | {"threshold": np.array(threshold)})
    assert len(set(wander(neat, 1).species)) == 12
    assert neat.threshold > 0


def families(**options):
    """Four species of 25 whose members never change. Returns each member's family, too."""
    layout, still = GraphLayout(1, 1), dict.fromkeys([*FAST_GROWTH, "crossover"], 0)
    genomes = layout.unpack(layout.minimal(100, 0))
    genomes.weights[:, -1, :2] = np.arange(1, 5).repeat(25)[:, None] * 20
    options |= {"mutation": Gaussian(0), "target_species": 4, "survivors": 1}
    neat = Neat(layout, layout.pack(genomes), rng=0, **still, **options)
    return neat, lambda: (layout.unpack(neat.ask()).weights[:, -1, 0] / 20).astype(int) - 1


def test_a_species_share_follows_its_mean_fitness_and_not_its_size():
    neat, family = families()
    neat.tell(np.zeros(len(family())))
    neat.tell(np.zeros(len(family())))
    assert_allclose(np.bincount(family()), 25, atol=1)
    neat.tell(family() - 1000.0)
    assert (np.diff(np.bincount(family())) > 0).all()
    neat.tell(np.zeros(len(family())))
    assert_allclose(np.bincount(family()), 25, atol=1)


def test_stagnant_species_die_out_but_for_the_best_two():
    neat, family = families(stagnation=5)
    for generation in range(9):
        assert len(set(family())) == 4 or generation > 5
        fitness, (present, firsts) = np.zeros(100), np.unique(family(), return_index=True)
        fitness[firsts] = np.array([1 + generation / 10, 2, 3, 4])[present]
        neat.tell(fitness)
    assert set(family()) == {0, 2, 3}


@pytest.mark.parametrize(
    "options",
    [{"initial": 2}, {"elites": 1}, {"survivors": 0}, {"disable_link": 1}, {"stagnation": 1}],
)
@pytest.mark.parametrize("max_hidden", [0, 1])
def test_extreme_settings_still_give_graphs(options, max_hidden):
    layout = GraphLayout(1, 1, max_hidden=max_hidden)
    neat = wander(Neat(layout, **{"initial": 12, "rng": 0} | options), 8)
    assert len(layout.check_graphs(neat.ask())) == options.get("initial", 12)


def test_graphs_with_no_genes_grow_some():
    layout = GraphLayout(2, 1)
    assert wander(Neat(layout, np.zeros((10, layout.width)), rng=0), 4).ask().any()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"initial": 1}, "population"),
        ({"initial": np.zeros((5, 7))}, "rows of"),
        ({"add_node": 2}, "add_node"),
        ({"mutation": lambda children, rng: children[:1]}, "the mutation must return"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(InputError, match=cause):
        wander(Neat(GraphLayout(2, 1), **arguments), 1)


@any_seed_and_kind
def test_an_average_has_one_graph_s_genes_and_the_mean_of_those_who_share_each(seed, recurrent):
    neat = grown(seed, recurrent)
    layout, rows, shares = neat.layout, neat.ask(), np.random.default_rng(seed).random(12) + 0.1
    genomes = layout.unpack(rows)
    matrix = Alignment(layout, genomes).average(3, shares)
    everyone = [genes(layout, row) for row in rows]
    found = genes(layout, layout.pack(genomes.select(3)._replace(weights=matrix)))
    assert found.keys() == everyone[3].keys()
    for gene, weight in found.items():
        owners = [member for member, own in enumerate(everyone) if gene in own]
        mean = np.average([everyone[member][gene] for member in owners], weights=shares[owners])
        assert weight == pytest.approx(mean, abs=1e-5)
