import msgspec
import numpy as np
import pytest

from brain import Network
from game.engine.batches import run_batch
from game.engine.inputs import ahead
from game.engine.rollout import roll_out
from game.evaluation.survival import evaluate_policy
from game.policies.mlp import Brain
from game.training.drills import DRILL, DrillResults, DrillRunner, choose_drills
from game.training.fitness import survival_points, worths
from game.training.genes import Encoding
from game.training.settings import Settings
from game.training.trainer import Trainer, is_done
from game.training.validation import validate
from game.world.clocks import SCREEN_MIX
from game.world.collision import WIDEST_MARGIN
from game.world.courses import Courses, course_seeds
from game.world.dino import DINO, new_dinos


def trained(threads=None, **values):
    trainer = Trainer(Settings.from_values(values), threads=threads)
    while not trainer.done:
        trainer.step()
    return trainer


def check_every_screen(brain, courses):
    for hz in (0, 60, 120, 144):
        unseen = Courses.from_seeds(course_seeds(1, courses), (hz,))
        assert evaluate_policy(brain, unseen, round(167 * (hz or 60))).survival >= 0.99, hz


@pytest.mark.slow
def test_default_training_masters_every_screen():
    trainer = trained(seed=1)
    assert trainer.progress.mastered
    check_every_screen(trainer.best(), 1000)


def test_the_bundled_champion_masters_every_screen(champion):
    check_every_screen(champion, 1000)


def test_threads_change_nothing():
    one, two = (trained(threads, seed=2, generations=6).progress for threads in (1, 2))
    assert (one.history, one.champion) == (two.history, two.champion)


def test_the_champion_only_ever_improves_on_validation():
    trainer, merits = Trainer(Settings(seed=3, drills=0)), []
    for _ in range(15):
        report = trainer.step()
        merits.append(trainer.progress.champion.validation.merit)
    assert merits == sorted(merits)
    assert 1 < len(set(merits)) < 15
    assert report.fitness == pytest.approx(report.runs["frames"] / 50)


@pytest.mark.parametrize(
    "values",
    [
        {"strategy": "es"},
        {"selection": "tournament", "crossover": "per-parameter"},
        {"selection": "proportional", "mutation": "uniform", "crossover": "layer-swap"},
        {"preset": "classic"},
        {"preset": "top-two"},
    ],
    ids=str,
)
@pytest.mark.slow
def test_every_strategy_learns(values):
    history = trained(seed=4, generations=40, **values).progress.history
    early, late = (
        np.mean([row.high_fitness for row in rows]) for rows in (history[:2], history[-10:])
    )
    assert late > 1.5 * early


def test_a_crash_drill_has_room_to_react_and_repeats_the_crash(champion, mutants):
    repeated = []
    for weights in mutants[30:50]:
        drills = validate(Brain.of(champion.spec, weights), 7, None, "mixed", lambda _: False)[1]
        courses, lengths = DrillRunner(SCREEN_MIX).courses(drills)
        for index in range(len(drills)):
            seen = ahead(courses[index : index + 1])[0]
            assert seen["distance"] >= 20 * seen["speed"]
        repeated += run_batch(champion.spec, weights[None], courses, lengths)["crashed"][0].tolist()
    assert len(repeated) > 20
    assert np.mean(repeated) > 0.9


def test_drills_are_the_newest_crashes_some_older_ones_and_random_ones():
    crashes = np.array([(n, 500, 1, 0) for n in range(100)], DRILL)
    seeds = choose_drills(32, crashes, np.random.default_rng(0))["seed"]
    assert seeds[:12].tolist() == list(range(99, 87, -1))
    assert (len(set(seeds)), (seeds < 88).sum(), (seeds > 99).sum()) == (32, 12, 8)


def test_a_drill_that_few_pass_is_worth_more():
    passes = np.array([[True, True], *[[True, False]] * 7])
    easy, hard = worths(passes)
    assert easy < 1 < hard == pytest.approx(2 - easy)


def test_a_stalled_population_starts_over_and_keeps_its_champion():
    trainer = Trainer(Settings(seed=1, population=4, sigma=0, drills=0, restart=5))
    while not (report := trainer.step()).started_over:
        before = report
    assert before.summary.stalled_for == 5
    assert not np.isin(report.weights[:, 0], before.weights[:, 0]).any()
    assert report.summary.champion_generation in (
        before.summary.champion_generation,
        report.summary.generation,
    )


def test_a_lucky_course_with_no_birds_crowns_nobody():
    trainer = Trainer(Settings(seed=1, frames=600, drills=0))  # it ends long before the first bird
    while trainer.step().summary.best_fitness < 100:
        pass
    assert not trainer.progress.mastered
    assert trainer.progress.history[-1].champion_survived < 32


def test_a_flawless_winner_replaces_the_champion_only_by_doing_better_on_fresh_courses(champion):
    trainer = Trainer(Settings(seed=1, frames=600, drills=0, elites=0), champion)
    trainer.step()
    assert [trainer.step().summary.best_fitness for _ in range(8)] == [100] * 8
    assert (trainer.best().weights == champion.weights).all()


def test_scaled_genes_are_a_network_on_scaled_inputs():
    settings, rng = Settings(sensors=("distance", "recent_jumps")), np.random.default_rng(0)
    genes = rng.normal(size=settings.spec.parameter_count)
    weights, inputs = Encoding(settings, None, rng).weights(genes), rng.random((9, 2))
    network = settings.spec.network()
    expected = network.set_weights(genes).predict((inputs - [0.45, 0]) * [6, 1])
    assert network.set_weights(weights).predict(inputs) == pytest.approx(expected, abs=1e-3)


def test_a_drill_s_margin_is_how_far_the_obstacle_could_shift():
    course = Courses.from_seeds([0])
    jumps_late = Network([1, 3]).set_weights([0, 0, -1, 0.1, 0, -1])
    simulation = Brain(jumps_late, "distance").start(course)
    (keys,), margin = simulation.keys(320), int(simulation.dinos["margin"][0])

    def crashes(shift):
        moved, dino = course.copy(), new_dinos(1)
        moved.state["dino_x"] += shift
        roll_out(dino, moved, keys[None])
        return dino["crashed"].item()

    assert 0 < margin < WIDEST_MARGIN
    assert not any(map(crashes, range(1 - margin, margin)))
    assert crashes(margin) or crashes(-margin)


def test_room_to_spare_and_little_ducking_earn_more():
    dinos = np.zeros((4, 1), DINO)
    dinos["frames"], dinos["margin"] = [[240], [240], [240], [239]], [[30], [1], [30], [30]]
    dinos["frames_ducked"][2] = 120
    drills = DrillResults(np.zeros(1, DRILL), None, np.array([240]), dinos)
    safe, near, ducking, crashed = survival_points(dinos[:, 0], 240, drills).drills[:, 0]
    assert 20 > safe > ducking > near > crashed == 0


def test_a_default_run_ends_within_its_steps():
    last = Trainer(Settings(seed=1, population=4, drills=0)).step().summary
    late = msgspec.structs.replace(last, agent_steps=2_900_000_000)
    assert [is_done(Settings(), [last]), is_done(Settings(), [late])] == [False, True]
    assert not is_done(Settings(population=2000), [late])


@pytest.mark.parametrize(
    ("values", "added", "hz"),
    [
        ({}, (), "any"),
        ({"challenge": "human"}, ("recent_jumps", "recent_ducks"), "mixed"),
        ({"noise": 0.01, "hz": 60}, ("time_to_contact", "vertical_velocity"), "60"),
        ({"challenge": "gauntlet", "sensors": "default"}, (), "mixed"),
    ],
)
def test_a_game_chooses_its_sensors_and_screens(values, added, hz):
    settings = Settings.from_values(values)
    assert (settings.sensors[6:], settings.hz) == (added, hz)
