"""The dialog that confirms a decision on the marked rows."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from lexcurate.core.display import counted
from lexcurate.screens.dialogs.dialog import Form, buttons
from lexcurate.screens.drawing.spans import Line, clip, wrap
from lexcurate.screens.state.table.row_cache import EntryRef
from lexcurate.screens.widgets.styled_lines import Lines

_MOST_NAMED = 11
"""How many of the entries are listed under the question."""


class ConfirmDialog(Form):
    """Shows how many entries would be decided, and the first few. Confirming calls `decide`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "submit", priority=True),
        Binding("n", "close", priority=True),
    ]
    HEADING = "Decide together"
    HINT = "enter or y confirms · esc or n cancels"

    def __init__(self, verdict: str, list_name: str, refs: list[EntryRef], decide: Callable[[], None]) -> None:
        super().__init__()
        self._verb = verdict.capitalize()
        self._list_name = list_name
        self._refs = refs
        self._decide = decide

    def contents(self) -> ComposeResult:
        yield Lines(self._draw_question, id="question")
        yield buttons(self._verb)

    def submit(self) -> None:
        self._decide()
        self.dismiss()

    def _draw_question(self, width: int) -> list[Line]:
        count = len(self._refs)
        lines = wrap(f"{self._verb} {counted(count, 'entry', 'entries')} of {self._list_name}?", "strong", width)
        lines.append([])
        for ref in self._refs[:_MOST_NAMED]:
            lines.append([(clip(f"  {ref.entry}", width), "plain")])
        if count > _MOST_NAMED:
            lines.append([(f"  and {count - _MOST_NAMED:,} more", "muted")])
        return lines
