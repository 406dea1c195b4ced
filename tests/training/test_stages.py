import msgspec
import numpy as np
import pytest

from game.training import stages
from game.training.settings import Settings
from game.training.stages import Origin
from game.training.trainer import Trainer


@pytest.fixture(scope="module")
def history():
    """Makes one of so many generations, which all have the given facts."""
    first = Trainer(Settings(seed=1, population=4, drills=0)).step().summary

    def of(generations, **facts):
        rows = range(1, generations + 1)
        return [msgspec.structs.replace(first, generation=row, **facts) for row in rows]

    return of


def test_a_hopeless_run_starts_over_and_then_returns_to_its_champion():
    trainer = Trainer(Settings(seed=2, population=4, sigma=0, averaging=0, drills=0, restart=3))
    reports = [trainer.step() for _ in range(36)]
    champion = trainer.best()
    assert champion.origin["generation"] <= 33
    reports += [trainer.step() for _ in range(6)]
    starts = {r.summary.generation: r.origin for r in reports if r.origin is not Origin.PARENTS}
    assert starts == dict.fromkeys(range(4, 37, 3), Origin.NOWHERE) | {37: Origin.CHAMPION}
    assert not np.isin(reports[3].weights[:, 0], reports[2].weights[:, 0]).any()
    assert reports[36].weights == pytest.approx(np.tile(champion.weights, (4, 1)), abs=1e-4)


@pytest.mark.parametrize(
    ("generations", "survived", "stage"),
    [
        (79, 95, stages.FIRST),
        (79, 96, stages.TUNING),
        (80, 99, stages.SEARCH),
        (80, 100, stages.REFINING),
        (480, 76, stages.REFINING),
        (480, 75, stages.SEARCH),
        (960, 0, stages.REFINING),
    ],
)
def test_a_run_refines_once_it_is_promising_or_has_searched(history, generations, survived, stage):
    so_far = history(generations, champion_courses=100, champion_survived=survived)
    assert stages.next_stage(Settings(), so_far) is stage
    assert (stages.next_origin(Settings(), so_far) is Origin.NOWHERE) == (stage is stages.SEARCH)


@pytest.mark.parametrize("settings", [Settings(restart=0), Settings(fitness="jumps")])
def test_some_runs_keep_their_settings_throughout(history, settings):
    for so_far in (history(80), history(480), history(5, champion_survived=32)):
        assert stages.next_stage(settings, so_far).adjust(settings) == settings
        assert stages.next_origin(settings, so_far) is Origin.PARENTS


def test_a_default_run_ends_within_its_steps(history):
    late = history(1, agent_steps=2_900_000_000)
    assert [stages.is_done(Settings(), each) for each in (history(1), late)] == [False, True]
    assert not stages.is_done(Settings(population=2000), late)


def test_a_search_does_not_use_up_the_patience(history):
    assert stages.is_done(Settings(restart=0), history(501))
    assert not stages.is_done(Settings(), history(1459))
    assert stages.is_done(Settings(), history(1460))


def test_in_chrome_s_game_a_promising_population_gets_only_so_long(history):
    def next_after(generations, survived=2399, **values):
        so_far = history(generations, champion_courses=2400, champion_survived=survived)
        settings = Settings.from_values(values)
        return stages.next_stage(settings, so_far), stages.next_origin(settings, so_far)

    going_on = stages.REFINING, Origin.PARENTS
    assert next_after(240) == next_after(480) == (stages.FIRST, Origin.NOWHERE)
    assert next_after(319) == (stages.FIRST, Origin.PARENTS)
    assert next_after(239) == next_after(320) == going_on
    assert next_after(240, survived=2400) == next_after(240, challenge="fog") == going_on
