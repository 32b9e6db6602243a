"""The bases of widgets that draw lines of spans."""

from collections.abc import Callable
from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from textual.binding import Binding, BindingType
from textual.cache import LRUCache
from textual.geometry import Size
from textual.screen import Screen
from textual.scroll_view import ScrollView
from textual.strip import Strip

from lexcurate.core.display import printable
from lexcurate.screens.drawing.spans import ROLES, Line

_STRIPS_CACHED = 512


class InkedScreen(Screen[None]):
    """Holds the roles' styles for all its widgets. Styling every role on every widget slowed the first paint."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {f"ink--{role}" for role in (*ROLES, "cursor", "band")}

    def ink(self, role: str) -> Style:
        return self.get_component_rich_style(f"ink--{role}")


class StyledLines(ScrollView, can_focus=False):
    """Turns roles into the styles of the stylesheet."""

    ALLOW_SELECT = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._strips: LRUCache[object, Strip] = LRUCache(_STRIPS_CACHED)

    def strip(self, line: Line, ground: str = "plain") -> Strip:
        """`ground` is the role that gives the whole line its background."""
        key = (tuple(line), ground, self.size.width)
        if (strip := self._strips.get(key)) is None:
            strip = self._strips[key] = self._inked(line, ground)
        return strip

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._strips.clear()

    def _inked(self, line: Line, ground: str) -> Strip:
        screen = self.screen
        assert isinstance(screen, InkedScreen)
        base = self.rich_style if ground == "plain" else screen.ink(ground)
        shared = Style(bgcolor=base.bgcolor, bold=base.bold or None)
        segments = [Segment(printable(text), screen.ink(role) + shared) for text, role in line if text]
        return Strip(segments).adjust_cell_length(self.size.width, base).simplify()

    def sync(self) -> None:
        """Catch up with the model."""

    def on_resize(self) -> None:
        self.sync()


class Lines(StyledLines):
    """Shows whatever `draw` gives for the widget's width, and repaints only if that has changed."""

    def __init__(self, draw: Callable[[int], list[Line]], id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw = draw
        self.lines: list[Line] = []

    def sync(self) -> None:
        width = self.scrollable_content_region.width
        if width and (lines := self._draw(width)) != self.lines:
            self.lines = lines
            self.virtual_size = Size(0, len(lines))
            self.refresh()

    def ground_of(self, number: int) -> str:
        return "plain"

    def render_line(self, y: int) -> Strip:
        number = y + self.scroll_offset.y
        return self.strip(self.lines[number], self.ground_of(number)) if number < len(self.lines) else self.strip([])


class Page(Lines, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "scroll_down", show=False),
        Binding("k", "scroll_up", show=False),
    ]
