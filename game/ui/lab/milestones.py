"""What a generation did that none had done before, and new starts. All is from its report."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from game.engine.batches import run_batch
from game.engine.rollout import roll_out
from game.policies.interface import Policy
from game.training.reports import Progress, Report
from game.training.stages import NEW_STARTS, Origin
from game.ui.lab.lineage import Cast
from game.ui.words import counted, obstacle
from game.world.dino import new_dinos
from game.world.shapes import BIRD, FLOOR, SHAPES, STANDING_Y

CACTUS, PAST_BIRD, DUCK, FINISH = FIRSTS = (
    "First over a cactus",
    "First past a bird",
    "First to duck under a bird",
    "First to finish the course",
)
TURNS = {Origin.NOWHERE: "Started over", Origin.CHAMPION: "Back to the champion"}
MIDDLE_BIRD = 7  # the one shape that ducking, and not running, gets under
LONGEST_SEARCH = 20_000  # frames


@dataclass(frozen=True, eq=False)
class Milestone:
    generation: int
    member: int
    title: str
    sentence: str
    frame: int | None = None  # of a first: when in the run it happened
    champion: Policy | None = None
    fixed: int | None = None  # the shape at which a new champion does better than the old


class _Passage(NamedTuple):
    shape: int
    overhead: int  # the frame at which the obstacle is level with the dino
    past: int


class Milestones:
    """A resumed run claims no firsts, for it does not know what came before."""

    def __init__(self, progress: Progress, champion: Policy | None) -> None:
        self._open = [] if progress.history else list(FIRSTS)
        self._champion = champion

    def of(self, report: Report, cast: Cast) -> list[Milestone]:
        generation, found = report.summary.generation, []
        if (origin := report.origin) in TURNS:
            found.append(Milestone(generation, report.contender, TURNS[origin], NEW_STARTS[origin]))
        for title, member, frame in self._feats(report) if self._open else ():
            if title in self._open:
                self._open.remove(title)
                sentence = f"Dino {cast.name(member)} is the {title[0].lower()}{title[1:]}!"
                found.append(Milestone(generation, member, title, sentence, frame))
        if report.summary.champion_generation == generation and not self._is_reigning(report):
            found.append(self._crowning(report, cast))
            self._champion = found[-1].champion
        return found

    def _is_reigning(self, report: Report) -> bool:
        """An elite may beat its own record, which is no news."""
        contender = report.weights[report.contender]
        return self._champion is not None and np.array_equal(self._champion.weights, contender)

    def _feats(self, report: Report) -> Iterator[tuple[str, int, int]]:
        runs, furthest = report.runs, furthest_runner(report)
        passages = _passages(report, furthest)
        for passage in passages:
            is_bird = SHAPES[passage.shape].kind == BIRD
            yield PAST_BIRD if is_bird else CACTUS, furthest, passage.past
        birds = [passage for passage in passages if passage.shape == MIDDLE_BIRD]
        if birds and DUCK in self._open:
            members = np.flatnonzero(
                (runs["frames"] >= birds[0].past) & (runs["frames_ducked"] > 0)
            )
            yield from _duckers(report, members, birds) if len(members) else ()
        if not runs["crashed"][furthest]:
            yield FINISH, furthest, int(runs["frames"][furthest])

    def _crowning(self, report: Report, cast: Cast) -> Milestone:
        member, summary = report.contender, report.summary
        title, fixed, gain = "First champion", None, ""
        if old := self._champion:
            drills, title = report.drills, "New champion"
            tried = run_batch(old.spec, old.weights[None], drills.courses, drills.lengths, 1)[0]
            killers = tried["killer"][(tried["crashed"] == 1) & drills.passes[member]]
            if len(killers):
                fixed = int(np.bincount(killers).argmax())
                title = f"Better at {obstacle(fixed)}"
                gain = (
                    f" It passes {counted(len(killers), 'drill')} in which the old one crashes"
                    f"{', most often' * (len(set(killers)) > 1)} into {obstacle(fixed)}."
                )
        sentence = f"{cast.subject(member)} is the {'new' if old else 'first'} champion: it "
        claim = summary.champion_claim
        if not summary.champion_survived and summary.champion_fitness is None:
            claim = f"scores {summary.champion_score:,.0f} on average on fresh courses"
        sentence += f"{claim}.{gain}"
        policy = report.policy(member)
        return Milestone(summary.generation, member, title, sentence, None, policy, fixed)


def furthest_runner(report: Report) -> int:
    """Of equals, the fittest."""
    return int(np.lexsort((-report.fitness, -report.runs["frames"]))[0])


def _passages(report: Report, member: int) -> list[_Passage]:
    """The obstacles that one dino got past."""
    frames = min(int(report.runs["frames"][member]), LONGEST_SEARCH)
    if not frames:
        return []
    keys = report.policy(member).start(report.course).keys(frames)
    seen = roll_out(new_dinos(1), report.course.copy(), keys).frames
    shapes = {(s.width, s.height, FLOOR - s.y - s.height): n for n, s in enumerate(SHAPES)}
    passages = []
    for last in np.flatnonzero((np.diff(seen["distance"]) > 0) & (seen["distance"][:-1] < 0)):
        overhead = last - round(-seen["distance"][last] / seen["speed"][last])
        shape = shapes[seen[["width", "height", "clearance"]][last].item()]
        passages.append(_Passage(shape, int(overhead), int(last) + 1))
    return passages


def _duckers(
    report: Report, members: np.ndarray, birds: list[_Passage]
) -> Iterator[tuple[str, int, int]]:
    simulation, frame = report.settings.spec.start(report.weights[members], report.course), 0
    for bird in birds:
        simulation.advance(bird.overhead - frame)
        dinos, frame = simulation.dinos, bird.overhead
        is_under = (dinos["ducking"] == 1) & (dinos["y"] == STANDING_Y)
        under = members[is_under & (report.runs["frames"][members] >= bird.past)]
        if len(under):
            yield DUCK, int(under[report.runs["frames"][under].argmax()]), bird.overhead
            return
