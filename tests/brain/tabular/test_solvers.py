import itertools
import json
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain import InputError
from brain.tabular import (
    GRIDS,
    MDP,
    MODELS,
    Grid,
    q_learning,
    q_value_iteration,
    solve,
    value_iteration,
)

REFERENCE = json.loads((Path(__file__).parents[2] / "data" / "mdp.json").read_text("utf-8"))
RUNS = [
    pytest.param(model["transitions"], run, id=f"{model['name']}-{run['discount']}")
    for model in REFERENCE["mdps"]
    for run in model["runs"]
]


def flat(rows):
    return [value for row in rows for value in row]


def near(expected, tolerance):
    return pytest.approx(expected, rel=tolerance, abs=tolerance)


def check_exact(solution, exact):
    assert solution.converged
    assert solution.v.tolist() == near(exact["v"], 1e-8)
    assert [len(row) for row in solution.q] == [len(row) for row in exact["q"]]
    assert flat(solution.q) == near(flat(exact["q"]), 1e-8)
    assert [solution.best_actions(s) for s in range(len(exact["v"]))] == exact["optimal_actions"]


@pytest.mark.parametrize(("transitions", "run"), RUNS)
def test_reference_models(transitions, run):
    mdp, discount = MDP.from_transitions(transitions), run["discount"]
    check_exact(solve(mdp, discount=discount), run["exact"])
    iterated = q_value_iteration(mdp, discount)
    assert (iterated.sweeps, iterated.converged) == (run["iterated"]["sweeps"], True)
    assert flat(iterated.q) == near(flat(run["iterated"]["q"]), 1e-12)
    if "published" in run:
        assert [row.tolist() for row in iterated.q] == run["published"]
    if "published_2dp" in run:
        assert flat(iterated.q) == pytest.approx(flat(run["published_2dp"]), abs=0.015)
    if fixed := run.get("fixed_sweeps"):
        found = q_value_iteration(mdp, discount, sweeps=fixed["sweeps"], threshold=1e9)
        assert flat(found.q) == near(flat(fixed["q"]), 1e-12)
    bound = 0.001 * discount / (1 - discount) + 1e-9
    assert value_iteration(mdp, discount).v.tolist() == pytest.approx(run["exact"]["v"], abs=bound)


@pytest.mark.parametrize("case", REFERENCE["grids"], ids=lambda case: case["name"])
def test_reference_grids(case):
    cells = {(x, y): reward for x, y, reward in case["rewards"]}
    options = {name: case[name] for name in ("slip", "terminal_goal")}
    grid = Grid.from_cells(case["width"], case["height"], cells, **options)
    built, expected = flat(grid.mdp.transitions()), flat(case["transitions"])
    assert list(map(len, built)) == list(map(len, expected))
    assert flat(flat(built)) == near(flat(flat(expected)), 1e-12)
    solution = solve(grid.mdp, case["discount"])
    check_exact(solution, case["exact"])
    assert grid.arrows(solution) == case["policy"]


def test_the_examples_are_the_reference_ones():
    for example, case in zip(MODELS.values(), REFERENCE["mdps"], strict=False):
        built = MDP.from_transitions(example).transitions()
        assert json.loads(json.dumps(built)) == case["transitions"]
    for grid, case in zip(GRIDS.values(), REFERENCE["grids"][:3], strict=False):
        check_exact(solve(grid.mdp), case["exact"])


def best_of_all_policies(transitions, discount):
    count, best = len(transitions), -np.inf
    for policy in itertools.product(*(actions or [[]] for actions in transitions)):
        steps, rewards = np.zeros((count, count)), np.zeros(count)
        for state, outcomes in enumerate(policy):
            for target, chance, reward in outcomes:
                steps[state, target] += chance
                rewards[state] += chance * reward
        best = np.maximum(best, np.linalg.solve(np.eye(count) - discount * steps, rewards))
    return best


@given(st.integers(0, 10**6), st.integers(1, 5), st.sampled_from([0, 0.3, 0.95, 0.99999]))
def test_solve_finds_the_best_of_all_policies(random_model, seed, states, discount):
    transitions = random_model(seed, states)
    solution = solve(MDP.from_transitions(transitions), discount)
    assert solution.converged
    assert solution.v == near(best_of_all_policies(transitions, discount), 1e-8)


@given(st.integers(0, 10**6), st.integers(1, 6))
def test_a_discount_of_one_is_refused_or_is_the_limit_of_smaller_ones(random_model, seed, states):
    transitions = random_model(seed, states, rewards=(-3, -1, 0, 0, 1))
    mdp = MDP.from_transitions(transitions)
    limit = best_of_all_policies(transitions, 1 - 1e-9)
    try:
        assert solve(mdp, 1).v == near(limit, 1e-4)
    except InputError as error:
        assert "never ends" in str(error)  # noqa: PT017
        assert abs(limit).max() > 1e4


@pytest.mark.parametrize("discount", [pytest.param(0.9, marks=pytest.mark.slow), 0.9999])
@pytest.mark.parametrize("kind", ["tangle", "grid", "chain"])
def test_large_models_satisfy_the_bellman_equation(random_model, kind, discount):
    if kind == "grid":
        rewards = np.random.default_rng(0).choice([0, -10, 100], (60, 60), p=[0.9, 0.099, 0.001])
        transitions = Grid(rewards, slip=0.1).mdp.transitions()
    elif kind == "chain":
        transitions = [[[(s, 1, 0)], [(s + 1, 1, (s == 4999 and 1.0) or 0)]] for s in range(5000)]
        transitions.append([])
    else:
        transitions = random_model(0, 5000)
    solution = solve(MDP.from_transitions(transitions), discount)
    v = solution.v
    again = [
        max((sum(p * (r + discount * v[to]) for to, p, r in action) for action in state), default=0)
        for state in transitions
    ]
    assert solution.converged
    assert abs(v - again).max() <= 1e-9 * (1 - discount) * abs(v).max()


@pytest.mark.parametrize("solver", [solve, value_iteration, q_value_iteration])
def test_a_discount_of_one_needs_an_end(solver):
    with pytest.raises(InputError, match="from state b it never ends"):
        solver(MDP.from_transitions({"a": [], "b": [[("b", -1)]]}), 1)
    assert solver(MDP.from_transitions([[[(1, -2)], [(0, -1)]], []]), 1).v.tolist() == [-2, 0]


@pytest.mark.parametrize("solver", [solve, value_iteration, q_learning])
def test_an_endless_gain_is_named(solver):
    with pytest.raises(InputError, match=r"state 0 .* gains without limit"):
        solver(MDP.from_transitions([[[(1, 5)], [(0, 1)]], []]), 1)


def test_the_sweep_limit_is_reported():
    solution = q_value_iteration(MDP.from_transitions(MODELS["one-state"]), 0.9, max_sweeps=5)
    assert (solution.sweeps, solution.converged) == (5, False)


@pytest.mark.parametrize(
    ("name", "state", "value"), [("FrozenLake-v1", 0, 14 / 17), ("CliffWalking-v1", 36, -13)]
)
def test_gymnasium_tables(name, state, value):
    assert solve(MDP.from_gymnasium(gymnasium.make(name)), 1).v[state] == pytest.approx(value)
