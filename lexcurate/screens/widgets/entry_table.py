"""The ranked table. It draws only the lines in sight, so a list's length costs it nothing."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import TYPE_CHECKING

from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip

from lexcurate.screens.drawing import rows
from lexcurate.screens.drawing.spans import Line, clipped
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.widgets.styled_lines import StyledLines

if TYPE_CHECKING:
    from lexcurate.screens.state.review import Review
    from lexcurate.screens.state.row_cache import Entry

_HEADING_LINES = 1


class EntryTable(StyledLines, can_focus=True):
    """The model owns the viewport, as it must know what is on screen to hold it still. Scrolling reports to it."""

    @dataclass
    class RowClicked(Message):
        position: int
        screen_line: int
        shift: bool
        in_gutter: bool

    @dataclass
    class HeadingClicked(Message):
        column: str

    def __init__(self, bench: AppState) -> None:
        super().__init__()
        self._bench = bench
        self._columns: list[rows.Column] = []
        self._shown: list[tuple[Line, str]] = []
        self._drawn: dict[tuple[Entry, bool, bool], Line] = {}
        self._sized_for = (0, 0, False)
        self._following = False

    def sync(self) -> None:
        if not self.size.height:
            return
        if review := self._bench.review:
            self._follow(review)
        shown = self._table_lines(review) if review else self._message(self._why_unranked())
        changed = [y for y, (old, new) in enumerate(zip_longest(self._shown, shown)) if old != new]
        self._shown = shown
        if changed:
            self.refresh(Region(0, changed[0], self.size.width, changed[-1] - changed[0] + 1))

    def render_line(self, y: int) -> Strip:
        return self.strip(*self._shown[y]) if y < len(self._shown) else self.strip([])

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        review = self._bench.review
        if review and not self._following and round(new_value) != review.table.top:
            review.table.scroll_to(round(new_value))
            review.moved()

    def on_click(self, event: events.Click) -> None:
        if not (review := self._bench.review):
            return
        table, screen_line = review.table, event.y - _HEADING_LINES
        if screen_line < 0:
            self.post_message(self.HeadingClicked(rows.column_at(self._columns, event.x)))
        elif (line := table.top + screen_line) < table.lines and line != table.cut:
            self.post_message(self.RowClicked(table.position_at(line), screen_line, event.shift, event.x < rows.GUTTER))

    def _follow(self, review: "Review") -> None:
        table, height = review.table, max(self.size.height - _HEADING_LINES, 1)
        if table.height != height:
            table.resize(height)
            review.reader.catch_up()
        self._following = True
        self.virtual_size = Size(0, table.lines + _HEADING_LINES)
        if self.scroll_offset.y != table.top:
            self.scroll_to(y=table.top, animate=False, force=True, immediate=True)
        self._following = False

    def _table_lines(self, review: "Review") -> list[tuple[Line, str]]:
        table, spec = review.table, review.table.sheet.spec
        width, total = self.scrollable_content_region.width, table.sheet.store.total
        if (size := (width, total, bool(spec.queue))) != self._sized_for:
            self._sized_for, self._columns, self._drawn = size, rows.columns(*size), {}
        lines = self._row_lines(review) if len(table) else self._message(_why_empty(review))
        if table.cut is not None and 0 <= table.cut - table.top < table.height:
            cut = rows.cut_line(table.sheet.selection.kept[spec.list], total, spec.reverse, width)
            lines.insert(table.cut - table.top, (cut if table.cut_is_true else rows.old_cut_line(width), "plain"))
        return [(rows.heading(self._columns, spec), "band"), *lines]

    def _row_lines(self, review: "Review") -> list[tuple[Line, str]]:
        table, drawn, lines = review.table, {}, []
        for position, row in enumerate(table.rows_in_sight().tolist(), table.span()[0]):
            is_current, line = position == table.cursor, [("  …", "faint")]
            if entry := table.sheet.entries.get(row):
                state = (review.deciding.as_decided(entry), is_current, row in review.selecting.rows)
                line = drawn[state] = self._drawn.get(state) or rows.row(self._columns, *state)
            lines.append((line, "cursor" if is_current else "plain"))
        self._drawn = drawn
        return lines

    def _message(self, text: str) -> list[tuple[Line, str]]:
        width = self.scrollable_content_region.width
        above: list[tuple[Line, str]] = [([], "plain")] * (self.size.height // 3)
        return [*above, ([(clipped(text, width).center(width), "muted")], "plain")]

    def _why_unranked(self) -> str:
        return "Nothing is ranked yet. Press R to rank." if self._bench.ranking_stopped else "Ranking…"


def _why_empty(review: "Review") -> str:
    spec = review.table.sheet.spec
    if spec.search.strip():
        return f"No entry here matches “{spec.search}”. Press esc to see them all."
    return "Nothing is left in this queue. Press Q for another." if spec.queue else "This list is empty."
