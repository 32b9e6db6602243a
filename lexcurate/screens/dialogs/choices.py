"""The base of a dialog with a cursor on one of several lines."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Region

from lexcurate.screens.dialogs.dialog import Dialog
from lexcurate.screens.drawing.spans import Line
from lexcurate.screens.widgets.styled_lines import Lines

_GUTTER = 2
_ANY_WIDTH = 80
"""For counting the choices, whose number does not depend on the width."""


class ChoiceLines(Lines):
    """Lines of which one has the cursor's background."""

    cursor = 0

    def background_of(self, index: int) -> str:
        return "cursor" if index == self.cursor else "plain"


class ChoiceDialog(Dialog):
    """A preface, and under it a line for each choice. `cursor` is the index of the choice in hand."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", priority=True),
        Binding("up,k", "move(-1)", priority=True),
        Binding("pagedown", "move(10)", priority=True),
        Binding("pageup", "move(-10)", priority=True),
        Binding("enter", "choose", priority=True),
    ]
    HINT = "↑ ↓ move · enter chooses · esc cancels"

    def __init__(self, cursor: int = 0) -> None:
        super().__init__()
        self.cursor = cursor
        self._choice_lines = ChoiceLines(self._draw_with_cursor, id="choices")

    def draw_preface(self, width: int) -> list[Line]:
        return []

    def draw_choices(self, width: int) -> list[Line]:
        """Return one line for each choice."""
        raise NotImplementedError

    async def action_choose(self) -> None:
        """Act on enter. By default, nothing happens."""

    async def click_choice(self) -> None:
        """Act on a click, which has already moved the cursor. By default, it is the same as enter."""
        await self.action_choose()

    def contents(self) -> ComposeResult:
        yield Lines(self.draw_preface, id="preface")
        yield self._choice_lines

    def redraw(self) -> None:
        for widget in self.query(Lines):
            widget.sync()

    def action_move(self, offset: int) -> None:
        last_index = len(self.draw_choices(_ANY_WIDTH)) - 1
        self.cursor = max(min(self.cursor + offset, last_index), 0)
        self.redraw()
        self._choice_lines.scroll_to_region(Region(0, self.cursor, 1, 1), animate=False)

    async def on_click(self, event: events.Click) -> None:
        widget = self._choice_lines
        index = event.screen_y - widget.region.y + widget.scroll_offset.y
        if event.widget is widget and index < len(widget.lines):
            self.action_move(index - self.cursor)
            await self.click_choice()

    def _draw_with_cursor(self, width: int) -> list[Line]:
        self._choice_lines.cursor = self.cursor
        lines = []
        for index, choice in enumerate(self.draw_choices(width - _GUTTER)):
            gutter = "▌ " if index == self.cursor else "  "
            lines.append([(gutter, "accent"), *choice])
        return lines
