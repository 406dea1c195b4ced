"""The row in which the chosen stand, from the end of selection through breeding."""

from pygame import FRect

from game.ui.canvas import Point

MOST_PLACES, ROOMY_PLACES = 40, 20
FEET = 52  # below the top of the picture


def places(rect: FRect, members: list[int]) -> dict[int, Point]:
    """Where the feet of each stand."""
    pitch = rect.width / max(len(members), 1)
    return {
        member: (rect.left + (number + 0.5) * pitch, rect.top + FEET)
        for number, member in enumerate(members)
    }


def on_show(chosen: list[int], wanted: list[int], room: int = MOST_PLACES) -> list[int]:
    """The fittest of the `chosen`, of whom the last give way to any that are `wanted`."""
    extra = [one for one in chosen[room - len(wanted) :] if one in wanted]
    return [one for one in chosen if one not in extra][: room - len(extra)] + extra


def size(count: int) -> float:
    """Of a dot of each sprite, when so many stand in the row."""
    return 1.9 if count <= ROOMY_PLACES else 1.35


def between(start: Point, end: Point, share: float, hop: float = 0) -> Point:
    x, y = (a + (b - a) * share for a, b in zip(start, end, strict=True))
    return x, y - 4 * hop * share * (1 - share)
