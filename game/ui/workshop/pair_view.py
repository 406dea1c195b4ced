"""Two runs side by side, their curves on one chart, and what may be concluded."""

from collections.abc import Callable

import numpy as np
from pygame import FRect

from game.sweeps.comparison import EXAM_COURSES, SEEDS, Repeats
from game.ui import theme
from game.ui.canvas import Canvas, columns, take_bottom, take_top
from game.ui.stage import Moment, Stage
from game.ui.workshop.figures import Chart, percent
from game.ui.workshop.pair import Pair
from game.ui.workshop.widgets import BUTTON, ERROR, SPACE, Choice, Widgets, setter

SIDES = "AB"
SIDE_COLOURS = (theme.family_colour(1), theme.family_colour(0))


def draw_badge(canvas: Canvas, rect: FRect, side: int, name: str) -> None:
    canvas.circle((rect.left + 12, rect.centery), 12, SIDE_COLOURS[side])
    canvas.text(
        SIDES[side], (rect.left + 12, rect.centery), theme.NORMAL, theme.BACKGROUND, "center"
    )
    title = name[:1].upper() + name[1:]
    canvas.text(title, (rect.left + 32, rect.centery), theme.NORMAL, room=rect.width - 32)


class PairView:
    def __init__(self, pair: Pair, leave: Callable[[], None]) -> None:
        self.pair, self._leave, self._stage = pair, leave, Stage()

    def draw(self, widgets: Widgets, area: FRect) -> None:
        canvas = widgets.canvas
        upper, lower = take_top(area, area.height * 0.43)
        for side, rect in enumerate(columns(upper, [1, 1])):
            self._draw_side(canvas, rect, side)
        chart, verdict = columns(lower, [lower.width - 370, 360])
        self._draw_chart(canvas, chart)
        self._draw_verdict(widgets, verdict)

    def _draw_side(self, canvas: Canvas, rect: FRect, side: int) -> None:
        pair = self.pair
        heading, stage = take_top(rect, 26, 6)
        if not pair.simulations:
            draw_badge(canvas, heading, side, pair.names[side])
            canvas.box(stage, theme.PANEL, 8)
            return
        simulation = pair.simulations[side]
        dinos = simulation.dinos
        text = f"{simulation.living:,} of {len(dinos):,} alive"
        alive = canvas.text(text, heading.midright, theme.NORMAL, theme.MUTED, "midright")
        heading.width -= alive.width + 12
        draw_badge(canvas, heading, side, pair.names[side])
        colours, leader = np.full(len(dinos), 1 - side), int(dinos["frames"].argmax())
        self._stage.draw(canvas, stage, Moment(simulation.courses, dinos, colours, leader))

    def _draw_chart(self, canvas: Canvas, rect: FRect) -> None:
        pair, repeats = self.pair, self.pair.repeats
        note = f"generation {pair.generation} of {pair.generations}"
        if repeats:
            note = f"mean of {len(repeats.scores)} seeds, with 95% error bars"
        body = canvas.panel(rect, "The best brain's score", note)
        canvas.hint(
            body,
            f"The mean score of each side's best brain so far, on the same {EXAM_COURSES} fresh "
            "courses. After repeating, each thin line is one seed, and the true mean is likely "
            "to lie within the bars.",
        )
        if repeats:
            canvas.still(
                body, repeats.scores.tobytes(), lambda: _draw_repeats(canvas, body, repeats)
            )
            return
        scores = np.array([[each.score["mean"] for each in sides] for sides in pair.seen]).reshape(
            -1, 2
        )
        chart = Chart(canvas, body, pair.generations, scores)
        for side, colour in enumerate(SIDE_COLOURS):
            chart.curve(scores[:, side], colour)

    def _draw_verdict(self, widgets: Widgets, rect: FRect) -> None:
        canvas, pair, repeats = widgets.canvas, self.pair, self.pair.repeats
        title, text = self._verdict()
        body = canvas.panel(rect, title)
        buttons, body = take_bottom(body, BUTTON, SPACE)
        if not pair.is_repeating:
            repeat, body = take_bottom(body, BUTTON, 0)
            hint = "Do both runs again with other luck, to see whether the difference is real."
            widgets.button(repeat, Choice("Repeat on ten seeds", pair.repeat, hint), True)
        else:
            strip, body = take_bottom(body, BUTTON, 0)
            _draw_seeds(canvas, strip.inflate(0, -8), repeats)
        hurry = None if pair.is_hurrying or pair.is_over else setter(pair, "is_hurrying", True)
        choices = Choice("Compare another", self._leave), Choice("Skip to the end", hurry)
        for place, choice in zip(columns(buttons, [1, 1], SPACE), choices, strict=True):
            widgets.button(place, choice)
        for side, last in enumerate(pair.seen[-1] if pair.seen else ()):
            row, body = take_top(body, 26, 2 if canvas.large else 6)
            words = f"Score {last.score['mean']:,.0f}, survival {percent(last.survival)}"
            if repeats:
                mean, wins = repeats.curves[side].mean[-1], repeats.wins(side)
                words = f"Score {mean:,.0f}, ahead on {wins} of {len(repeats.scores)} seeds"
            draw_badge(canvas, row, side, words)
        size = theme.SMALL if canvas.large else theme.NORMAL
        canvas.paragraph(text, body.move(0, 4), size, ERROR if pair.error else theme.MUTED)

    def _verdict(self) -> tuple[str, str]:
        pair, repeats = self.pair, self.pair.repeats
        if pair.error:
            return "It could not go on", pair.error
        if pair.has_verdict and repeats:
            points, often = f"{abs(repeats.lead):,.0f} points", percent(repeats.chance)
            gap = f"Luck alone would make this gap of {points}"
            if repeats.winner is None:
                return "No clear winner", f"{gap} {often} of the time. It proves nothing."
            return f"{SIDES[repeats.winner]} does better", f"{gap} only {often} of the time."
        if pair.is_repeating:
            return f"Seed {pair.seeds_done + 1} of {SEEDS}", "Wait for all ten before you conclude."
        return f"On seed {pair.drafts[0].settings.seed}", "One seed proves little: it may be luck."


def _draw_seeds(canvas: Canvas, rect: FRect, repeats: Repeats | None) -> None:
    """A cell for each seed, which shows the side that ended ahead."""
    cells = columns(rect, [1] * SEEDS, 3)
    for cell in cells:
        canvas.box(cell, theme.RAISED, 4)
    for cell, (a, b) in zip(cells, repeats.scores[..., -1] if repeats else (), strict=False):
        canvas.box(cell, theme.MUTED if a == b else SIDE_COLOURS[int(b > a)], 4)
        letter = "=" if a == b else SIDES[int(b > a)]
        canvas.text(letter, cell.center, theme.NORMAL, theme.BACKGROUND, "center")
        canvas.hint(cell, f"On this seed A scored {a:,.0f} and B scored {b:,.0f}.")


def _draw_repeats(canvas: Canvas, rect: FRect, repeats: Repeats) -> None:
    seeds, _, generations = repeats.scores.shape
    chart = Chart(canvas, rect, generations, repeats.scores)
    for curves in repeats.scores:
        for curve, colour in zip(curves, SIDE_COLOURS, strict=True):
            chart.curve(curve, theme.mix(theme.PANEL, colour, 0.3), 1)
    for side, (colour, curve) in enumerate(zip(SIDE_COLOURS, repeats.curves, strict=True)):
        for at in range(generations - 1, 0, -max(generations // 10, 1)) if seeds > 1 else ():
            beside = (side - 0.5) * generations / 150
            chart.error_bar(at + 1 + beside, curve.low[at], curve.high[at], colour)
        chart.curve(curve.mean, colour, 3.5)
