import msgspec
import numpy as np
import pytest

import game
from game.training import stages
from game.training.reports import Progress
from game.training.settings import Settings
from game.training.stages import Origin
from game.training.trainer import Trainer

END = stages.SEARCH_LENGTH * Settings.restart


@pytest.fixture(scope="module")
def history():
    """Makes one of so many generations, which all have the given facts."""
    first = Trainer(Settings(seed=1, population=4, drills=0)).step().summary

    def of(generations, **facts):
        rows = range(1, generations + 1)
        return [msgspec.structs.replace(first, generation=row, **facts) for row in rows]

    return of


def progress(history, started_in=1):
    return Progress(history, None, {}, None, None, started_in)


def test_a_hopeless_run_starts_over_and_then_returns_to_its_champion():
    trainer = Trainer(Settings(seed=2, population=4, sigma=0, averaging=0, drills=0, restart=3))
    end = 3 * stages.SEARCH_LENGTH
    reports = [trainer.step() for _ in range(end)]
    champion = trainer.best()
    assert champion.origin["generation"] <= end - 3
    reports += [trainer.step() for _ in range(6)]
    starts = {r.summary.generation: r.origin for r in reports if r.origin is not Origin.PARENTS}
    assert starts == dict.fromkeys(range(4, end, 3), Origin.NOWHERE) | {end + 1: Origin.CHAMPION}
    assert trainer.progress.started_in == end + 1
    assert not np.isin(reports[3].weights[:, 0], reports[2].weights[:, 0]).any()
    assert reports[end].weights == pytest.approx(np.tile(champion.weights, (4, 1)), abs=1e-4)


@pytest.mark.parametrize(
    ("generations", "started_in", "born", "survived", "stage", "origin"),
    [
        (9, 1, 9, 0, stages.OPENING, Origin.PARENTS),
        (10, 1, 9, 0, stages.CLIMBING, Origin.PARENTS),
        (23, 1, 9, 0, stages.CLIMBING, Origin.PARENTS),
        (24, 1, 9, 0, stages.REFINING, Origin.PARENTS),
        (41, 1, 9, 0, stages.REFINING, Origin.PARENTS),
        (42, 1, 42, 2376, stages.OPENING, Origin.NOWHERE),  # not promising
        (42, 1, 42, 2377, stages.REFINING, Origin.PARENTS),
        (83, 1, 42, 2399, stages.REFINING, Origin.PARENTS),
        (84, 1, 42, 2399, stages.OPENING, Origin.NOWHERE),  # not improving
        (84, 1, 42, 2400, stages.REFINING, Origin.PARENTS),  # mastered
        (99, 85, 42, 2399, stages.CLIMBING, Origin.PARENTS),
        (END, 301, 300, 0, stages.REFINING, Origin.CHAMPION),
        (END, 301, 301, 0, stages.REFINING, Origin.PARENTS),
        (END + 200, 1, 1, 0, stages.REFINING, Origin.PARENTS),
    ],
)
def test_an_attempt_goes_on_while_it_is_young_or_promising_and_improving(
    history, generations, started_in, born, survived, stage, origin
):
    record = {"champion_courses": 2400, "champion_survived": survived, "champion_generation": born}
    so_far = progress(history(generations, **record), started_in)
    assert stages.next_stage(Settings(), so_far) is stage
    assert stages.next_origin(Settings(), so_far) is origin


def test_the_drills_grow_to_their_number_and_an_opening_is_tested_briefly():
    trainer = Trainer(Settings(seed=1, population=50, frames=300))
    rows = [trainer.step().summary for _ in range(36)]
    assert [row.drills for row in rows] == [8] * 10 + [15] * 14 + [30] * 12
    assert {row.champion_courses for row in rows[:10]} == {16}
    assert rows[-1].champion_courses > 16


@pytest.mark.parametrize("settings", [Settings(restart=0), Settings(fitness="jumps")])
def test_some_runs_keep_their_settings_throughout(history, settings):
    for so_far in map(progress, (history(5), history(60), history(END))):
        assert stages.next_stage(settings, so_far).adjust(settings) == settings
        assert stages.next_origin(settings, so_far) is Origin.PARENTS


def test_a_default_run_ends_within_its_steps(history):
    late = history(1, agent_steps=2_900_000_000)
    assert [stages.is_done(Settings(), each) for each in (history(1), late)] == [False, True]
    assert not stages.is_done(Settings(population=2000), late)


def test_a_search_does_not_use_up_the_patience(history):
    assert stages.is_done(Settings(restart=0), history(501))
    assert not stages.is_done(Settings(), history(END + 499))
    assert stages.is_done(Settings(), history(END + 500))


def test_a_resumed_run_knows_how_old_its_population_is():
    values = {"seed": 1, "population": 4, "sigma": 0, "frames": 300, "restart": 12}
    whole = game.train(generations=26, progress=False, **values)
    game.train(generations=15, out="a", progress=False, **values)
    assert game.train(resume="a", generations=26, progress=False).history == whole.history
    assert [row["drills"] for row in whole.history[11:14]] == [15, 8, 8]
