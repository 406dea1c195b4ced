"""A brain at work, in which units can be switched off and weights dragged."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from game.evaluation.sandbox import Pokes
from game.policies.interface import Wiring
from game.ui import theme
from game.ui.canvas import Point, columns, take_bottom
from game.ui.decision import Decision
from game.ui.panels.network import draw_network
from game.ui.workshop.diagram import Diagram
from game.ui.workshop.widgets import CHIP, Drag, Widgets

DRAG_FOR_GREATEST = 100  # how far the mouse goes to add the `_greatest` weight


class BrainEditor:
    def __init__(self, change: Callable[..., None]) -> None:
        self._change = change
        self.link: int | None = None  # the one that was last grabbed
        self.diagram: Diagram | None = None  # as last drawn

    def draw(
        self, widgets: Widgets, rect: FRect, pokes: Pokes, decision: Decision
    ) -> tuple[int, str] | None:
        """Returns the unit under the mouse, unless that is a sensor, and its name."""
        canvas, wiring = widgets.canvas, pokes.original.wiring
        if wiring is None:
            draw_network(canvas, rect, decision)
            return None
        body = canvas.panel(rect, "Brain", "click a sensor or a unit to switch it off")
        footer, body = take_bottom(body, CHIP, 2)
        self.diagram = diagram = Diagram(canvas, body, wiring, pokes.original.sensors)
        units, mouse = range(len(diagram.spots)), (-1, -1) if widgets.is_dragging else canvas.mouse
        pointed = next((unit for unit in units if diagram.place_of(unit).collidepoint(mouse)), None)
        near = diagram.link_at(mouse) if pointed is None else None

        diagram.draw_links(pokes.link_weights)
        for link in {*pokes.weights, self.link, near}:
            if link is not None:
                hue = theme.POSITIVE if pokes.link_weights[link] > 0 else theme.NEGATIVE
                canvas.line(diagram.ends_of(link), theme.WHITE, 5)
                canvas.line(
                    diagram.ends_of(link), hue if pokes.link_weights[link] else theme.PANEL, 3
                )
        widgets.grabbable(body, partial(self._grab, diagram, pokes))
        values = pokes.unit_values(decision.inputs, decision.memory).tolist()
        for unit in units:
            is_action = unit >= diagram.first_action
            is_lit = (
                unit - diagram.first_action == decision.action if is_action else unit == pointed
            )
            diagram.draw_unit(unit, values[unit], is_lit)
            if unit in pokes.off:
                diagram.draw_off(unit)
            if not is_action:
                switch = partial(self._change, off=pokes.off ^ {unit})
                widgets.clickable(diagram.place_of(unit), switch)
        self._draw_weight(widgets, footer, diagram, pokes, self.link if near is None else near)
        if pointed is None or pointed < len(diagram.labels):
            return None
        return pointed, diagram.name_of(pointed)

    def _draw_weight(
        self, widgets: Widgets, rect: FRect, diagram: Diagram, pokes: Pokes, link: int | None
    ) -> None:
        canvas, wiring = widgets.canvas, diagram.wiring
        if link is None:
            text = "Drag a link up or down to change its weight."
            canvas.text(text, rect.midleft, colour=theme.MUTED, room=rect.width)
            return
        ends = (diagram.name_of(int(units[link])) for units in (wiring.sources, wiring.targets))
        weight, most = pokes.weights.get(link, wiring.weights[link]), 2 * _greatest(wiring, link)
        label, slider, reading = columns(rect, [140, rect.width - 266, 118], 4)
        canvas.text(" to ".join(ends), label.midleft, room=label.width)
        widgets.slider(slider, weight, (-most, most), 0.01, partial(self._set, pokes, link))
        was = f", was {wiring.weights[link]:.2f}" * (link in pokes.weights)
        canvas.text(f"{weight:.2f}{was}", reading.midright, anchor="midright")

    def _grab(self, diagram: Diagram, pokes: Pokes, start: Point) -> Drag | None:
        self.link = link = diagram.link_at(start)
        if link is None:
            return None
        weight = pokes.weights.get(link, float(diagram.wiring.weights[link]))
        gain = _greatest(diagram.wiring, link) / DRAG_FOR_GREATEST
        return lambda point: self._set(pokes, link, weight + gain * (start[1] - point[1]))

    def _set(self, pokes: Pokes, link: int, weight: float) -> None:
        self._change(weights=pokes.weights | {link: weight})


def _greatest(wiring: Wiring, link: int) -> float:
    """Among the links into the same unit."""
    return float(abs(wiring.weights[wiring.targets == wiring.targets[link]]).max(initial=0.5))
