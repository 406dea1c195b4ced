"""`import game`, held against the commands."""

import csv
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import brain
import game
from brain import InputError
from brain.evolution import GeneticAlgorithm
from game.world.rules import Rules

SMALL = {"seed": 1, "population": 40, "drills": 8, "generations": 3, "frames": 1500}
FLAGS = [word for name, value in SMALL.items() for word in (f"--{name}", value)]
GAP = "gap = next_distance - distance"


def hand_written(inputs):
    distance, _, _, clearance, speed, _ = inputs.T
    return (distance < 0.28 * speed + 0.05) & (clearance < 0.9)


def test_python_and_the_command_train_alike(dino, capsys):
    seen = []
    run = game.train(**SMALL, hidden=(5,), challenge="fog", on_generation=seen.append)
    assert (list(Path().iterdir()), capsys.readouterr().out) == ([], "")
    dino("train", *FLAGS, "--hidden", 5, "--challenge", "fog", "--out", "a")
    assert_array_equal(run.best.weights, game.load("a").weights)
    with Path("a/history.csv").open() as file:
        assert list(csv.DictReader(file)) == [{k: str(v) for k, v in r.items()} for r in seen]
    assert (run.history, run.mastered, run.folder) == (seen, False, None)
    assert game.train(**run.settings).history == seen
    assert (
        game.report(run.best, 30, hz=144)
        == dino("eval", "a", "--courses", 30, "--hz", 144, "--json").json()
    )


def test_a_callback_or_an_interrupt_stops_a_run_that_then_resumes():
    def interrupt(row):
        raise KeyboardInterrupt

    first = game.train(**SMALL, out="a", on_generation=interrupt)
    second = game.train(resume="a", on_generation=lambda row: row["generation"] == 2)
    assert [(len(run.history), run.interrupted) for run in (first, second)] == [
        (1, True),
        (2, False),
    ]
    assert game.train(resume="a").history == game.train(**SMALL).history


def test_weights_are_judged_as_the_policy_that_they_are_like():
    best = game.train(**SMALL, hidden=(4, 3), activation="tanh", noise=0.02).best
    frames = game.evaluate(best, range(9), 2000)
    assert_array_equal(game.evaluate([best.weights] * 2, range(9), 2000, like=best), [*frames] * 2)
    assert_array_equal(
        game.evaluate([best.with_weights(best.weights), best], range(9), 2000), [*frames] * 2
    )
    assert (game.evaluate(best, range(9), 2000, noise=0.3) != frames).any()
    assert_array_equal(game.evaluate(best, range(9), 2000, challenge=None, sensors=None), frames)


@pytest.mark.parametrize("rules", [{}, {"hz": "any", "delay": 20, "jitter": 10, "noise": 0.01}])
def test_a_function_plays_as_the_policy_that_it_wraps(weak_file, rules):
    weak = game.load(weak_file)
    frames = int(np.percentile(game.evaluate(weak, range(70), 4000, **rules), 80))
    compiled, called = game.outcomes([weak, lambda x: weak(x)], range(70), frames, **rules)
    assert_array_equal(compiled, called)
    assert 0 < compiled["crashed"].sum() < 70


def test_outcomes_count_what_a_trace_shows(weak_file):
    from game.world.courses import Courses

    weak = game.load(weak_file).with_rules(game.load().rules)
    for policy in (weak, game.Brain(brain.Network([6, 3], rng=3))):
        (keys,) = policy.start(Courses.from_seeds([4])).keys(3000)
        trace, ((outcome,),) = game.simulate(keys, 4), game.outcomes(policy, [4], 3000)
        jumps = np.diff(trace["airborne"], prepend=0).clip(0).sum()
        counts = jumps, sum(trace["ducking"]), sum(trace["airborne"])
        assert outcome.item() == (
            trace["frames"] - trace["crashed"],
            trace["score"][-1],
            trace["crashed"],
            *counts,
        )


def test_a_mixed_list_keeps_its_order(champion, mutants):
    a, b = (champion.with_weights(mutants[row]) for row in (55, 69))
    players = [a, lambda inputs: inputs[:, 0] < 0.2, champion, b.with_rules(Rules(delay=90.0)), b]
    alone = [game.evaluate(player, [1, 2], 800, 1)[0].tolist() for player in players]
    assert game.evaluate(players, [1, 2], 800, 1).tolist() == alone


def test_simulate_takes_a_game():
    assert game.simulate("0" * 9, 0, start_speed=9, acceleration=0)["speed"] == [9] * 9


def test_a_hand_written_rule_is_reported_and_recorded():
    assert game.report(hand_written, 20, 1000)["score"]["median"] > 100
    clip = game.record(hand_written, "a.gif", seconds=0.2)
    assert Path("a.gif").read_bytes().startswith(b"GIF")
    assert "data:image/gif" in clip._repr_html_()


def test_a_network_from_elsewhere_carries_its_sensors_and_game():
    network = brain.Network([3, 4, 3], "tanh", rng=0)
    game.Brain(network, sensors=["speed", "distance", GAP], challenge="fog").save("b.json")
    loaded = game.load("b.json")
    assert (loaded.sensors, loaded.rules.noise) == (("speed", "distance", GAP), 0.05)
    assert loaded([0.5, 0.2, 0.1]) == network.predict([0.5, 0.2, 0.1]).argmax()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: game.evaluate("best.json", [0], 9), "game.load opens a file"),
        (lambda: game.evaluate(game.load(), [0], 9, sensors="speed"), "only a function"),
        (lambda: game.evaluate(lambda x: 1, [0, 1], 9), r"not shape \(\)"),
        (lambda: game.evaluate(lambda x: x[:, 4], [0], 9), "not 0.46"),
        (lambda: game.evaluate(lambda x: np.full(len(x), -1), [0], 9), "not -1"),
        (lambda: game.evaluate(game.load(), [0], 9, nose=1), "did you mean 'noise'"),
        (lambda: game.evaluate(lambda x: np.full((1, 3), np.nan), [0], 9), "NaN"),
        (lambda: game.evaluate(lambda x: (x[:, 0] < 0.2, None), [0], 9), "one array of actions"),
        (lambda: game.evaluate([], [0], 9), "players is empty"),
        (lambda: game.train(fitness=3), "a formula or a function"),
        (lambda: game.train(on_generation=3), "on_generation must"),
        (lambda: game.train(start=hand_written), "a policy or a path"),
        (lambda: game.train(**SMALL, threads=0), "threads must"),
        (lambda: game.train(strategy=SimpleNamespace(ask=list, tell=lambda x, y: 0)), "only the"),
        (lambda: game.Brain(brain.Network([5, 3])), "5 inputs"),
        (lambda: game.train(populaton=5), "did you mean 'population'"),
        (lambda: game.train(fitness="frames - jump"), "character 10 .* did you mean 'jumps'"),
        (lambda: game.train(**SMALL, fitness=lambda outcomes: 1.0), "a number for each"),
        (lambda: game.train(derive="speed = width"), "that name is taken"),
        (lambda: game.train(derive="width / 2"), "write a derived sensor as"),
        (lambda: game.train(strategy=7), "ask and tell"),
        (lambda: game.train(start=game.load(), hidden=(8, 4)), "only add sensors and widen"),
        (lambda: game.train(start=game.load(), sensors="speed"), "only add sensors and widen"),
    ],
)
def test_a_bad_argument_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_a_fitness_formula_and_the_same_function_breed_alike(dino):
    dino("train", *FLAGS, "--fitness", "-Jumps + frames/20", "--out", "a")
    run = game.train(**SMALL, fitness=lambda o: -1.0 * o["jumps"] + o["frames"] / 20, out="b")
    assert Path("a/history.csv").read_text() == Path("b/history.csv").read_text()
    claimed = run.best.origin["validation"]
    assert claimed["courses"] >= 512
    assert run.history[-1]["champion_fitness"] == round(claimed["fitness"], 3)
    assert dino("train", "--resume", "a", "--generations", 4).status == 0
    assert "only game.train" in dino("train", "--resume", "b", "--generations", 4).err


def test_fitness_decides_what_is_bred():
    def ducked(fitness):
        best = game.train(**SMALL | {"generations": 6}, fitness=fitness).best
        outcomes = game.outcomes(best, range(20), 2000)
        return outcomes["ducked"].sum() / outcomes["frames"].sum()

    assert ducked("frames + 3*ducked") > ducked("frames - ducked") + 0.25


def test_an_optimiser_of_ones_own_is_asked_and_told_once_a_generation():
    class Guess:
        def __init__(self):
            self.rng, self.asked, self.told = np.random.default_rng(0), [], []

        def ask(self):
            self.asked.append(self.rng.normal(size=(12, 21)))
            return list(self.asked[-1])

        def tell(self, fitness):
            self.told.append(fitness)

    guess = Guess()
    run = game.train(seed=1, hidden=(), generations=2, strategy=guess, out="a")
    run = game.train(resume="a", generations=3, strategy=guess)
    assert [round(told.max(), 3) for told in guess.told] == [r["best_fitness"] for r in run.history]
    born = run.history[-1]["champion_generation"] - 1
    assert game.load("a").weights == pytest.approx(guess.asked[born][guess.told[born].argmax()])
    assert len(game.train(**SMALL, strategy=GeneticAlgorithm).history) == 3


def test_a_derived_sensor_is_stored_and_resumed(dino):
    derive = "--derive", GAP.upper(), "--derive", "near=max(gap, 0, width) / (distance < 0.5)"
    dino("train", *FLAGS, *derive, "--out", "a")
    dino("train", "--resume", "a", "--generations", 4)
    run = game.train(**SMALL | {"generations": 4}, derive=derive[1::2])
    assert game.load("a").sensors[-2:] == (GAP, "near = max(gap, 0, width) / (distance < 0.5)")
    assert_array_equal(game.load("a").weights, run.best.weights)


def test_a_formula_reads_the_noisy_inputs_and_a_division_by_zero_gives_zero():
    seen = []

    def watch(inputs):
        seen.append(inputs)
        return hand_written(inputs[:, :6])

    derive = [GAP, "again = distance", "tall = height / (distance < 0.9)"]
    game.evaluate(watch, range(5), 400, derive=derive, noise=0.01)
    distance, _, height, *_, gap, again, tall = np.concatenate(seen).T
    assert_array_equal(again, distance)
    assert_array_equal(tall, np.where(distance < 0.9, height, 0))
    assert (gap + distance)[:500].std() == pytest.approx(0.01, rel=0.2)


def test_a_start_with_more_sensors_and_wider_layers_plays_as_before(weak_file):
    more = {"sensors": "next_width,default", "derive": GAP, "hidden": (20, 9), "sigma": 0}
    wider = game.train(**SMALL | {"generations": 1}, start=weak_file, **more).best
    assert wider.spec.sizes == (8, 20, 9, 3)
    assert_array_equal(*game.outcomes([wider, game.load(weak_file)], range(40), 6000))
    assert game.train(**SMALL, start=wider, derive="b = gap * 2").best.sensors[-2] == GAP


def test_an_onnx_file_plays_like_its_brain(dino, weak_file):
    onnx = pytest.importorskip("onnx")
    dino("export", weak_file, "--out", "ours.onnx")
    model = onnx.load("ours.onnx")
    del model.metadata_props[:]
    model.graph.input[0].type.tensor_type.shape.dim[0].dim_value = 1
    onnx.save(model, "theirs.onnx")
    flags = "--courses", 4, "--frames", 1500, "--json"
    expected = dino("eval", weak_file, *flags).json()
    assert dino("eval", "ours.onnx", *flags).json() == expected
    assert dino("eval", "theirs.onnx", "--sensors", "default", *flags).json() == expected
    assert "6 inputs and 1 sensors" in dino("eval", "theirs.onnx", "--sensors", "speed").err
    assert dino("replay", "ours.onnx", "--record", "a.gif", "--seconds", 0.1).status == 0
    Path("bad.onnx").write_text("no model")
    assert "not an ONNX model" in dino("eval", "bad.onnx").err


@pytest.mark.parametrize(("axis", "is_freed"), [(1, True), (0, False)])
def test_a_model_for_one_row_takes_batches_unless_its_rows_would_mix(axis, is_freed):
    onnx = pytest.importorskip("onnx")
    model = onnx.parser.parse_model(f"""
        <ir_version: 8, opset_import: ["" : 17]>
        g (float[1, 3] x) => (float[1, 3] y) {{ y = Softmax<axis = {axis}>(x) }}
    """)
    onnx.save(model, "one.onnx")
    policy = game.load("one.onnx", "width,height,speed")
    assert policy([[0, 1, 0], [0, 0, 5]]).tolist() == ([1, 2] if is_freed else [0, 0])
    assert (policy.spec.function._input.shape[0] != 1) == is_freed


def test_a_model_that_mixes_only_negative_inputs_still_takes_a_row_at_a_time():
    onnx = pytest.importorskip("onnx")
    model = onnx.parser.parse_model("""
        <ir_version: 8, opset_import: ["" : 17]>
        g (float[1, 3] x) => (float[1, 3] y) {
            negated = Neg(x)
            below = Relu(negated)
            most = ReduceMax<axes = [0]>(below)
            y = Add(x, most)
        }
    """)
    onnx.save(model, "one.onnx")
    policy = game.load("one.onnx", "width,height,speed")
    assert policy([[0, 1, 0], [0, 0, -5]]).tolist() == [1, 0]
