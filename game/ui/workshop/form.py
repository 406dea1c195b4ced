"""A field on the page: its label, its choices, its text box, and a line of help or its error."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from pygame import FRect

from game.training.drafts import Draft
from game.ui import theme
from game.ui.workshop.editor import Editor
from game.ui.workshop.fields import Field, Values
from game.ui.workshop.widgets import CHIP, ERROR, SPACE, Choice, Widgets

LABEL_WIDTH, LEAST_BOX = 118, 150


@dataclass(frozen=True)
class FieldRow:
    widgets: Widgets
    field: Field
    draft: Draft
    change: Callable[[Values], object]
    label: str
    owner: str = ""  # tells its text box from that of the same field elsewhere on the page

    def height(self, width: float) -> float:
        body, _, below = self._places(FRect(0, 0, width, 0))
        return below + self.widgets.canvas.size_of(self._note, body.width)[1]

    def draw(self, rect: FRect) -> None:
        widgets, field, canvas = self.widgets, self.field, self.widgets.canvas
        body, box, below = self._places(rect)
        if self.label:
            canvas.text(self.label, (rect.left, rect.top + CHIP / 2), theme.NORMAL)
        widgets.chips(body, self._choices)
        is_wrong = field.name in self.draft.errors
        if field.has_box(self.draft):
            editor = Editor(
                self.owner + field.name,
                field.typed(self.draft),
                lambda text: self.change({field.name: field.parse(text) if text.strip() else None}),
                widgets.release,
                is_selected=field.name not in ("fitness", "derive"),
            )
            widgets.text_box(box, editor, field.example, is_wrong)
        canvas.paragraph(
            self._note, body.move_to(top=below), colour=ERROR if is_wrong else theme.MUTED
        )

    @property
    def _choices(self) -> list[Choice]:
        return [
            Choice(option.label, partial(self.change, option.values), option.hint, option.on)
            for option in self.field.options(self.draft)
        ]

    @property
    def _note(self) -> str:
        if error := self.field.error(self.draft):
            return error
        hints = [choice.hint for choice in self._choices if choice.on and choice.hint]
        return hints[0] if hints and self.field.name != "sensors" else self.field.help

    def _places(self, rect: FRect) -> tuple[FRect, FRect, float]:
        """The room right of the label, the text box, and the y below them."""
        indent = LABEL_WIDTH * bool(self.label)
        body = FRect(rect.left + indent, rect.top, rect.width - indent, rect.height)
        last = self.widgets.flow(body, self._choices)[-1]
        box = FRect(last.right + SPACE, last.top, body.right - last.right - SPACE, CHIP)
        if self.field.has_box(self.draft) and box.width < LEAST_BOX:
            box = FRect(body.left, last.bottom + SPACE, body.width, CHIP)
        return body, box, box.bottom + 2
