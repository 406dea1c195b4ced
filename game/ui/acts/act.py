"""What all acts share: a clock, a caption, and a dino that the viewer may pick."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from pygame import FRect

from game.policies.interface import Policy
from game.ui.canvas import Canvas
from game.ui.lab.generation import Generation
from game.ui.lab.milestones import Milestone
from game.ui.lab.pacing import Tempo
from game.ui.stage import Stage

STEPS = 60  # in which an act that has no frames of its own is stepped through
LOWER_HEIGHT = 208  # of the row of panels below an act's picture


@dataclass(frozen=True)
class View:
    """What an act is lent by the scene."""

    stage: Stage
    panels: set[str]  # those that are open
    pause: Callable[[], object]


class Act(ABC):
    title: ClassVar[str]
    purpose: ClassVar[str]
    seconds: ClassVar[tuple[float, float]]  # in full, and in brief

    def __init__(self, generation: Generation, tempo: Tempo, picked: int | None = None) -> None:
        self.generation, self.is_full = generation, tempo is Tempo.FULL
        self.picked = picked  # the member that the viewer chose; it is kept from act to act
        self.progress, self.pace = 0.0, 1.0

    @property
    def is_over(self) -> bool:
        return self.progress >= 1

    @property
    def is_judged(self) -> bool:
        """Whether the generation's fitness has been shown."""
        return True

    @property
    def is_night(self) -> bool:
        return False

    @property
    def followed(self) -> int:
        return int(self.generation.order[0]) if self.picked is None else self.picked

    @property
    def heir(self) -> int | None:
        """The member of the next generation that the viewer chose."""
        return None

    @property
    @abstractmethod
    def caption(self) -> str: ...

    @property
    def is_news(self) -> bool:
        """Whether the caption tells of a milestone."""
        return False

    def has_shown(self, milestone: Milestone) -> bool:
        return milestone.frame is not None or self.is_judged

    def advance(self, seconds: float, speed: float | None) -> None:
        """With no `speed` the act sets its own."""
        length = self.seconds[0] / speed if speed else self.seconds[not self.is_full]
        self.progress = min(self.progress + seconds / length, 1)

    def step(self) -> None:
        self.progress = min(self.progress + 1 / STEPS, 1)

    def finish(self) -> None:
        self.progress = 1

    def pick(self, member: int | None) -> None:
        self.picked = member

    def pick_next(self, direction: int) -> None:
        self.pick(neighbour(self.generation.order.tolist(), self.followed, direction))

    def brain(self) -> tuple[str, Policy]:
        """The name and brain of the dino that is followed."""
        return self.generation.cast.name(self.followed), self.generation.report.policy(
            self.followed
        )

    @abstractmethod
    def draw(self, canvas: Canvas, rect: FRect, view: View) -> None: ...


def neighbour(order: list[int], member: int, direction: int) -> int:
    return order[min(max(order.index(member) + direction, 0), len(order) - 1)]


def pausing(view: View, action: Callable[[int], object], member: int) -> Callable[[], object]:
    """A click that asks about something also stops the show, so that the answer can be read."""
    return lambda: (action(member), view.pause())
