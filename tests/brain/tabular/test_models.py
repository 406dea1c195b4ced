import math

import numpy as np
import pytest

from brain import InputError
from brain.tabular import GRIDS, MDP, Grid, read_grid, read_model, solve
from brain.tabular.grids import short


def test_long_and_short_forms_build_the_same_model_in_any_order():
    mdp = MDP()
    cool, warm, wrecked = mdp.add_state("cool"), mdp.add_state("warm"), mdp.add_state()
    mdp.add_action(warm, to=wrecked, reward=-10)
    fast = mdp.add_action(cool, name="fast")
    mdp.add_action(cool, reward=1)
    mdp.add_action(warm, [(warm, 0.5, 1), (cool, 0.5, 1)])
    mdp.add_outcome(fast, warm, probability=0.5, reward=2)
    mdp.add_outcome(fast, cool, probability=0.5, reward=2)
    assert mdp.transitions() == [
        [[(0, 0.5, 2), (1, 0.5, 2)], [(0, 1, 1)]],
        [[(2, 1, -10)], [(0, 0.5, 1), (1, 0.5, 1)]],
        [],
    ]
    solution = solve(mdp, 0.9)
    assert solution.q[cool][fast] == solution.v[cool] == pytest.approx(15.5)
    assert solution.policy.tolist() == [0, 1, -1]
    mdp.add_action(wrecked, reward=100)
    assert solve(mdp, 0.9).v[wrecked] == pytest.approx(1000)


def test_handles_belong_to_one_model_until_it_is_reset():
    mdp, other = MDP(), MDP()
    state, foreign = mdp.add_state(), other.add_state()
    action = mdp.add_action(state)
    with pytest.raises(InputError, match="another model"):
        mdp.add_outcome(action, foreign)
    with pytest.raises(InputError, match="not an action of this model"):
        other.add_outcome(action, foreign)
    mdp.reset()
    assert len(mdp) == 0
    with pytest.raises(InputError, match="another model"):
        mdp.add_action(state)


@pytest.mark.parametrize(
    ("transitions", "message"),
    [
        ([[], [[(0, 1)], [(0, 0.5, 1), (1, 0.4, 1)]]], "state 1, action 1: .* sum to 0.9, not 1"),
        ([[[(0, 1.5, 0), (0, -0.5, 0)]]], "state 0, action 0: probability 1.5"),
        ([[[(0, math.nan, 0)]]], "probability nan"),
        ([[[(0, 1, math.inf)]]], "reward inf"),
        ([[[]]], "sum to 0"),
        ([[[(3, 1, 0)]]], "state 0, action 0: unknown state 3"),
        ([[[(-1, 1, 0)]]], "unknown state -1"),
        ([[[(0.5, 1, 0)]], []], "unknown state 0.5"),
        ({"cool": {"go": [["Cool", 1]]}}, "state cool, action go: .* did you mean 'cool'"),
        ([[[0, 1, 0]]], "an outcome is"),
        ([[[(0, "1", 0)]]], "must both be numbers"),
        ([], "no states"),
        (5, "must list its states"),
    ],
)
def test_a_bad_model_is_told_where_and_why(transitions, message):
    with pytest.raises(InputError, match=message):
        MDP.from_transitions(transitions)


def test_model_files(tmp_path):
    path = tmp_path / "model.json"
    path.write_text('{"transitions": {"a": {"go": [["b", 2]]}, "b": {}}}', "utf-8-sig")
    assert read_model(path).transitions() == [[[(1, 1, 2)]], []]
    path.write_text('{"a": {}, "a": {}}')
    with pytest.raises(InputError, match=r"model\.json: 'a' is given twice"):
        read_model(path)


@pytest.mark.parametrize(
    "text",
    [
        "0,-1.5,0\n0,0,0\n100,0,0",
        "0.0,-1.5,0.0,\n0.0,0.0,0.0,\n100.0,0.0,0.0,\n",
        "0,\t-1.5,\t0\n0,\t0,\t0\n100,\t0,\t0",
        "0,-1.5,0,\n0,0,0,\n100,0,0,\n,,,\n",
        "\ufeff;-1,5;\r\n;;\r\n100;;0\r\n\r\n",
        "sep=;\n;-1.5;\n;;\n1E2;;0",
        "\n  0  -1.5  0\n\n  .   .  .\t\n+100  0  0  \n",
        "\t-1,5\t\n\t\t\n100\t\t.\n",
        '"", "\N{MINUS SIGN}1,5", 0\n, ,\n100, 0, 0\n',
    ],
)
def test_grids_as_people_save_them(tmp_path, text):
    (path := tmp_path / "grid.csv").write_bytes(text.encode())
    assert read_grid(path).rewards.tolist() == [[0, -1.5, 0], [0, 0, 0], [100, 0, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2\n\n3", "ragged: line 3 has 1 cells, but line 1 has 2"),
        ("1;goal", "line 1, cell 2: 'goal' is not a number"),
        ("1;nan", "not a number"),
        ("1;1e999", "too large"),
        ("1;1,000", "a fraction or thousands"),
        ("1,5;1.000", "a fraction or thousands"),
        ("\n \n", "no cells"),
        ("-1,-1,1,\n-1,-1,-1,", "column 4 is all blank"),
        ("0,,1,\n0,0,0,", "column 4 is all blank"),
        (",,1,\n-1,,,", "column 4 is all blank"),
        (",,1\n,-1,\n,,\n,,", "line 3 is all blank"),
        ("-1,1\n-1,-1\n,", "line 3 is all blank"),
        (",,\n,0,1\n,0,0", "line 1 is all blank"),
        (",0,1\n0,0,5\n1,0,0", "header or an index"),
        ('"","1","2"\n"1",0,5\n"2",0,0', "header or an index"),
        ("0,1\n0.0,5.0", "header or an index"),
        ("0,1,2\n0,0,5", "header or an index"),
        ("0,0,5\n1,0,0\n2,0,0", "header or an index"),
        ("0110\n0000", "line 1, cell 1: '0110' looks like several cells"),
        ("1001\n1111", "looks like several cells"),
        ("..#.", "looks like several cells"),
        ("1\t\t\n\t2", "ragged: line 2 has 2 cells"),
        ("\t1,2\n\t3,4", "use only one"),
        ("My maze\n0,0,1", "line 1, cell 1: .* no title"),
        ("slipp = 0.1\n0 1", "line 1: .* did you mean 'slip'"),
        ("slip = 0.7\n0 1", r"grid\.csv: slip"),
        ("0 [#]", "cell 2"),
    ],
)
def test_a_bad_grid_is_told_where_and_why(tmp_path, text, message):
    (path := tmp_path / "grid.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_grid(path)


@pytest.mark.parametrize(
    "text",
    [
        "discount = 1\nslip = 0.1\nstep_cost = 0.04\nbump=true\n\n. . . [1]\n. # . [-1]\n. . . .",
        "Discount=1;;;\nSlip=0,1;;;\nStep cost=0,04;;;\nBump=TRUE;;;\n;;;[1]\n;#;;[-1]\n0;;;",
    ],
)
def test_a_file_can_hold_the_textbook_world(tmp_path, text):
    (path := tmp_path / "grid.csv").write_text(text)
    mdp = read_grid(path).mdp
    assert (mdp.transitions(), mdp.discount) == (GRIDS["4x3"].mdp.transitions(), 1)
    assert read_grid(path, 0, step_cost=2).mdp.transitions()[0][1] == [(1, 1, -2)]


def test_no_key_of_a_model_file_is_dropped(tmp_path):
    path, model = tmp_path / "model.json", '"transitions": [[[[0, 1]]]]'
    path.write_text(f'{{{model}, "Discount": 0.5, "name": "one"}}')
    assert solve(read_model(path)).v[0] == 2
    assert solve(read_model(path), 0).v[0] == 1
    for extra, message in [('"rewards": [1]', "'rewards' would be"), ('"discount": 2', "0 to 1")]:
        path.write_text(f"{{{model}, {extra}}}")
        with pytest.raises(InputError, match=message):
            read_model(path)


@pytest.mark.parametrize("chances", [(0.1, 0.9), (1 / 3,) * 3])
def test_float32_chances_neither_leak_nor_gain(chances):
    stay = [(0, chance, 0) for chance in np.float32(chances)]
    mdp = MDP.from_transitions([[stay, [(1, 5)]], []])
    assert solve(mdp, 1).q[0] == pytest.approx([5, 5], abs=1e-12)


def test_bad_grids():
    with pytest.raises(InputError, match=r"cell \(1, 0\) is a wall"):
        Grid([[0, 1]], walls={(1, 0)})
    with pytest.raises(InputError, match=r"cell \(-1, 0\) is outside"):
        Grid([[0, 1]], exits=[(-1, 0)])
    with pytest.raises(InputError, match="shape of the grid"):
        Grid([[0, 1, 0]], exits=[[True, False]])
    with pytest.raises(InputError, match="slip"):
        Grid([[1]], slip=0.6)
    with pytest.raises(InputError, match=r"cell \(2, 0\) is outside"):
        Grid.from_cells(2, 2, {(2, 0): 1})
    with pytest.raises(InputError, match="rows of equal length"):
        Grid([[1, 2], [3]])


def test_values_are_shown_in_few_characters():
    values = 1234.567, -0.5, 0.001234, 0.00012345, -0.0
    assert list(map(short, values)) == ["1234.57", "-0.500", "0.0012", "1.23e-04", "0.00"]
