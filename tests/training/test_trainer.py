import numpy as np
import pytest

from brain import Network
from game.engine.batches import run_batch
from game.engine.inputs import ahead
from game.engine.rollout import roll_out
from game.engine.track import wind
from game.evaluation.survival import evaluate_policy
from game.policies.mlp import Brain
from game.training.drills import DRILL, DrillResults, DrillRunner, choose_drills
from game.training.fitness import survival_points
from game.training.genes import Encoding
from game.training.practice import make_practice
from game.training.settings import Settings
from game.training.trainer import Trainer
from game.training.validation import validate
from game.world.clocks import SCREEN_MIX
from game.world.collision import WIDEST_MARGIN
from game.world.courses import Courses, course_seeds
from game.world.dino import DINO, DUCKING_UNIT, new_dinos
from game.world.rules import Rules
from game.world.shapes import SHAPES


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
    crashes = np.array([(n, 500, 1, 0, False) for n in range(100)], DRILL)
    seeds = choose_drills(40, crashes, np.random.default_rng(0))["seed"]
    assert seeds[:10].tolist() == list(range(99, 89, -1))
    assert (len(set(seeds)), (seeds < 90).sum(), (seeds > 99).sum()) == (40, 20, 10)


def test_a_drill_from_practice_repeats_the_crash(champion, mutants):
    runner, rng, repeated = DrillRunner(SCREEN_MIX), np.random.default_rng(0), []
    for weights in mutants[30:50]:
        drills, _ = runner.practise(champion.spec, weights, 40, rng, None)
        again = DrillRunner(SCREEN_MIX).run(champion.spec, weights[None], drills, None)
        repeated += again.dinos["crashed"][0].tolist()
    assert len(repeated) > 20
    assert np.mean(repeated) > 0.9


@pytest.mark.parametrize(("acceleration", "fastest"), [(0.001, 13), (0.0001, 8), (0, 6)])
def test_practice_has_only_speeds_that_the_game_reaches(acceleration, fastest):
    rules = Rules(acceleration=acceleration)
    courses = Courses.from_seeds(range(1000), rules=rules).state
    before = courses.copy()
    make_practice(courses, np.arange(1000) >= 200, rules)
    assert (courses[:200] == before[:200]).all()
    speeds = courses["speed"][200:]
    assert (speeds.min(), speeds.max()) == pytest.approx((6, fastest), abs=0.002)


def test_narrow_gaps_are_the_least_that_the_game_has():
    def first_gaps(share):
        courses = Courses.from_seeds(range(300))
        courses.state["gap_share"] = share
        wind(courses, np.full(300, 190), 0)
        return courses.state["gap"][courses.state["figure"][:, -1] == 0]  # a small cactus

    whole, narrow = first_gaps(1), first_gaps(0.25)
    assert narrow.min() == pytest.approx(whole.min(), abs=2)
    assert np.ptp(narrow) == pytest.approx(np.ptp(whole) / 4, abs=2)


@pytest.mark.parametrize("averaging", [0.2, 0])
def test_the_average_dino_contends_unless_it_does_poorly(averaging):
    trainer = Trainer(Settings(seed=1, population=40, frames=300, drills=20, averaging=averaging))
    first, *reports = (trainer.step() for _ in range(25))
    assert (first.average, {r.average for r in reports}) == (None, {39 if averaging else None})
    for report in reports:
        is_fit = averaging and report.fitness[39] >= np.sort(report.fitness)[-11]
        assert report.contender == (39 if is_fit else report.fitness.argmax())
    passed_over = [report.contender != report.fitness.argmax() for report in reports]
    assert any(passed_over) == bool(averaging)


def test_a_lucky_course_with_no_birds_crowns_nobody():
    trainer = Trainer(Settings(seed=1, frames=600, drills=0))  # it ends long before the first bird
    while trainer.step().summary.best_fitness < 100:
        pass
    assert not trainer.progress.mastered
    assert trainer.progress.history[-1].champion_survived < 16


def test_a_flawless_winner_replaces_the_champion_only_by_doing_better_on_fresh_courses(champion):
    trainer = Trainer(Settings(seed=1, frames=600, drills=0, elites=0), champion)
    trainer.step()
    assert [trainer.step().summary.best_fitness for _ in range(8)] == [100] * 8
    assert (trainer.best().weights == champion.weights).all()


@pytest.mark.parametrize(
    ("sensors", "delay", "centres", "spreads"),
    [
        (("distance", "recent_jumps"), 0, [0.25, 0], [0.09, 1]),
        (("distance", "recent_jumps"), 100, [0.35, 0], [0.09, 1]),
        (("distance", "arrival"), 200, [0.45, 0.47], [0.4, 0.07]),
    ],
)
def test_scaled_genes_are_a_network_on_scaled_inputs(sensors, delay, centres, spreads):
    settings, rng = Settings(sensors=sensors, delay=delay, hz="60"), np.random.default_rng(0)
    genes = rng.normal(size=settings.spec.parameter_count)
    weights, inputs = Encoding(settings).weights(genes), rng.random((9, 2))
    network = settings.spec.network()
    expected = network.set_weights(genes).predict((inputs - centres) / spreads)
    assert network.set_weights(weights).predict(inputs) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("strategy", ["genetic", "neat"])
def test_weights_turn_back_into_their_genes(strategy):
    settings = Settings(strategy=strategy, population=5)
    encoding = Encoding(settings)
    genes = encoding.first_population(settings, None, np.random.default_rng(0))
    weights = settings.spec.checked(encoding.weights(genes))
    assert not np.allclose(weights, genes)
    assert encoding.genes(weights) == pytest.approx(genes, abs=1e-4)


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


def test_room_to_spare_and_little_effort_earn_more():
    dinos = np.zeros((6, 1), DINO)
    dinos["frames"], dinos["margin"] = 240, 30
    for member, (name, value) in enumerate(
        [
            ("stuck", 1),
            ("frames_ducked", 120),
            ("frames_airborne", 180),
            ("margin", 0),
            ("frames", 239),
        ],
        1,
    ):
        dinos[name][member] = value
    drills = DrillResults(np.zeros(1, DRILL), None, np.array([240]), dinos)
    safe, *others, crashed = survival_points(dinos[:, 0], 240, drills, 0.2).drills[:, 0]
    assert 20 > safe > max(others)
    assert min(others) > crashed == 0


def test_a_stuck_dino_has_no_margin_under_a_bird():
    always_ducks = Brain(Network([1, 3]).set_weights([0, 0, 0, 0, 0, 1]), "distance")
    margins = []
    for is_stuck in (0, 1):
        simulation = always_ducks.start(Courses.from_seeds([0], (144,)))
        simulation.advance(1)
        course, bird = simulation.courses.state[0], SHAPES[7]
        for name, value in {"figure": 7, "x": 60, "y": bird.y, "width": bird.width}.items():
            course[name][-1] = value
        simulation.dinos["airborne"], simulation.dinos["unit"] = is_stuck, DUCKING_UNIT
        simulation.advance(30)
        margins += simulation.dinos[["crashed", "margin"]].tolist()
    assert margins == [(0, WIDEST_MARGIN), (0, 0)]


@pytest.mark.parametrize(
    ("values", "added", "hz"),
    [
        ({}, (), "any"),
        ({"challenge": "human"}, ("arrival", "recent_jumps", "recent_ducks"), "mixed"),
        ({"noise": 0.01, "hz": 60}, ("arrival", "time_to_contact", "vertical_velocity"), "60"),
        ({"challenge": "gauntlet", "sensors": "default"}, (), "mixed"),
    ],
)
def test_a_game_chooses_its_sensors_and_screens(values, added, hz):
    settings = Settings.from_values(values)
    assert (settings.sensors[6:], settings.hz) == (added, hz)


def test_few_first_generations_have_a_dino_that_finishes():
    firsts = [Trainer(Settings(seed=seed, drills=0)).step().summary for seed in range(20)]
    assert sum(summary.finishers > 0 for summary in firsts) <= 8
