"""One entry in every list that holds it, decided side by side."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Button

from lexcurate.screens.dialogs.choices import Choices
from lexcurate.screens.dialogs.dialog import buttons
from lexcurate.screens.drawing.rows import decision_of, fit_role
from lexcurate.screens.drawing.spans import Line, bar, clipped, padded
from lexcurate.screens.state.row_cache import Entry

_AFTER_A_CLICK = {None: "accept", "accept": "reject", "reject": "clear"}


class OverlapDialog(Choices):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(action[0], f"mark('{action}')", priority=True) for action in _AFTER_A_CLICK.values()
    ]
    HEADING = "Side by side"
    HINT = "a accepts · r rejects · c clears · enter saves · esc cancels"

    def __init__(self, entries: list[Entry], decide: Callable[[list[tuple[Entry, str]]], None]) -> None:
        super().__init__()
        self._entries, self._decide = entries, decide
        self._marked: dict[int, str] = {}

    def contents(self) -> ComposeResult:
        yield from super().contents()
        yield buttons("Save")

    def preface(self, width: int) -> list[Line]:
        return [[(clipped(self._entries[0].entry, width), "strong")], []]

    def choices(self, width: int) -> list[Line]:
        return [
            [
                (padded(entry.list, width - 49), "plain"),
                (f" {f'rank {entry.rank:,}':>15} {'kept' if entry.kept else ' out'}  {entry.fit:.2f} ", "muted"),
                *bar(entry.fit, 8, fit_role(entry.fit)),
                ("  ", "plain"),
                *decision_of(entry),
            ]
            for entry in self._entries
        ]

    def action_mark(self, action: str, offset: int = 1) -> None:
        decision, self._marked[self.cursor] = None if action == "clear" else action, action
        self._entries[self.cursor] = replace(self._entries[self.cursor], decision=decision, conflict=False)
        self.action_step(offset)

    async def clicked(self, x: int) -> None:
        self.action_mark(_AFTER_A_CLICK[self._entries[self.cursor].decision], 0)

    @on(Button.Pressed, "#submit")
    async def action_choose(self) -> None:
        if self.is_active and self._marked:
            self._decide([(self._entries[number], action) for number, action in sorted(self._marked.items())])
        self.action_close()

    @on(Button.Pressed, "#cancel")
    def _cancel(self) -> None:
        self.action_close()
