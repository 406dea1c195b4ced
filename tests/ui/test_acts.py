import numpy as np
import pygame
import pytest

from game.training.run import Run
from game.training.stages import SEARCH_LENGTH
from game.ui.acts.breeding import BreedingAct
from game.ui.acts.drills import DrillsAct
from game.ui.acts.run import RunAct
from game.ui.acts.selection import SelectionAct
from game.ui.lab.brood import Brood, Change
from game.ui.lab.generation import Chronicler
from game.ui.lab.milestones import CACTUS, DUCK, FINISH, MIDDLE_BIRD, PAST_BIRD, TURNS
from game.ui.lab.playback import Herd
from game.ui.scenes.replay import Replay
from game.ui.words import addition, ordinal, points
from game.world.shapes import BIRD, SHAPES, STANDING_Y

SMALL = {"population": 40, "drills": 4, "frames": 600, "hz": "standard"}


@pytest.fixture
def generations(tmp_path):
    def first(count, **values):
        run = Run.start({"seed": 1} | SMALL | values, tmp_path / "run", 1)
        chronicler = Chronicler(run)
        made = [chronicler.step() for _ in range(count)]
        run.close()
        return made

    return first


def show(viewer, act, progress=0.9):
    session = viewer.scene.session
    session.show(act)
    viewer.until(lambda: not session.is_waiting and type(session.act) is act, tick=0)
    viewer.until(lambda: session.act.progress >= progress, tick=0.05)
    return session.act


@pytest.mark.slow
def test_a_generation_has_four_acts_and_fitness_is_told_only_after_the_drills(viewer, lab):
    session, seen = lab("auto", **SMALL).session, {}

    def has_ended():
        seen.setdefault(session.act.title, len(session.history))
        return session.generation == 2

    viewer.until(has_ended, tick=0.1)
    assert seen == {"Run": 0, "Drills": 0, "Selection": 1, "Breeding": 1}


def test_every_act_pauses_and_steps(viewer, lab):
    session = lab(**SMALL).session
    for kind in (RunAct, DrillsAct, SelectionAct, BreedingAct):
        act = show(viewer, kind, 0.2)
        viewer.press("space")
        before = act.progress
        viewer.wait(1)
        assert act.progress == before
        viewer.press("right")
        assert before < act.progress < before + 0.05
    viewer.press("return")
    viewer.until(lambda: session.generation == 2)


def test_without_drills_nothing_speaks_of_them(viewer, lab):
    session = lab(**SMALL | {"drills": 0}).session
    for kind in session.acts:
        show(viewer, kind)
        assert not [text for text in viewer.look() if "drill" in text.lower()]


def test_each_dino_of_the_herd_falls_where_it_touches_its_killer(generations):
    (*_, last) = generations(2, challenge="crowded", population=100)
    herd, runs, killers = Herd(last.report), last.report.runs, set()
    while not herd.is_over:
        was_up = herd.places.down_for < 0
        herd.play(1)
        for lane in np.flatnonzero(was_up & (herd.places.down_for >= 0)):
            killer = runs["killer"][herd.members[lane]]
            left = herd.course.state["dino_x"][0] + herd.places.x[lane]
            gaps = [x - left for figure, x, _ in herd.obstacles if figure == killer]
            assert any(-SHAPES[killer].width - 2 < gap < 59 for gap in gaps)
            killers.add(SHAPES[killer].kind)
    assert BIRD in killers
    assert (herd.fallen == runs["crashed"]).all()


def test_the_leaderboard_never_puts_the_fallen_above_the_living(viewer, lab):
    act = lab(8, **SMALL, challenge="human", seed=3).session.act
    while not act.is_over:
        order, scores = act.standings()
        assert (np.diff(act.fallen[order].astype(int)) >= 0).all()
        assert (np.diff(scores[order][act.fallen[order]]) <= 0).all()
        act.advance(0.1, 8)


def test_a_click_picks_a_dino_out_of_the_herd(viewer, lab):
    act = lab().session.act
    viewer.wait(0.5)
    for x in range(300, 400, 5):
        viewer.shell.handle(pygame.Event(pygame.MOUSEMOTION, pos=(x, 260)))
        viewer.look()
        if hints := [text for _, text in viewer.shell.canvas.hints if text.startswith("Dino ")]:
            break
    viewer.click((x, 260))
    assert hints[-1].startswith(f"Dino {act.generation.cast.name(act.picked)}.")


def test_stage_and_brain_agree_on_the_distance_at_a_crash(viewer, lab):
    act = lab(**SMALL | {"frames": 5000}).session.act
    act.finish()
    distance = act.runner.decision("").seen["distance"][0]
    assert {f"distance {distance:.0f}", f"{distance:.0f} px"} <= viewer.look().keys()


def test_drills_add_up_to_the_fitness_that_selection_used(viewer, lab):
    session = lab(**SMALL, fitness="frames - 400*jumps").session
    viewer.press("n")
    viewer.until(lambda: session.generation == 2, tick=0)
    act = show(viewer, DrillsAct)
    report = act.generation.report
    assert {points(report.fitness.max()), points(report.fitness.min())} <= viewer.look().keys()
    source = report.drills.drills[0]
    act.enlarge(0)
    viewer.wait(20)
    assert session.act is act  # it waits for the reader
    assert f"1-{source['member'] + 1} crashed in generation 1" in " ".join(viewer.look())


def test_a_picked_dino_leads_to_its_child_and_that_into_the_next_run(viewer, lab):
    session = lab(**SMALL).session
    selection = show(viewer, SelectionAct)
    viewer.press("down")
    parent = selection.generation.order[1]
    assert f"Why 1-{parent + 1} is chosen" in viewer.look()
    breeding = show(viewer, BreedingAct)
    assert breeding.brood.new.report.parents[breeding.child] == parent
    breeding.pick(17)
    viewer.until(lambda: session.generation == 2, tick=0.1)
    assert session.act.followed == 17


@pytest.mark.parametrize(
    "values",
    [{}, {"crossover": "none"}, {"preset": "top-two"}, {"strategy": "hall-of-fame"}],
    ids=str,
)
def test_a_birth_names_exactly_the_links_that_changed(generations, values):
    brood = Brood(*generations(3, **values)[1:])
    old, new = brood.old.report, brood.new.report
    for child in (0, 21, 38):
        own, parent = new.policy(child).wiring, old.policy(new.parents[child]).wiring
        mate = old.policy(new.mates[child]).wiring if new.mates[child] >= 0 else parent
        kinds = np.array([kind for kind, _ in brood.birth(child).links])
        is_kept = own.weights == parent.weights
        assert ((kinds == Change.KEPT) == is_kept).all()
        assert ((kinds == Change.MUTATED) == (~is_kept & (own.weights != mate.weights))).all()
    bred = slice(new.average)
    assert set(brood.chosen) == {*new.parents[bred], *new.mates[bred]} - {-1}


@pytest.mark.parametrize("strategy", ["genetic", "neat"])
def test_the_average_dino_is_no_ones_child(generations, strategy):
    brood = Brood(*generations(3, strategy=strategy, crossover="none")[1:])
    report, cast = brood.new.report, brood.new.cast
    assert {kind for kind, _ in brood.birth(report.average).links} == {Change.AVERAGED}
    assert cast.ancestors(report.average) == []
    assert "an average of parents" in cast.subject(report.average)
    mates = report.mates[brood.is_child & (report.mates != report.parents)]
    assert brood.children.sum() == 40 - brood.is_copy.sum() - 1 + (mates >= 0).sum()


def test_the_average_dino_is_marked_and_can_be_examined(viewer, lab):
    session = lab(**SMALL).session
    breeding = show(viewer, BreedingAct)
    viewer.click_on("average")
    assert "no one's child" in breeding.caption
    assert {"average 2-40", "136 averaged"} <= {*viewer.look()}
    viewer.press("space")
    viewer.until(lambda: session.generation == 2, tick=0.1)
    show(viewer, SelectionAct)
    assert {"the average dino", "It was born as the average of many parents."} <= {*viewer.look()}


def test_new_starts_are_milestones_and_the_champions_copies_are_compared_with_it(generations):
    made = generations(SEARCH_LENGTH + 1, sigma=0, averaging=0, restart=1)
    turns = [m.title for each in made for m in each.milestones if m.title in TURNS.values()]
    assert turns == ["Started over"] * (SEARCH_LENGTH - 1) + ["Back to the champion"]
    birth = Brood(*made[-2:]).birth(5)
    champion = [m.champion for each in made[:-1] for m in each.milestones if m.champion][-1]
    assert birth.sources[0][1].weights == pytest.approx(champion.weights, abs=1e-4)
    assert birth.count(Change.KEPT) == len(birth.links)


def test_a_graph_shows_what_it_grew(generations):
    brood = Brood(*generations(2, strategy="neat"))
    births = [brood.birth(child) for child in range(40)]
    grown = [birth for birth in births if birth.new_units]
    assert grown
    assert all(birth.count(Change.NEW) >= 2 for birth in grown)


def test_a_dino_keeps_its_name_and_colour_for_life(generations):
    colours, families = {}, set()
    for generation in generations(14, elites=0.2):
        cast, families = generation.cast, families | {*generation.cast.census}
        for member in range(generation.size):
            assert colours.setdefault(cast.name(member), cast.colour(member)) == cast.colour(member)
    assert any(family.stem for family in families)


@pytest.mark.slow
def test_milestones_are_true_and_come_once(generations, champion):
    made = generations(3, **{"from": champion}, frames=3000, bird_speed=6, sigma=0.4)
    firsts = [(g, m) for g in made for m in g.milestones if m.frame is not None]
    assert sorted(m.title for _, m in firsts) == sorted([CACTUS, PAST_BIRD, DUCK, FINISH])
    for generation, milestone in firsts:
        game = generation.report.policy(milestone.member).start(generation.report.course)
        game.advance(milestone.frame)
        dino, course = game.dinos[0], game.courses.state[0]
        assert not dino["crashed"]
        if milestone.title == DUCK:
            assert (dino["ducking"], dino["y"]) == (1, STANDING_Y)
            assert course["figure"][np.abs(course["x"] - course["dino_x"]).argmin()] == MIDDLE_BIRD


def test_a_click_on_a_milestone_replays_that_generations_best(viewer, lab):
    act = lab(**SMALL).session.act
    show(viewer, SelectionAct)
    viewer.click_on("First champion")
    viewer.until(lambda: isinstance(viewer.scene, Replay), tick=0)
    best = act.generation.report.runs[act.generation.order[0]]
    assert viewer.scene.rollout.dinos["frames"][-1, 0] == best["frames"]


@pytest.mark.parametrize(
    "values",
    [
        SMALL,
        *(
            pytest.param(values, marks=pytest.mark.slow)
            for values in (
                {"population": 2000, "selection": "tournament", "crossover": "per-parameter"},
                SMALL | {"hidden": (), "strategy": "es", "challenge": "human"},
                SMALL | {"strategy": "neat", "recurrent": True, "challenge": "fog"},
                SMALL | {"hidden": (256, 3, 64, 9), "population": 2, "drills": 1},
            )
        ),
    ],
    ids=str,
)
def test_nothing_is_clipped_or_overlaps(viewer, lab, values):
    session = lab(**values).session
    viewer.press("v", "n")
    viewer.until(lambda: session.generation == 2, tick=0)
    for kind in session.acts:
        show(viewer, kind, 0.1 if kind is RunAct else 0.9)
        for viewer.shell.large in (False, True):
            viewer.check_layout(sizes=[(960, 600), (1920, 1080)])


def test_points_add_up_as_they_are_written():
    assert addition(1.02, 53.16) == ("1.0", "52.2", "53.2")
    assert addition(0.498, 0.498) == ("0.5", "0.0", "0.5")


def test_ordinals():
    assert [*map(ordinal, (1, 2, 3, 4, 11, 112, 1021))] == [
        "1st",
        "2nd",
        "3rd",
        "4th",
        "11th",
        "112th",
        "1,021st",
    ]
