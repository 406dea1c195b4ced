"""This generation by fitness so far, and the ancestry of the dino that is followed."""

from collections.abc import Callable

from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas, take_bottom
from game.ui.lab.lineage import Lineage
from game.ui.lab.playback import GenerationPlayback
from game.ui.panels.standings import Row, draw_rows, rows_that_fit, shown_ranks
from game.world.unfolding import score


def draw_leaderboard(
    canvas: Canvas,
    rect: FRect,
    playback: GenerationPlayback,
    lineage: Lineage,
    followed: int,
    follow: Callable[[int], object],
) -> None:
    ancestry, body = take_bottom(canvas.panel(rect, "Leaderboard", "click to follow"), 56, 4)
    order, dinos = playback.order.tolist(), playback.dinos
    rows = []
    for rank in shown_ranks(order, followed, rows_that_fit(body)):
        index = order[rank]
        figures = [
            f"{score(dinos['distance'][index]):.0f}",
            str(playback.report.drills.passed[index]),
            f"{playback.fitness[index]:.1f}",
        ]
        crashed = bool(dinos["crashed"][index])
        rows.append(Row(index, rank, lineage.name(index), lineage.colours[index], crashed, figures))
    draw_rows(canvas, body, ("score", "drills", "fitness"), rows, followed, follow)

    canvas.line([ancestry.topleft, ancestry.topright], theme.RAISED)
    ancestors = lineage.ancestors(followed)
    if not ancestors:
        text = f"{lineage.name(followed)} is the first of its line"
        canvas.text(text, ancestry.midleft, colour=theme.MUTED, room=ancestry.width)
        return
    canvas.text("Ancestors", (ancestry.left, ancestry.top + 19), colour=theme.MUTED)
    canvas.text("fitness", (ancestry.left, ancestry.top + 41), colour=theme.MUTED)
    x = ancestry.left + 82
    for name, fitness in ancestors:
        if x + canvas.width_of(name) > ancestry.right:
            break
        written = canvas.text(name, (x, ancestry.top + 19))
        canvas.text(
            f"{fitness:.0f}",
            (written.right, ancestry.top + 41),
            colour=theme.MUTED,
            anchor="midright",
        )
        x = written.right + 14
