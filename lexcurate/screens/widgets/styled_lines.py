"""The bases of every widget and screen that shows lines of spans."""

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
from lexcurate.screens.drawing.blocks import Block
from lexcurate.screens.drawing.spans import ROLES, Line

_BACKGROUNDS = ("cursor", "band")
"""The roles that a whole line can have, besides "plain"."""
_STRIPS_CACHED = 512


class StyledScreen(Screen[None]):
    """A screen that holds the roles' styles for its widgets. Styling every role on each slows the first paint."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {f"role--{role}" for role in (*ROLES, *_BACKGROUNDS)}

    def style_of(self, role: str) -> Style:
        return self.get_component_rich_style(f"role--{role}")

    def action_close(self) -> None:
        """Go back to the screen below. In a burst of keys, an earlier one may have done so already."""
        if self.is_active:
            self.dismiss()


class StyledLines(ScrollView, can_focus=False):
    """A widget that turns the roles of its lines into the styles of the stylesheet."""

    ALLOW_SELECT = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._strips: LRUCache[object, Strip] = LRUCache(_STRIPS_CACHED)

    def sync(self) -> None:
        """Catch up with the state, and repaint whatever has changed."""
        raise NotImplementedError

    def on_resize(self) -> None:
        self.sync()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._strips.clear()

    def strip(self, line: Line, background: str = "plain") -> Strip:
        """Return a line as Textual paints it, at the widget's width. `background` is a role for the whole line."""
        cache_key = (tuple(line), background, self.size.width)
        strip = self._strips.get(cache_key)
        if strip is None:
            strip = self._make_strip(line, background)
            self._strips[cache_key] = strip
        return strip

    def _make_strip(self, line: Line, background: str) -> Strip:
        screen = self.screen
        assert isinstance(screen, StyledScreen)
        line_style = self.rich_style if background == "plain" else screen.style_of(background)
        inherited = Style(bgcolor=line_style.bgcolor, bold=line_style.bold or None)

        segments = [Segment(printable(text), screen.style_of(role) + inherited) for text, role in line if text]
        return Strip(segments).adjust_cell_length(self.size.width, line_style).simplify()


class Lines(StyledLines):
    """A widget that shows whatever `draw` gives for its width."""

    def __init__(self, draw: Block, id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw = draw
        self.lines: list[Line] = []

    def sync(self) -> None:
        width = self.scrollable_content_region.width
        if width and (lines := self._draw(width)) != self.lines:
            self.lines = lines
            self.virtual_size = Size(0, len(lines))
            self.refresh()

    def background_of(self, index: int) -> str:
        """Return the role that gives one of the lines its background."""
        return "plain"

    def render_line(self, y: int) -> Strip:
        index = y + self.scroll_offset.y
        if index >= len(self.lines):
            return self.strip([])
        return self.strip(self.lines[index], self.background_of(index))


class Pager(Lines, can_focus=True):
    """Lines that take the focus, and scroll by keyboard."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "scroll_down", show=False),
        Binding("k", "scroll_up", show=False),
    ]
