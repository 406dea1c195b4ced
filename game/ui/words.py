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


def listed(parts: list[str]) -> str:
    return ", and ".join([", ".join(parts[:-1]), parts[-1]]) if len(parts) > 1 else parts[0]


def rounded(value: float) -> str:
    """For an axis."""
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:.{int(abs(value) < 10 * size)}f}{letter}"
    return f"{value:.0f}"


def points(value: float) -> str:
    """Fitness, in few letters whatever its size."""
    if abs(value) >= 1e6:
        return f"{value:.1e}"
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.1f}"


def addition(part: float, total: float) -> tuple[str, str, str]:
    """A part, the rest and their total in points, rounded so that the figures add up."""
    return points(part), points(float(round(total, 1) - round(part, 1))), points(total)
