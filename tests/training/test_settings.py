import re
from pathlib import Path

import pytest

from brain import InputError
from game.training.settings import KEYS, Settings
from game.training.settings_file import read_config
from game.training.shorthands import SHORTHANDS


def read_values(path):
    return read_config(path)[0]


def test_a_file_as_people_type_it():
    Path("s.toml").write_text(
        '\n# mine\nPopulation = 30\n\nStrategy = "ES"\nsigma = 1\n', "utf-8-sig", newline="\r\n"
    )
    settings = Settings.from_values(read_values(Path("s.toml")))
    assert (settings.population, settings.strategy, settings.sigma) == (30, "es", 1.0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("populaton = 3", "did you mean 'population'"),
        ("population = 'many'", "population"),
        ("rate = nan", "rate must be"),
        ("population = ", "not valid TOML"),
        ("seed = 1\nstrategy = “es”", "line 2.*left double quotation mark"),
        ("seed\N{NO-BREAK SPACE}= 1", "no-break space"),
        ("```toml\nseed = 1\n```", "remove the lines"),
        ("hz = 'fast'", "hz must be any, mixed"),
        ("hz = []", "hz must be"),
        ("hz = [60, 1000]", "hz must be"),
        ("hz = 360\ndelay = 400", "at most 157 Hz"),
        pytest.param("a." * 60_000 + "a = 1", "32 parts", id="dots"),
        pytest.param("[" + '"a" . ' * 60_000 + "a]", "32 parts", id="quoted dots"),
        ("seed = 1\nSeed = 2", "twice"),
        ("version = 3", "upgrade"),
        ("changes = [{generation = 3, seed = 1}]", "seed cannot change"),
        ("changes = [{generation = 3, rate = 7}]", "rate must be"),
    ],
)
def test_a_bad_file_names_itself_and_the_cause(text, cause):
    Path("s.toml").write_text(text, "utf-8")
    with pytest.raises(InputError, match=f"s.toml.*{cause}"):
        read_values(Path("s.toml"))


def test_a_formula_from_a_slide_is_the_typed_one():
    typed = {"seed": 1, "fitness": "frames - 2*jumps", "derive": "gap = speed - distance"}
    signs = str.maketrans("-* ", "\N{EN DASH}\N{MULTIPLICATION SIGN}\N{NO-BREAK SPACE}")
    pasted = typed | {name: typed[name].translate(signs) for name in ("fitness", "derive")}
    assert Settings.from_values(pasted) == Settings.from_values(typed)


def test_changes_hold_from_their_generation_on():
    settings = (
        Settings().changed(3, {"sigma": 0.5}).changed(3, {"rate": 1}).changed(7, {"sigma": 0.1})
    )
    in_force = [(settings.at(n).sigma, settings.at(n).rate) for n in (2, 3, 6, 7)]
    assert in_force == [(0.12, 0.3), (0.5, 1), (0.5, 1), (0.1, 1)]
    assert settings.changed(8, {"sigma": 0.1, "hidden": [8, 8]}) is settings


def test_flags_win_over_the_file_and_the_preset(dino):
    Path("s.toml").write_text('preset = "classic"\npopulation = 12\nrate = 0.5\ngenerations = 1')
    dino("train", "--config", "s.toml", "--rate", 0.25, "--out", "a")
    values = read_values(Path("a/settings.toml"))
    assert [values[name] for name in ("strategy", "population", "rate")] == [
        "hall-of-fame",
        12,
        0.25,
    ]


def test_the_printed_config_is_the_defaults_with_or_without_its_comment_marks(dino):
    text = dino("config").out
    Path("as-printed.toml").write_text(text)
    assert read_values(Path("as-printed.toml")) == {}
    lines = [line[2:] for line in text.splitlines() if re.match(r"# \w+ = ", line)]
    assert {line.split()[0] for line in lines} > {*KEYS} - {"changes"}
    Path("bare.toml").write_text(
        "\n".join(
            line
            for line in lines
            if line.split()[0] not in (*SHORTHANDS, "generations", "fitness", "derive")
        )
    )
    assert Settings.from_values(read_values(Path("bare.toml"))) == Settings(seed=1)


def test_a_challenge_flag_wins_over_a_file_s_rules_and_a_rule_over_a_challenge(dino):
    Path("a.toml").write_text("Top-Speed = 20\ndelay = 50\ngenerations = 1\nhidden = '8, 8'")
    dino("train", "--config", "a.toml", "--challenge", "human", "--jitter", 0, "--out", "a")
    stored = Settings.from_values(read_values(Path("a/settings.toml")))
    assert stored.rules.changes() == {"delay": 200}


def test_a_file_also_holds_the_flags_that_change_no_result(dino):
    Path("sub").mkdir()
    Path("sub/a.toml").write_text("out = 'a'\nthreads = 1\nspeed = 'max'\nexit-when-done = true")
    assert dino("watch", "--config", "sub/a.toml", "--generations", 1).status == 0
    assert dino("train", "--config", "sub/a.toml", "--generations", 1, "--out", "b").status == 0
    assert sorted(Path().rglob("best.json")) == [Path("b/best.json"), Path("sub/a/best.json")]


def test_paths_may_start_from_home(dino, monkeypatch, champion):
    home = Path("home").resolve()
    home.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    champion.save(home / "start.json")
    Path("a.toml").write_text("out = '~/x'\nfrom = '~/start.json'\ngenerations = 1\nhz = 60")
    assert dino("train", "--config", "a.toml", "--population", 2).status == 0
    assert (home / "x/start.json").exists()
    assert not Path("~").exists()


def test_a_flag_wins_over_stored_changes(dino):
    Path("a.toml").write_text("population = 4\nchanges = [{generation = 3, sigma = 1, rate = 1}]")
    dino("train", "--config", "a.toml", "--generations", 1, "--sigma", 0.5, "--out", "a")
    assert read_values(Path("a/settings.toml"))["changes"] == [{"generation": 3, "rate": 1}]
    dino("train", "--resume", "a", "--rate", 0.3)
    assert read_values(Path("a/settings.toml"))["changes"] == []


@pytest.mark.parametrize("written", ["[144, 30, 60]", "'30, 60,144'", "'60 30 144 60'"])
def test_rates_are_a_set_however_they_are_written(written):
    Path("s.toml").write_text(f"hz = {written}")
    assert Settings.from_values(read_values(Path("s.toml"))).hz == "30,60,144"
