"""What the parts of the library share: a list whose rows can be chosen and ticked."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas, columns, take_top
from game.ui.workshop.widgets import Scroll, Widgets, setter

ROW = 36


class Listing:
    def __init__(self, headings: Mapping[str, float], tick_hint: str) -> None:
        """`headings` has each column's width. The first takes the room that is left."""
        self._headings, self._tick_hint, self._scroll = headings, tick_hint, Scroll()
        self.chosen: Path | None = None
        self.ticked: set[Path] = set()
        self._is_sought = False

    def reveal(self, path: Path) -> None:
        self.chosen, self._is_sought = path, True

    def rows(
        self, widgets: Widgets, rect: FRect, paths: Sequence[Path]
    ) -> Iterator[tuple[int, list[FRect]]]:
        """Those in view, each with its cells."""
        canvas = widgets.canvas
        heading, rect = take_top(rect, 20, 2)
        for text, cell in zip(self._headings, self._cells(heading), strict=True):
            canvas.text(text, cell.midleft, colour=theme.MUTED)
        if self._is_sought and self.chosen in paths:
            self._scroll.wanted, self._is_sought = paths.index(self.chosen), False
        for index, row in widgets.rows(rect, self._scroll, [ROW] * len(paths)):
            path = paths[index]
            hovered = widgets.clickable(row, setter(self, "chosen", path))
            if hovered or path == self.chosen:
                canvas.box(row, theme.HOVER if path == self.chosen else theme.RAISED, 6)
            tick = partial(self.ticked.symmetric_difference_update, {path})
            widgets.tick_box(
                FRect(row.topleft, (ROW, ROW)), path in self.ticked, tick, self._tick_hint
            )
            yield index, self._cells(row)

    def _cells(self, row: FRect) -> list[FRect]:
        _, *widths = self._headings.values()
        spare = row.width - ROW - sum(widths) - 8 * len(widths)
        return columns(
            FRect(row.left + ROW, row.top, row.width - ROW, row.height), [spare, *widths], 8
        )


def draw_date(canvas: Canvas, cell: FRect, saved: datetime | None) -> None:
    text = "built in"
    if saved:
        is_today = saved.date() == datetime.now().date()
        text = f"today {saved:%H:%M}" if is_today else f"{saved.day} {saved:%b %Y}"
    canvas.text(text, cell.midleft, colour=theme.MUTED)
