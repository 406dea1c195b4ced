import shlex
import shutil
from contextlib import closing
from pathlib import Path
from threading import Event

import numpy as np
import pygame
import pytest

import game
from brain import InputError
from brain.evolution import Neat
from game.policies.graph import GraphSpec
from game.sweeps.comparison import Repeats, repeated
from game.training.drafts import Draft
from game.training.library import Entry, save_brain
from game.training.settings import Settings
from game.ui.scenes.evolution import Evolution
from game.ui.scenes.grid_world import GridWorld
from game.ui.scenes.play import Play
from game.ui.scenes.replay import Replay
from game.ui.scenes.tournament import Spectacle
from game.ui.workshop.fields import FIELDS
from game.ui.workshop.runs import WatchedRuns
from game.ui.workshop.scene import Workshop
from game.world.rules import CHROME
from game.world.shapes import SHAPES

SMALL = {"seed": 1, "population": 10, "drills": 2, "frames": 300, "hz": "standard"}


class User:
    """At the workshop, with a mouse and a keyboard."""

    def __init__(self, viewer):
        self.viewer, self.shell = viewer, viewer.shell
        self.watched = WatchedRuns(self.shell)
        self.workshop = viewer.open(Workshop(self.shell, self.watched))

    def until(self, condition):
        self.viewer.until(lambda: self.viewer.look() and condition())

    def settle(self):
        self.shell.update(0)
        self.viewer.until(lambda: not self.workshop.desk.task)

    def find(self, text, nth=0):
        self.until(lambda: text in self.viewer.look())
        return [rect for shown, rect in self.shell.canvas.texts if shown == text][nth].center

    def click(self, *texts, nth=0):
        for text in texts:
            self.viewer.click(self.find(text, nth))
            self.settle()

    def type(self, text):
        self.viewer.look()
        for letter in text:
            self.shell.handle(pygame.Event(pygame.KEYDOWN, key=ord(letter.lower()), unicode=letter))
            self.shell.handle(pygame.Event(pygame.TEXTINPUT, text=letter))
            self.shell.handle(pygame.Event(pygame.KEYUP, key=ord(letter.lower())))

    def point(self, position):
        self.shell.handle(pygame.Event(pygame.MOUSEMOTION, pos=position))

    def drag(self, start, end):
        self.viewer.look()
        self.shell.handle(pygame.Event(pygame.MOUSEBUTTONDOWN, button=1, pos=start))
        self.point(end)
        self.shell.handle(pygame.Event(pygame.MOUSEBUTTONUP, button=1, pos=end))

    def drop(self, path):
        self.shell.handle(pygame.Event(pygame.DROPFILE, file=str(path)))
        self.settle()

    def reaches(self, kind):
        self.viewer.until(lambda: isinstance(self.viewer.scene, kind))
        return self.viewer.scene

    def reads(self, words):
        self.viewer.look()
        return words in " ".join(text for text, _ in self.shell.canvas.texts)

    def check_layout(self):
        for self.shell.large in (True, False):
            for size in ((960, 600), (1920, 1080)):
                surface = pygame.Surface(size)
                self.shell.draw(surface)
                texts, rects = zip(*self.shell.canvas.texts, strict=True)
                for text, rect in self.shell.canvas.texts:
                    assert surface.get_rect().contains(rect), text
                    assert self.shell.large or "…" not in text
                    touched = rect.inflate(-2, -rect.height // 3).collidelistall(rects)
                    assert [texts[index] for index in touched] in ([text], [])


@pytest.fixture
def user(viewer):
    user = User(viewer)
    with closing(user.workshop.desk):
        yield user
        viewer.shell.quit()
        for run in user.watched.runs:
            run.close()


def test_a_run_is_set_up_with_clicks_and_its_command_does_the_same(user, dino):
    user.click("Tiny brain", "10", "1", "width", "fog", "or a formula, as in frames + ducked")
    user.type("frames - 3*jumps")  # f is also the key for full screen
    user.click("or a formula, as in eta = distance / speed")
    user.type("eta = distance / speed")
    user.find("eta")  # in the drawing of the brain
    user.click("Name the run, if you like")
    user.type("fog's")
    user.check_layout()
    _, *flags, _, folder = shlex.split(user.workshop.new_run.command.replace("\\", "/"))
    user.click("Start")
    user.reaches(Evolution)
    settings = user.watched.runs[-1].trainer.settings
    assert (settings.population, settings.hidden, settings.noise) == (10, (), 0.05)
    assert settings.sensors == ("distance", "width", "clearance", "speed")
    assert (settings.fitness, settings.derive) == ("frames - 3*jumps", ("eta = distance / speed",))
    assert (folder, user.shell.full_screen) == ("runs/fog's", False)
    assert dino("train", *flags, "--out", "typed", "--generations", 1).status == 0
    typed = Path("typed/settings.toml").read_text().replace("generations = 1\n", "")
    assert typed == Path(folder, "settings.toml").read_text()


def test_mistakes_show_in_place_and_nothing_starts(user):
    user.click("or a formula, as in frames + ducked")
    user.type("frames - jumsp")
    assert user.reads("did you mean 'jumps'?")
    user.click("Start")
    assert not Path("runs").exists()
    user.click("frames - jumsp")
    user.viewer.press("end", "left", "backspace", "right")
    user.type("s")
    assert user.workshop.new_run.draft.settings.fitness == "frames - jumps"
    user.click("or a number")
    user.type("1")
    assert user.reads("Population must be a whole number from 2")
    user.type("x")
    assert user.reads("Population must be a whole number, written in digits")
    user.viewer.press("escape")
    assert user.viewer.scene is user.workshop
    user.click("20", "Name the run, if you like")
    user.type("a/b")
    assert user.reads("A name cannot have '/' in it")


def test_leaving_a_run_loses_nothing_and_the_library_resumes_it(user):
    user.watched.show(first := user.watched.start(SMALL, Path("first")))
    scene = user.reaches(Evolution)
    user.viewer.until(lambda: first.trainer.progress.generation)
    user.click("Workshop", "Back")
    assert user.viewer.scene is scene
    user.click("Workshop", "10", "Start")
    assert user.reaches(Evolution) is not scene
    user.viewer.press("w")
    user.click("Library", "first")
    user.check_layout()
    user.click("Resume")
    user.reaches(Evolution)
    resumed, reached = user.watched.runs[-1].trainer.progress, first.trainer.progress
    assert resumed.history[: reached.generation] == reached.history
    assert user.watched.is_watching(Path("first"))


def test_two_runs_are_compared_on_one_seed_and_then_on_ten(user):
    user.workshop.new_run.set_up(SMALL | {"population": 4})
    user.click("Compare", "Mutation")
    user.click(f"{Settings.sigma:g}", nth=1)
    assert user.reads("The two sides are the same")
    user.click("0", nth=1)
    user.check_layout()
    user.workshop.compare.generations = 2
    user.click("Start both")
    pair = user.workshop.compare.view.pair
    user.viewer.until(lambda: pair.is_over, tick=0.1)
    a, b = pair.simulations
    assert [draft.settings.sigma for draft in pair.drafts] == [Settings.sigma, 0]
    assert (a.weights != b.weights).any()
    assert a.courses.state["seed"] == b.courses.state["seed"]
    exam = game.report(game.load("runs/mutation 0"), courses=100)
    assert user.reads(f"Score {exam['score']['mean']:,.0f}")
    user.click("Repeat on ten seeds")
    user.viewer.until(lambda: pair.has_verdict)
    assert pair.repeats.scores[0, :, -1].tolist() == [side.score["mean"] for side in pair.seen[-1]]
    assert len(np.unique(pair.repeats.scores[:, 0, -1])) > 1
    assert user.reads("mean of 10 seeds, with 95% error bars")
    user.check_layout()


@pytest.mark.parametrize("name", ["population", "sigma", "averaging", "drills"])
def test_a_default_is_among_the_choices(name):
    assert sum(option.on for option in FIELDS[name].options(Draft({}))) == 1


def test_only_a_lead_beyond_luck_has_a_winner():
    def winner(leads):
        return Repeats.of([[[500], [500 + lead]] for lead in leads]).winner

    assert [winner([0] * 10), winner([400, -300] * 5)] == [None, None]
    assert [winner([40, 60] * 5), winner([-40, -60] * 5)] == [1, 0]
    nine_wins = Repeats.of([[[0], [lead]] for lead in [5000, *[100] * 8, -10]])
    assert (nine_wins.winner, nine_wins.chance) == (1, 4 / 1024)
    (stop := Event()).set()
    assert not list(repeated([SMALL, SMALL], 1, stop))


def test_the_library_replays_races_evaluates_exports_and_saves(user, weak_file, monkeypatch):
    copied = []
    monkeypatch.setattr(pygame.scrap, "put_text", copied.append)
    monkeypatch.setattr("game.ui.workshop.brain_actions.FILM_SECONDS", 0.1)
    user.drop(weak_file)
    user.click("Replay")
    assert user.reaches(Replay).names == ["weak"]
    user.click("Workshop", "Race it")
    assert user.reaches(Play).names == ["you", "weak"]
    user.click("Back", "Evaluate")
    assert user.reads(f"Score {game.report(game.load(weak_file))['score']['mean']:,.0f}")
    user.click("For Chrome", "OK", "For Chrome", "OK", "Film")
    assert {path.name for path in Path("exports").iterdir()} == {"weak.js", "weak 2.js", "weak.gif"}
    assert copied[0] == Path("exports/weak.js").read_text("utf-8")
    user.click("Save as")
    user.type("naïve")
    user.viewer.press("return")
    user.settle()
    user.find("naïve")
    assert user.workshop.library.brains.listing.chosen == Path("brains/naïve.json").resolve()
    user.click("champion", "Save as")
    user.type("naïve")
    user.click("Save")
    assert user.reads("There is a brain called naïve already")
    assert Path("brains/naïve.json").read_bytes() == weak_file.read_bytes()


def test_a_name_that_no_file_should_have_is_refused(user, champion):
    for name in ("", "..", "best", "NUL", "x" * 61):
        with pytest.raises(InputError, match="name"):
            save_brain(champion, name)
    user.click("Library", "Save as")
    user.type("a/b")
    user.click("Save")
    assert user.workshop.desk.naming.error
    assert not Path("brains").exists()


def test_a_dropped_class_goes_to_the_tournament_without_its_broken_file(user, weak_file, tmp_path):
    (folder := tmp_path / "class").mkdir()
    for name in ("one", "two"):
        shutil.copy(weak_file, folder / f"{name}.json")
    (folder / "three.json").write_text("{")
    user.drop(folder)
    assert user.reads("three.json is damaged")
    user.click("OK", "Tournament of 2")
    assert {entrant.name for entrant in user.reaches(Spectacle).result.ranking} == {"one", "two"}


def test_other_dropped_files_open_or_say_why_not(user):
    Path("fog.toml").write_text('challenge = "fog"\npopulation = 50')
    Path("maze.txt").write_text("0 0 1\n0 # -1")
    Path("photo.png").write_bytes(b"\x89PNG")
    user.drop("fog.toml")
    settings = user.workshop.new_run.draft.settings
    assert (settings.noise, settings.population) == (0.05, 50)
    user.drop("maze.txt")
    user.settle()
    assert user.reaches(GridWorld).grid.rewards.shape == (2, 3)
    user.drop("photo.png")
    assert user.reads("photo.png is not a brain")
    user.click("OK", "Grid worlds")
    user.click("Watch it learn")
    assert user.reaches(GridWorld).grid.rewards.shape == (3, 5)


def test_a_long_list_scrolls(user, weak_file):
    for number in range(30):
        shutil.copy(weak_file, f"pupil {number}.json")
    user.click("Library")
    user.find("Evolve it")
    user.point((200, 300))
    assert "champion" not in user.viewer.look()
    user.shell.handle(pygame.Event(pygame.MOUSEWHEEL, x=0, y=-99))
    assert "champion" in user.viewer.look()


def test_play_is_recorded_taught_and_evolved(user, monkeypatch):
    monkeypatch.setattr("game.ui.workshop.play_shelf.EPOCHS", 2)
    user.click("Library", "Teach by playing", "Record my play")
    play = user.reaches(Play)
    user.viewer.press("space")
    user.viewer.until(lambda: play.is_out)
    user.click("Back", "Teach from 1 game")
    user.check_layout()
    user.click("Evolve it", "10")
    assert user.reads("A copy of taught")
    user.click("Start")
    user.reaches(Evolution)
    taught = Entry.read(Path("brains/taught.json")).policy
    assert taught.origin["method"] == "taught"
    assert (user.watched.runs[-1].trainer.start.weights == taught.weights).all()


def survival(user):
    page = user.workshop.poke
    page.update(0)
    user.viewer.until(lambda: page.now.is_current and page.before.is_current)
    return page.now.result.survival


def test_poking_changes_a_copy_and_its_survival_follows(user):
    user.click("Poke a brain")
    page, champion = user.workshop.poke, game.load()
    assert survival(user) > 0.9
    user.click("distance")
    assert survival(user) == 0
    user.check_layout()
    user.click("distance")
    assert survival(user) == page.before.result.survival

    diagram = page.editor.diagram
    user.point(diagram.spots[len(champion.sensors)])
    user.find("Map of unit 1")
    x, y = np.mean(diagram.ends_of(0), axis=0).tolist()
    user.drag((x, y), (x, y - 60))
    poked = page.sandbox.pokes.brain
    assert np.flatnonzero(poked.wiring.weights != champion.wiring.weights).tolist() == [0]
    assert poked.wiring.weights[0] > champion.wiring.weights[0]
    assert (page.sandbox.simulation.weights[0] == poked.weights).all()
    user.click("Save the copy", "Save")
    assert (game.load("brains/champion poked.json").weights == poked.weights).all()
    user.click("Undo all")
    assert (page.sandbox.simulation.weights[0] == champion.weights).all()


def test_a_graph_with_loops_is_poked_in_the_same_way(user):
    spec, rng = GraphSpec(recurrent=True), np.random.default_rng(0)
    neat = Neat(spec.layout, 4, add_link=1, add_node=1, rng=0)
    for _ in range(12):
        neat.tell(rng.random(len(neat.ask())))
    graph = max(
        (spec.policy(row, {}, CHROME) for row in neat.ask()), key=lambda g: len(g.wiring.ids)
    )
    inputs = rng.normal(size=(200, 6))
    assert (graph.with_links(graph.wiring.weights).actions(inputs) == graph.actions(inputs)).all()
    graph.save("graph.json")
    user.drop("graph.json")
    user.click("Poke it", "distance")
    page = user.workshop.poke
    user.viewer.look()
    user.viewer.click(spot := page.editor.diagram.spots[6])
    user.point(spot)
    user.find("positive")
    user.viewer.wait(0.1)
    wiring = page.sandbox.pokes.brain.wiring
    assert {0, graph.wiring.ids[6]}.isdisjoint(wiring.ids[wiring.sources])
    assert len(wiring.weights) > 0


def test_its_world_can_be_changed(user):
    user.click("Poke a brain")
    sandbox = user.workshop.poke.sandbox
    user.click("distance", "3 large cacti")
    user.viewer.until(lambda: sandbox.has_crashed)
    assert SHAPES[int(sandbox.simulation.dinos["killer"][0])].name == "3 large cacti"
    user.click("Undo all", "low bird")
    for name in ("Speed", "Fog"):
        x, y = user.find(name)
        user.drag((x + 80, y), (2000, y))
    user.viewer.wait(0.1)
    course = sandbox.simulation.courses.state[0]
    assert (course["speed"], course["noise"]) == (20, 0.1)
    game_now = {"start_speed": 20, "top_speed": 20, "noise": 0.1}
    assert survival(user) == game.report(game.load(), courses=200, **game_now)["survival"] < 0.5
