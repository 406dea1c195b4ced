import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain import InputError
from brain.formulas import Formula

VALUES = {"a": np.array([3.0, 0.0, -2.0]), "b": np.array([2.0, 0.0, 0.0])}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a - 20*b", [-37, 0, -2]),
        ("\tA /\r\n b ", [1.5, 0, 0]),
        ("a \N{EN DASH}\N{NO-BREAK SPACE}20 \N{MULTIPLICATION SIGN} b", [-37, 0, -2]),
        ("-a**2 + +1", [-8, 1, -3]),
        ("(a > 0) + (b >= 0) - (a == b) + 10*(a != 0)", [12, 0, 11]),
        ("-1 < a <= b", [0, 1, 0]),
        ("max(a, b, 1) + min(a, 0) * abs(a)", [3, 1, -3]),
        ("a * 1e99 * 1e99 - a * 1e99 * 1e99", [0, 0, 0]),
    ],
)
def test_values(text, expected):
    assert Formula(text, VALUES)(VALUES).tolist() == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a + bb", "character 5 .* did you mean 'b'"),
        ("a + 20b", "character 6 .* cannot be read"),
        ("(a + b", "character 1 .* cannot be read"),
        ("a ^ 2", r"character 5 .* x\*\*2"),
        ("a ** 9", r"x\*\*8"),
        ("a \N{SQUARE ROOT} b", "character 3 .* is not allowed"),
        (" ", "empty"),
        ("a # b", "character 3"),
        ("1 + a.real", "character 5 .* 'a.real' is not allowed"),
        ("open('f', 'w')", "the functions are"),
        ("min(a)", "the functions are"),
        ("a + 1e999", "'1e999' is not allowed"),
        ("2 + 2", "reads none"),
        ("-" * 400 + "a", "100 operations deep"),
        ("(" * 240 + "a" + ")" * 240, "cannot be read"),
        ("a+" * 10**6, "2,000,000 characters, and the limit is 500"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_formula_gets_one_line_with_the_place(text, message):
    with pytest.raises(InputError, match=message):
        Formula(text, VALUES)


TOKENS = [*"ab01+-*/(),<.=[]' \0", "**", "min(", "abs(", "1e99", "1e-300", "if", "lambda:"]


@given(st.lists(st.sampled_from(TOKENS), max_size=12).map("".join))
def test_any_text_is_refused_in_one_line_or_has_finite_values(text):
    try:
        outcome = np.isfinite(Formula("a" + text, VALUES)(VALUES)).all()
    except InputError as error:
        outcome = len(str(error).splitlines()) == 1
    assert outcome


def _combined(parts):
    pairs = st.tuples(parts, parts)
    forms = ["({} + {})", "({} - {})", "{} * {}", "({} < {})", "min({}, {})", "-abs({})**2 * {}"]
    return st.builds(lambda form, pair: form.format(*pair), st.sampled_from(forms), pairs)


@given(st.recursive(st.sampled_from(["a", "b", "2", "0.5"]), _combined, max_leaves=8))
def test_a_formula_means_what_python_makes_of_it(text):
    text = f"a + {text}"
    expected = [eval(text, {"a": a, "b": b}) for a, b in np.transpose([*VALUES.values()]).tolist()]
    assert Formula(text, VALUES)(VALUES).tolist() == expected
