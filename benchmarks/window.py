"""The window

A real window. A frame's time runs from the update to the end of the flip, over a minute and a half
at automatic speed. Its target is a time and not a ratio, so a busy host is enough to miss it.
"""

import tempfile
import threading
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import psutil
from common import row

from game.training.run import Run
from game.ui import window
from game.ui.lab.session import Session
from game.ui.scenes.evolution import Evolution
from game.ui.shell import Shell


class Timed(Shell):
    """Notes how long each picture took, from the start of its tick to its arrival on screen."""

    def __init__(self, stop):
        super().__init__()
        self.stop, self.work, self.answers, self.memory = stop, [], [], {}
        self.pressed, self.by_act = None, defaultdict(list)

    def update(self, seconds):
        self.started = time.perf_counter()
        super().update(seconds)
        if self.scenes:
            session = self.scenes[0].session
            if session.generation % 50 < 10:
                self.memory[session.generation] = psutil.Process().memory_info().rss / 2**20
            if self.stop(self):
                self.quit()

    def handle(self, event):
        self.pressed = getattr(event, "sent", self.pressed)
        super().handle(event)

    def shown(self):
        now = time.perf_counter()
        self.work.append(now - self.started)
        if self.scenes and (act := self.scenes[0].session.act):
            self.by_act[act.title].append(self.work[-1])
        if self.pressed:
            self.answers.append(now - self.pressed)
            self.pressed = None


def new_run(folder, **values):
    return Run.start({"seed": 7} | values, Path(tempfile.mkdtemp(dir=folder)), None)


def watch(run, speed, stop=lambda shell: False, keys=False):
    import pygame

    def press():
        while not time.sleep(0.7) and shell.scenes:
            for kind in (pygame.KEYDOWN, pygame.KEYUP):
                pygame.event.post(pygame.Event(kind, key=pygame.K_b, sent=time.perf_counter()))

    shell = Timed(stop)
    shell.push(Evolution(shell, [run], run.another, speed, exit_when_done=True))
    if keys:
        threading.Thread(target=press, daemon=True).start()
    start = time.perf_counter()
    window.show(shell, shell.shown)
    return shell, time.perf_counter() - start


def headless(run):
    start = time.perf_counter()
    while not run.trainer.done:
        run.step()
    return time.perf_counter() - start


def arc(folder, seed):
    """The seconds that automatic speed takes to show a run to its end, as a film counts them."""
    session, ticks = Session(new_run(folder, seed=seed), "auto"), 0
    while not session.is_finished:
        session.update(1 / 60)
        time.sleep(session.is_waiting / 1000)
        ticks += not session.is_waiting
    session.close()
    return ticks / 60, session.generation


def main(folder):
    headless(new_run(folder, generations=1))
    shell, _ = watch(new_run(folder, population=2000), "auto", lambda shell: len(shell.work) > 5400)
    for act, work in shell.by_act.items():
        typical, slow = 1000 * np.percentile(work, [50, 99])
        result = f"median {typical:.1f} ms, 99% under {slow:.1f} ms"
        row(f"A frame of {act}: 2,000 dinos, 1280x720", result, "8.3 ms", slow < 1000 / 120)

    arcs, generations = zip(*(arc(folder, seed) for seed in range(91_001, 91_006)), strict=True)
    result = f"median {np.median(arcs):.0f} s, from {min(arcs):.0f} to {max(arcs):.0f}"
    result += f", for {min(generations)} to {max(generations)} generations"
    row("Automatic speed to the end, 5 seeds", result, "about 120 s")

    for population, generations in ((200, 1000), (2000, 150)):
        settings = {"population": population, "generations": generations}
        shell, seconds = watch(new_run(folder, **settings), "max", keys=True)
        share, answer = headless(new_run(folder, **settings)) / seconds, 1000 * max(shell.answers)
        row(f"Max speed, {population:,} dinos", f"{share:.0%} of headless", "70%", share >= 0.7)
        row("Slowest answer to a key meanwhile", f"{answer:.0f} ms", "100 ms", answer < 100)
        if generations == 1000:
            early, late = (
                next(mb for at, mb in shell.memory.items() if at >= n) for n in (200, 950)
            )
            result = f"{early:.0f} MB at generation 200, {late:.0f} MB at 950"
            row("Memory", result, "flat", late < 1.05 * early)


if __name__ == "__main__":
    assert window.has_display()
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
