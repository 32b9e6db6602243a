"""The table of entries. It draws only the lines in sight, so a list's length costs it nothing."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip

from lexcurate.screens.drawing import rows, unranked
from lexcurate.screens.drawing.spans import Line, clip
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.state.table.unranked_rows import UnrankedRows
from lexcurate.screens.widgets.styled_lines import StyledLines

if TYPE_CHECKING:  # For start-up time: these need NumPy.
    from lexcurate.review.table.view import ViewSpec
    from lexcurate.screens.state.review import Review
    from lexcurate.screens.state.table.row_cache import Entry
    from lexcurate.screens.state.table.viewport import Viewport

_HEADING_LINES = 1
_FEWEST_ROWS = 8
"""A queue's reasons get lines under their rows only so far as this many rows still fit."""
_MOST_LINES_A_ROW = 4
_UNREAD_ROW: Line = [("  …", "faint")]


class _ScreenLine(NamedTuple):
    line: Line
    background: str = "plain"


class _RowAppearance(NamedTuple):
    """All that a row's line depends on, besides the columns."""

    entry: Entry
    is_current: bool
    is_marked: bool


class EntryTable(StyledLines, can_focus=True):
    """The widget that shows the review's viewport, or until there is a review, the unranked rows.

    The state owns the viewport, as it must know what is on screen to hold it still. This widget follows the viewport,
    and reports to it a change of height and any scrolling by the mouse.
    """

    @dataclass
    class RowClicked(Message):
        """The user clicked an entry, perhaps with shift down or in the left margin."""

        position: int
        screen_line: int
        shift: bool
        in_gutter: bool

    @dataclass
    class HeadingClicked(Message):
        """The user clicked a column's name."""

        column: str

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._columns: list[rows.TableColumn] = []
        self._columns_are_for: tuple[int, int, bool, int] | None = None
        self._lines_a_row = 1
        self._lines_are_for: tuple[str, str | None, Size] | None = None
        self._leverage_is_toggled = False
        self._screen_lines: list[_ScreenLine] = []
        self._row_lines: dict[_RowAppearance, list[Line]] = {}
        """The rows last drawn, as a key seldom changes more than two of them."""
        self._is_following_viewport = False

    def sync(self) -> None:
        if not self.size.height:
            return
        if review := self._state.review:
            self._follow_viewport(review)
            lines = self._draw_table(review)
        elif unranked_rows := self._state.first_look.rows:
            self._follow_unranked(unranked_rows)
            lines = self._draw_unranked(unranked_rows)
        else:
            self._set_scroll_bar(0, 0)
            is_stopped = self._state.ranking_status.stopped
            lines = self._draw_message("Nothing is ranked yet. Press R to rank." if is_stopped else "Ranking…")

        changed = [y for y, (old, new) in enumerate(zip_longest(self._screen_lines, lines)) if old != new]
        self._screen_lines = lines
        if changed:
            self.refresh(Region(0, changed[0], self.size.width, changed[-1] - changed[0] + 1))

    def toggle_leverage(self) -> None:
        """Show or hide the leverage column. A view that is sorted by it always has it."""
        self._leverage_is_toggled = not self._leverage_is_toggled
        self.sync()

    def render_line(self, y: int) -> Strip:
        if y >= len(self._screen_lines):
            return self.strip([])
        line, background = self._screen_lines[y]
        return self.strip(line, background)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        review = self._state.review
        unranked_rows = self._state.first_look.rows
        top = round(new_value)
        if self._is_following_viewport:
            return
        if review and top != review.viewport.top:
            review.viewport.scroll_to(top)
            review.refresh()
        elif unranked_rows and top != unranked_rows.top:
            unranked_rows.scroll_to(top)

    def on_click(self, event: events.Click) -> None:
        unranked_rows = self._state.first_look.rows
        if unranked_rows and event.y >= _HEADING_LINES:
            unranked_rows.move_to(unranked_rows.top + event.y - _HEADING_LINES)
        if self._state.review is None:
            return
        viewport = self._state.review.viewport
        screen_line = (event.y - _HEADING_LINES) // self._lines_a_row
        line = viewport.top + screen_line

        if screen_line < 0:
            self.post_message(self.HeadingClicked(rows.column_at(self._columns, event.x)))
        elif line < viewport.line_count and line != viewport.cut:
            in_gutter = event.x < rows.GUTTER
            self.post_message(self.RowClicked(viewport.position_at(line), screen_line, event.shift, in_gutter))

    def _follow_viewport(self, review: Review) -> None:
        """Give the viewport this widget's height, and take its length and its top for the scroll bar."""
        viewport = review.viewport
        self._make_room_for_reasons(viewport)
        height = max((self.size.height - _HEADING_LINES) // self._lines_a_row, 1)
        if viewport.height != height:
            viewport.resize(height)
            review.prefetcher.catch_up()
        self._set_scroll_bar(viewport.top, viewport.line_count - height)

    def _follow_unranked(self, unranked_rows: UnrankedRows) -> None:
        height = max(self.size.height - _HEADING_LINES, 1)
        if unranked_rows.height != height:
            unranked_rows.resize(height)
        self._set_scroll_bar(unranked_rows.top, unranked_rows.total - height)

    def _set_scroll_bar(self, top: int, rows_out_of_sight: int) -> None:
        self._is_following_viewport = True
        self.virtual_size = Size(0, self.size.height + rows_out_of_sight)  # The widget scrolls by rows.
        if self.scroll_offset.y != top:
            self.scroll_to(y=top, animate=False, force=True, immediate=True)
        self._is_following_viewport = False

    def _make_room_for_reasons(self, viewport: Viewport) -> None:
        """Give every row the lines that the longest reason in sight needs. So as not to jump about, they only grow."""
        spec = viewport.spec
        if self._lines_are_for != (spec.list, spec.queue, self.size):
            self._lines_are_for = (spec.list, spec.queue, self.size)
            self._lines_a_row = 1
        most_lines = min(self.size.height // _FEWEST_ROWS, _MOST_LINES_A_ROW)
        if not spec.queue or self._lines_a_row >= most_lines:
            return

        width = self.scrollable_content_region.width
        rows_that_fit = (self.size.height - _HEADING_LINES) // max(self._lines_a_row, 2)
        in_sight = [viewport.cache.entries.get(row) for row in viewport.rows_in_sight()[:rows_that_fit].tolist()]
        longest = max((len(rows.wrapped_reason(entry, width)) for entry in in_sight if entry), default=1)
        self._lines_a_row = min(max(self._lines_a_row, 1 + longest), most_lines)

    def _draw_table(self, review: Review) -> list[_ScreenLine]:
        viewport = review.viewport
        width = self.scrollable_content_region.width
        self._update_columns(width, viewport.cache.store.total, viewport.spec.sort)

        lines = self._draw_rows(review, width) if len(viewport) else self._draw_message(_why_empty(viewport.spec))
        if viewport.cut is not None and viewport.cut_is_in_sight:
            lines.insert(viewport.cut - viewport.top, _ScreenLine(_cut_line(viewport, width)))
        return [_ScreenLine(rows.heading_line(self._columns, viewport.spec), "band"), *lines]

    def _draw_unranked(self, unranked_rows: UnrankedRows) -> list[_ScreenLine]:
        width = self.scrollable_content_region.width
        lines = []
        for position in unranked_rows.positions_in_sight():
            background = "cursor" if position == unranked_rows.cursor else "plain"
            lines.append(_ScreenLine(unranked.row_line(unranked_rows, position, width), background))
        heading = _ScreenLine(unranked.heading_line(width), "band")
        return [heading, *(lines or self._draw_message(unranked.why_empty(unranked_rows)))]

    def _update_columns(self, width: int, total: int, sort: str) -> None:
        has_room = width >= rows.LEVERAGE_FROM
        with_leverage = has_room != self._leverage_is_toggled or sort == "leverage"

        layout = (width, total, with_leverage, self._lines_a_row)
        if self._columns_are_for != layout:
            self._columns_are_for = layout
            self._columns = rows.choose_columns(width, total, with_leverage=with_leverage)
            self._row_lines = {}

    def _draw_rows(self, review: Review, width: int) -> list[_ScreenLine]:
        viewport = review.viewport
        earlier_lines = self._row_lines
        self._row_lines = {}

        screen_lines = []
        for position, row in enumerate(viewport.rows_in_sight().tolist(), viewport.positions_in_sight().start):
            is_current = position == viewport.cursor
            lines = [_UNREAD_ROW] * self._lines_a_row
            if entry := viewport.cache.entries.get(row):
                appearance = _RowAppearance(review.changes.overlay(entry), is_current, row in review.marked.rows)
                lines = earlier_lines.get(appearance) or self._draw_row(appearance, width)
                self._row_lines[appearance] = lines
            background = "cursor" if is_current else self._background_at(position)
            screen_lines += [_ScreenLine(line, background) for line in lines]
        return screen_lines

    def _background_at(self, position: int) -> str:
        """Return the role of a row's background. Stripes show which row a reason belongs to."""
        return "band" if self._lines_a_row > 1 and position % 2 else "plain"

    def _draw_row(self, appearance: _RowAppearance, width: int) -> list[Line]:
        lines = [rows.entry_line(self._columns, *appearance)]
        if self._lines_a_row > 1:
            entry, is_current, _ = appearance
            lines += rows.reason_lines(self._columns, entry, is_current, width, count=self._lines_a_row - 1)
        return lines

    def _draw_message(self, text: str) -> list[_ScreenLine]:
        """Return the text, centred a third of the way down."""
        width = self.scrollable_content_region.width
        blank_lines = [_ScreenLine([])] * (self.size.height // 3)
        message = [(clip(text, width).center(width), "muted")]
        return [*blank_lines, _ScreenLine(message)]


def _cut_line(viewport: Viewport, width: int) -> Line:
    if not viewport.cut_is_true:
        return rows.stale_cut_line(width)
    kept = viewport.cache.selection.kept[viewport.spec.list]
    return rows.cut_line(kept, viewport.cache.store.total, viewport.spec.reverse, width)


def _why_empty(spec: ViewSpec) -> str:
    if spec.search.strip():
        return f"No entry here matches “{spec.search}”. Press esc to see them all."
    if spec.queue:
        return "Nothing is left in this queue. Press Q for another."
    return "This list is empty."
