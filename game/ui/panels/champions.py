"""The decision maps of successive champions, side by side."""

from collections.abc import Sequence

import numpy as np
from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas, columns
from game.ui.decision import Decision
from game.ui.lab.milestones import Milestone
from game.ui.panels import decision_map as maps
from game.ui.words import obstacle

MAP_WIDTH = 170
HINT = (
    "What each champion would do, on the ground, with this obstacle at any distance (across) and "
    "at any speed (up). It is the obstacle at which a champion last improved."
)


def draw_champions(canvas: Canvas, rect: FRect, milestones: Sequence[Milestone]) -> None:
    champions = [each for each in milestones if each.champion]
    canvas.still(rect, champions[-1:], lambda: _paint(canvas, rect, champions))


def _paint(canvas: Canvas, rect: FRect, champions: list[Milestone]) -> None:
    shape = next((each.fixed for each in champions[::-1] if each.fixed is not None), 0)
    body = canvas.panel(rect, f"What the champions do, facing {obstacle(shape)}")
    canvas.legend(FRect(body.right - 180, rect.top + 10, 180, 20), maps.LEGEND)
    area = FRect(
        body.left + maps.AXIS_WIDTH,
        body.top + 20,
        body.width - maps.AXIS_WIDTH,
        body.height - 20 - maps.AXIS_HEIGHT,
    )
    canvas.hint(rect, HINT)
    room = int(area.width // MAP_WIDTH)
    picks = np.linspace(0, len(champions) - 1, min(len(champions), room)).round().astype(int)
    for pick, plot in zip(picks, columns(area, [1] * room), strict=False):
        milestone = champions[pick]
        if policy := milestone.champion:
            canvas.text(
                f"generation {milestone.generation}", (plot.left, plot.top - 12), colour=theme.TEXT
            )
            maps.draw_plot(canvas, plot, maps.actions_map(Decision.facing(policy, shape)))
            maps.draw_distance_axis(canvas, plot)
            memory = " The map is that of an empty memory." * bool(policy.spec.memory_size)
            canvas.hint(plot, milestone.sentence + memory)
            if not pick:
                maps.draw_speed_axis(canvas, plot, policy.rules)
