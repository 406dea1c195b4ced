"""A generation's run, played again for the eye by the same kernel.

All dinos run in one place. To spread them out, each is shown as it was a moment ago, when it was
as far back along the track as it now stands. Its jumps and its crash are then true to the obstacle.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.engine.rollout import roll_out
from game.training.reports import Report
from game.ui.decision import Decision
from game.ui.stage import pose_numbers
from game.world.lanes import Records
from game.world.shapes import STANDING_Y

MOST_DRAWN = 200
ROWS = 10
NEAREST, SPAN = 60, 800  # how far behind the followed dino the herd begins and ends
LAST_FALL = 25  # frames
KEPT_FRAMES = 200  # enough for the span at the slowest speed


class Obstacle(NamedTuple):
    figure: float
    x: float
    slip: float  # pixels a frame by which it outruns the ground


class Places(NamedTuple):
    """Of each dino in the herd."""

    x: NDArray[np.float64]  # from where the followed dino runs
    y: NDArray[np.float64]
    pose: NDArray[np.intp]
    down_for: NDArray[np.float64]  # frames since it fell; below 0 until then


class Herd:
    """Of a large population it has a sample: those who get furthest, and others evenly by rank."""

    # The last frames: the course, and each dino's height and pose.
    _courses: Records
    _y: NDArray[np.float64]
    _poses: NDArray[np.intp]

    def __init__(self, report: Report) -> None:
        self.report, runs = report, report.runs
        order = np.lexsort((-report.fitness, -runs["frames"]))
        if len(order) > MOST_DRAWN:
            rest = np.linspace(10, len(order) - 1, MOST_DRAWN - 10).astype(int)
            order = np.concatenate([order[:10], order[rest]])
        dice = np.random.default_rng(report.summary.generation)
        self.members = np.concatenate([order[:1], dice.permutation(order[1:])])
        columns, self.rows = np.divmod(np.arange(len(order)), ROWS)
        pitch = min((SPAN - NEAREST) / (columns.max() + 1), 70)
        self._behind = NEAREST + pitch * (columns + 0.6 * dice.random(len(order)))

        self._simulation = report.settings.spec.start(report.weights[self.members], report.course)
        self.course, self.frame = report.course.copy(), 0
        self._last = int((runs["frames"] + runs["crashed"]).max())
        # When the last one crashes the view stands still, and those behind run on to their fate.
        falls = runs["frames"][self.members] + self._behind / np.floor(runs["speed"][self.members])
        self.length = int(falls.max()) + LAST_FALL if runs["crashed"].all() else self._last
        self._restart_log()
        self._place()

    @property
    def is_over(self) -> bool:
        return self.frame >= self.length

    def play(self, frames: int) -> None:
        start, self.frame = self.frame, min(self.frame + frames, self.length)
        frames, simulation = min(self.frame, self._last) - min(start, self._last), self._simulation
        if frames > KEPT_FRAMES:
            simulation.advance(frames - KEPT_FRAMES)
            self._restart_log()
        if frames:
            before = simulation.dinos.copy(), simulation.courses.copy()
            rollout = roll_out(*before, simulation.keys(min(frames, KEPT_FRAMES)))
            self._courses = np.concatenate([self._courses, rollout.course])[-KEPT_FRAMES:]
            self._y = np.concatenate([self._y, rollout.dinos["y"]])[-KEPT_FRAMES:]
            self._poses = np.concatenate([self._poses, pose_numbers(rollout.dinos)])[-KEPT_FRAMES:]
            self.course.state[0] = self._courses[-1]
        self._place()

    def _find_obstacles(self) -> list[Obstacle]:
        """With those that the course has already forgotten, but that the herd has yet to pass."""
        now, ground, found = self._courses[-1], self._courses["ground"], list[Obstacle]()
        for back in range(0, SPAN + 400, 300):
            then = self._courses[ground.searchsorted(ground[-1] - back)]
            slips = np.floor(now["speed"] + then["drift"]) - np.floor(now["speed"])
            moved = now["ground"] - then["ground"] + slips * (now["frame"] - then["frame"])
            known = found[0].x - 70 if found else np.inf
            slots = zip(then["figure"].tolist(), (then["x"] - moved).tolist(), slips, strict=True)
            found[:0] = [Obstacle(*slot) for slot in slots if slot[0] >= 0 and slot[1] < known]
        return found

    def _slip_shares(self, places: NDArray[np.float64], speed: float) -> NDArray[np.float64]:
        """A bird moves over the ground, so beside one a dino keeps time with that bird alone."""
        if not self.obstacles:
            return np.zeros(len(places))
        _, xs, slips = np.array(sorted(self.obstacles, key=lambda each: each.x)).T
        beside = np.maximum.accumulate((xs[:, None] + [-45, 45]).ravel())
        shares = np.interp(places, beside, (slips / (speed + slips)).repeat(2))
        nearest = np.abs(xs[:, None] - places).min(axis=0)
        return np.asarray(shares * np.clip(1.4 - nearest / 160, 0, 1))

    def _restart_log(self) -> None:
        dinos = self._simulation.dinos
        self._courses = self._simulation.courses.state.copy()
        self._y, self._poses = dinos["y"][None].copy(), pose_numbers(dinos)[None]

    def _place(self) -> None:
        now, runs = self._courses[-1], self.report.runs
        ground, frames = self._courses["ground"], self._courses["frame"]
        speed = np.floor(now["speed"])
        behind = self._behind - speed * max(self.frame - self._last, 0)
        self.obstacles = self._find_obstacles()
        back = behind - np.maximum(behind, 0) * self._slip_shares(now["dino_x"] - behind, speed)
        reached = ground[-1] - back
        at = np.interp(reached, ground, np.arange(len(ground)))
        lanes, earlier = np.arange(len(at)), at.astype(int)
        later = np.minimum(earlier + 1, len(ground) - 1)
        y = self._y[earlier, lanes] + (at - earlier) * (
            self._y[later, lanes] - self._y[earlier, lanes]
        )
        crash = np.where(runs["crashed"], runs["frames"] + 1, np.inf)[self.members]
        beyond = reached - np.interp(crash, frames, ground, left=-1e9, right=1e9)
        x = -behind - np.maximum(beyond, 0)
        self.places = Places(
            x, np.minimum(y, STANDING_Y), self._poses[earlier, lanes], beyond / speed
        )

        self.fallen = (runs["crashed"] == 1) & (runs["frames"] < self.frame)
        if not self.is_over:
            self.fallen[self.members] = beyond >= 0


class Runner:
    """The one dino that is followed. It runs at the head of the herd, in the present."""

    def __init__(self, report: Report, member: int) -> None:
        self.member, self.policy, self._run = member, report.policy(member), report.runs[member]
        self._outcome = report.runs[member : member + 1]
        self._simulation, self._frame = self.policy.start(report.course), 0

    def go_to(self, frame: int) -> None:
        """Its own game stops short of its last frame, so that its last decision stays on show."""
        last = int(self._run["frames"] + self._run["crashed"]) - 1
        if (frames := min(frame, last) - min(self._frame, last)) > 0:
            self._simulation.advance(frames)
        self._frame, self.has_ended = frame, frame > last

    @property
    def dinos(self) -> Records:
        """An array of one."""
        return self._outcome if self.has_ended else self._simulation.dinos

    def decision(self, name: str) -> Decision:
        ending = ", as it crashed" * bool(self.dinos["crashed"][0])
        return Decision.of(self.policy, self._simulation, 0, name + ending)
