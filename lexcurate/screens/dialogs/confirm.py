"""Confirm the count before deciding many entries."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from lexcurate.core.display import counted
from lexcurate.screens.dialogs.dialog import Form, buttons
from lexcurate.screens.drawing.spans import Line, clipped, wrapped
from lexcurate.screens.state.row_cache import Picked
from lexcurate.screens.widgets.styled_lines import Lines

_NAMED = 11


class ConfirmDialog(Form):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "yes", priority=True), Binding("n", "close", priority=True)]
    HEADING = "Decide together"
    HINT = "enter or y confirms · esc or n cancels"

    def __init__(self, action: str, name: str, entries: list[Picked], decide: Callable[[], None]) -> None:
        super().__init__()
        self._verb, self._list, self._entries, self._decide = action.capitalize(), name, entries, decide

    def contents(self) -> ComposeResult:
        yield Lines(self._draw, id="question")
        yield buttons(self._verb)

    def action_yes(self) -> None:
        self._submit()

    def submit(self) -> None:
        self._decide()
        self.dismiss()

    def _draw(self, width: int) -> list[Line]:
        count = len(self._entries)
        question = f"{self._verb} {counted(count, 'entry', 'entries')} of {self._list}?"
        named = [[(clipped(f"  {each.entry}", width), "plain")] for each in self._entries[:_NAMED]]
        more = [[(f"  and {count - _NAMED:,} more", "muted")]] if count > _NAMED else []
        return [*wrapped(question, "strong", width), [], *named, *more]
