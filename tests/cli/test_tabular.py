from pathlib import Path

import pytest
from PIL import Image

from brain import InputError
from brain.tabular import read_model, solve


def test_mdp_compares_discounts(dino):
    result = dino("mdp", "three-states", "--discount", "0,0.5,0.9", "--json")
    assert [run["best_actions"] for run in result.json()["runs"]] == [[[0]] * 3] * 2 + [
        [[1], [1], [0]]
    ]
    assert "* 149.71" in result.err
    assert result.err.count("changes") == 2


@pytest.mark.parametrize("method", ["exact", "value-iteration", "q-iteration", "q-learning"])
def test_a_model_s_names_stay_text(dino, method):
    Path("m.json").write_text('{"[red]a\\u001b": {"[/x]": [["b", 4]], "tie": [["b", 4]]}, "b": {}}')
    out = dino("mdp", "m.json", "--method", method).out
    for words in (r"[red]a\x1b", "[/x], tie", "* 4.00", "terminal"):
        assert words in out


@pytest.mark.parametrize(
    "actions",
    ['{"\\u009b\\n": [[S, 0.5, 1]]}', '{"\\u009b": [["x", 1]]}', '{"go": [[S, -1]]}', "5"],
)
def test_names_in_errors_stay_text(actions, tmp_path):
    (path := tmp_path / "m.json").write_text(f"{{S: {actions}}}".replace("S", '"\\u001b[2J"'))
    with pytest.raises(InputError, match=r"state \\x1b\[2J") as error:
        solve(read_model(path), 1)
    assert str(error.value).isprintable()


def test_a_model_s_own_discount_yields_to_the_flag(dino):
    Path("m.json").write_text('{"discount": 0.5, "transitions": [[[[0, 1]]]]}')
    assert dino("mdp", "m.json", "--json").json()["runs"][0]["v"] == [2]
    assert dino("mdp", "m.json", "--json", "--discount", "0").json()["runs"][0]["v"] == [1]


def test_the_textbook_world_is_built_in_and_can_be_made_with_flags(dino):
    result = dino("grid", "4x3", "--json")
    assert "0.812 │ 0.868 │ 0.918" in result.err
    assert result.json()["v"][1][1] is None
    Path("g.txt").write_text(". . . 1\n. # . -1\n. . . .")
    flags = "--discount 1 --slip 0.1 --bump --step-cost 0.04 --terminal-goal --terminal-pits"
    assert dino("grid", "g.txt", *flags.split(), "--json").json() == result.json()
    assert dino("grid", "4x3", "--step-cost", "0", "--json").json()["v"][0][0] == pytest.approx(1)


def test_a_plot_replaces_a_file_only_by_force(dino):
    Path("g.svg").write_text("mine")
    result = dino("grid", "4x3", "--plot", "g.svg")
    assert (result.status, result.out, Path("g.svg").read_text()) == (2, "", "mine")
    assert "--force" in result.err
    assert dino("grid", "4x3", "--plot", "g.svg", "--force").status == 0
    assert "exit" in Path("g.svg").read_text("utf-8")


def test_a_narrow_terminal_cuts_no_number(dino, monkeypatch):
    monkeypatch.setenv("COLUMNS", "24")
    out = dino("grid", "10x5").out
    assert (out.count("2000.00"), out.count("│ ") > 0, "…" in out) == (3, True, False)
    assert max(len(line) for line in out.splitlines() if "│" in line) <= 24
    assert "* 149.71" in dino("mdp", "--discount", "0,0.9").out


def test_grid_from_a_spreadsheet_is_printed_in_colour_and_drawn(dino, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    Path("$a_$.csv").write_text(";;0\n100;-10;\n", "utf-8-sig")
    result = dino("grid", "$a_$.csv", "--terminal-goal", "--plot", "g.png", "--json")
    assert result.json()["policy"] == ["↓←←", "↻←↑"]
    assert "\x1b[32m" in result.err
    assert "\x1b[31m" in result.err
    with Image.open("g.png") as picture:
        assert len(picture.getcolors(10**6)) > 100


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("mdp two", "neither a file nor an example: one-state"),
        ("mdp --discount 0.5,x", "--discount"),
        ("mdp --discount 1.1", "from 0 to 1"),
        ("mdp two-states --discount 1", "from state 0 it never ends"),
        ("grid 5x3 --discount 1", "from cell (0, 0)"),
        ("grid --slip 0.6", "slip"),
        ("grid --plot g.doc", ".png or .svg"),
        ("qlearn --epsilon 2", "--epsilon"),
        ("qlearn --out nowhere/q.json", "no folder nowhere"),
    ],
)
def test_bad_input(dino, words, cause):
    result = dino(*words.split())
    assert (result.status, result.out, len(result.err.splitlines())) == (2, "", 1)
    assert cause in result.err
