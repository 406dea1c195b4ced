"""The work behind the window that scale.py times. Each takes a size, and returns the job."""

import time
from pathlib import Path

import numpy as np
import pygame
from scale_jobs import CHAMPION, dino, pupils, write_class, write_traces

from game.evaluation.tournament import hold_tournament
from game.policies.mlp import MlpSpec
from game.training.library import Library
from game.training.run import Run
from game.ui.scenes.evolution import Evolution
from game.ui.scenes.tournament import Spectacle
from game.ui.shell import Shell
from game.ui.workshop.runs import WatchedRuns
from game.ui.workshop.scene import Workshop

SURFACE, TICK = pygame.Surface((1280, 720)), 1 / 60


def wait(shell, condition, tick=TICK):
    while not condition():
        shell.update(tick)
        time.sleep(0.002)


def frames(shell, count=30, tick=TICK):
    """The first frame fills caches, and is left out."""
    shell.draw(SURFACE)

    def job():
        for _ in range(count):
            shell.update(tick)
            shell.draw(SURFACE)
        return count

    return job


def film(ending):
    def prepare(pictures):
        line = f"watch --seed 94001 --record a.{ending} --fps 10 --seconds {pictures / 10}"
        return lambda: dino(line) and None

    return prepare


def evolution(speed, **values):
    run, shell = Run.start({"seed": 94001} | values, Path("run"), 1), Shell()
    shell.push(scene := Evolution(shell, [run], run.another, speed))
    return shell, scene.session


def acts(**values):
    def prepare(population):
        shell, session = evolution(1, population=population, generations=2, **values)
        wait(shell, lambda: session.act, 0)
        session.show(session.acts[-1])  # so that the next generation is bred beforehand
        wait(shell, lambda: isinstance(session.act, session.acts[-1]), 0)

        def job():
            count = 0
            for act in session.acts:
                session.show(act)
                shell.update(0)
                count += frames(shell, 20, 0.15)()
            return count

        return job

    return prepare


def long_story(generations):
    values = {"population": 10, "drills": 2, "frames": 300, "hz": "standard"}
    shell, session = evolution("max", generations=generations, **values)
    wait(shell, lambda: session.generation == generations)
    return frames(shell)


def show_of(count):
    result = hold_tournament({str(n): pupil for n, pupil in enumerate(pupils(count))}, rounds=2)
    return lambda: Spectacle(Shell(), result)


def opening_a_show(count):
    job = show_of(count)
    return lambda: job() and None


def show(count):
    """Every entrant has a lane, so a frame costs in proportion to them."""
    (shell := Shell()).push(show_of(count)())
    job = frames(shell, 60)
    return lambda: job() and None


def workshop():
    shell = Shell()
    shell.push(scene := Workshop(shell, WatchedRuns(shell)))
    return shell, scene


def scan(count):
    write_class(count).rename("brains")
    return lambda: Library().scan() and None


def recordings(count):
    write_traces(count)
    Path(f"{count}-traces").rename("recordings")
    return lambda: Library().recordings([]) and None


def library(count):
    write_class(count).rename("brains")
    shell, scene = workshop()
    scene.turn_to(scene.library)
    wait(shell, lambda: scene.library.brains.entries)
    settle(shell)
    return frames(shell)


def comparison(population):
    shell, scene = workshop()
    scene.new_run.set_up({"seed": 94001, "population": population})
    scene.turn_to(scene.compare)
    scene.compare.generations = 2
    scene.compare.enter()
    shell.draw(SURFACE)
    place = dict(shell.canvas.texts)["Start both"].center
    for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        shell.handle(pygame.Event(kind, button=1, pos=place))
    wait(shell, lambda: len(scene.compare.view.pair.trained) == 2, 0)
    settle(shell)
    return frames(shell, 60)


def poke(units):
    spec = MlpSpec(hidden=(units, units))
    policy = spec.policy(spec.adopt(CHAMPION, np.random.default_rng(0)), {}, CHAMPION.rules)
    shell, scene = workshop()
    scene.poke.take("wide", lambda: policy)
    scene.turn_to(scene.poke)
    wait(shell, lambda: scene.poke.now.result and scene.poke.before.result)
    settle(shell)
    return frames(shell)


def settle(shell):
    """Until a frame starts no more work on other threads."""
    busy = True
    while busy:
        shell.update(0)
        shell.draw(SURFACE)
        start = time.process_time()
        time.sleep(0.05)
        busy = time.process_time() - start > 0.002


JOBS = [
    ("`dino watch --record` of N pictures, as a GIF", 10, film("gif")),
    ("`dino watch --record` of N pictures, as an MP4", 10, film("mp4")),
    ("Opening the show of a tournament of N", 50, opening_a_show),
    ("A second of that show", 30, show),
    ("Listing a library of N brains", 100, scan),
    ("Listing N recorded games", 10, recordings),
]
FRAMES = [
    ("The four acts, with N dinos", 200, acts()),
    ("The four acts, with N graphs", 200, acts(strategy="neat", recurrent=True)),
    ("The window after N generations", 30, long_story),
    ("The library, with N brains", 100, library),
    ("Comparing two runs, one of N dinos", 200, comparison),
    ("Poking a brain with two layers of N", 12, poke),
]
