"""The dialog that decides one entry in every list that holds it, side by side."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Button

from lexcurate.screens.dialogs.choices import ChoiceDialog
from lexcurate.screens.dialogs.dialog import buttons
from lexcurate.screens.drawing.rows import decision_label, fit_role
from lexcurate.screens.drawing.spans import Line, bar, clip, pad, spaces
from lexcurate.screens.state.table.row_cache import Entry

_VERDICT_AFTER_CLICK = {None: "accept", "accept": "reject", "reject": "clear"}
"""By the decision that the entry had."""
_FIGURES_WIDTH = 49
"""The cells at the right of a list's name, for the entry's rank, fit and decision."""
_BAR_WIDTH = 8


class OverlapDialog(ChoiceDialog):
    """A line for the entry in each list. Nothing is saved until enter gives `decide` the verdicts, as one batch."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "decide('accept')", priority=True),
        Binding("r", "decide('reject')", priority=True),
        Binding("c", "decide('clear')", priority=True),
    ]
    HEADING = "Side by side"
    HINT = "a accepts · r rejects · c clears · enter saves · esc cancels"

    def __init__(self, entries: list[Entry], decide: Callable[[list[tuple[Entry, str]]], None]) -> None:
        super().__init__()
        self._entries = entries
        self._decide = decide
        self._verdicts: dict[int, str] = {}
        """By index in `_entries`."""

    def contents(self) -> ComposeResult:
        yield from super().contents()
        yield buttons("Save")

    def draw_preface(self, width: int) -> list[Line]:
        return [[(clip(self._entries[0].entry, width), "strong")], []]

    def draw_choices(self, width: int) -> list[Line]:
        return [_entry_line(entry, width) for entry in self._entries]

    def action_decide(self, verdict: str) -> None:
        self._set_verdict(verdict)
        self.action_move(1)

    async def click_choice(self) -> None:
        self._set_verdict(_VERDICT_AFTER_CLICK[self._entries[self.cursor].decision])
        self.redraw()

    @on(Button.Pressed, "#submit")
    async def action_choose(self) -> None:
        if self.is_active and self._verdicts:
            self._decide([(self._entries[index], verdict) for index, verdict in sorted(self._verdicts.items())])
        self.action_close()

    @on(Button.Pressed, "#cancel")
    def _cancel(self) -> None:
        self.action_close()

    def _set_verdict(self, verdict: str) -> None:
        self._verdicts[self.cursor] = verdict
        decision = None if verdict == "clear" else verdict
        self._entries[self.cursor] = replace(self._entries[self.cursor], decision=decision, conflict=False)


def _entry_line(entry: Entry, width: int) -> Line:
    rank = f"rank {entry.rank:,}"
    outcome = "kept" if entry.kept else "out"
    return [
        (pad(entry.list, width - _FIGURES_WIDTH), "plain"),
        (f" {rank:>15} {outcome:>4}  {entry.fit:.2f} ", "muted"),
        *bar(entry.fit, _BAR_WIDTH, fit_role(entry.fit)),
        spaces(2),
        *decision_label(entry),
    ]
