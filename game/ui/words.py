"""Numbers and obstacles as they stand in a sentence."""

from game.world.shapes import SHAPES


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10)
    return f"{number:,}{ending or 'th'}"


def obstacle(shape: int) -> str:
    name = SHAPES[shape].name
    return name if name[0].isdigit() else f"a {name}"


def points(value: float) -> str:
    """Fitness, in few letters whatever its size."""
    if abs(value) >= 1e6:
        return f"{value:.1e}"
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.1f}"
