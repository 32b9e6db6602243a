"""A dialog with a cursor on one of several lines."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Region

from lexcurate.screens.dialogs.dialog import Dialog
from lexcurate.screens.drawing.spans import Line
from lexcurate.screens.widgets.styled_lines import Lines


class ChoiceLines(Lines):
    cursor = 0

    def ground_of(self, number: int) -> str:
        return "cursor" if number == self.cursor else "plain"


class Choices(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "step(1)", priority=True),
        Binding("up,k", "step(-1)", priority=True),
        Binding("pagedown", "step(10)", priority=True),
        Binding("pageup", "step(-10)", priority=True),
        Binding("enter", "choose", priority=True),
    ]
    HINT = "↑ ↓ move · enter chooses · esc cancels"

    def __init__(self, cursor: int = 0) -> None:
        super().__init__()
        self.cursor = cursor
        self._choices = ChoiceLines(self._draw, id="choices")

    def choices(self, width: int) -> list[Line]:
        raise NotImplementedError

    def preface(self, width: int) -> list[Line]:
        return []

    async def action_choose(self) -> None:
        """Enter."""

    async def clicked(self, x: int) -> None:
        await self.action_choose()

    def contents(self) -> ComposeResult:
        yield Lines(self.preface, id="preface")
        yield self._choices

    def action_step(self, offset: int) -> None:
        self.cursor = max(min(self.cursor + offset, len(self.choices(80)) - 1), 0)
        self.redraw()
        self._choices.scroll_to_region(Region(0, self.cursor, 1, 1), animate=False)

    def redraw(self) -> None:
        for lines in self.query(Lines):
            lines.sync()

    async def on_click(self, event: events.Click) -> None:
        number = event.screen_y - self._choices.region.y + self._choices.scroll_offset.y
        if event.widget is self._choices and number < len(self._choices.lines):
            self.action_step(number - self.cursor)
            await self.clicked(event.screen_x - self._choices.region.x)

    def _draw(self, width: int) -> list[Line]:
        self._choices.cursor = self.cursor
        lines = enumerate(self.choices(width - 2))
        return [[("▌ " if number == self.cursor else "  ", "accent"), *line] for number, line in lines]
