from pathlib import Path

import pytest
from PIL import Image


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


def test_a_narrow_terminal_cuts_no_number(dino, monkeypatch):
    monkeypatch.setenv("COLUMNS", "24")
    out = dino("grid", "10x5").out
    assert (out.count("2000.00"), out.count("│ ") > 0, "…" in out) == (3, True, False)
    assert max(len(line) for line in out.splitlines() if "│" in line) <= 24
    assert "* 149.71" in dino("mdp", "--discount", "0,0.9").out


def test_grid_from_a_spreadsheet_is_printed_in_colour_and_drawn(dino, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    Path("$a_$.csv").write_text(";;\n100;-10;\n", "utf-8-sig")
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
