"""The table's cursor, and the part of the view that is on screen.

Four kinds of number say where an entry is:

    row          its index in its list's store, whatever the view
    position     its index in the view, from 0
    line         the same, but counting the cut line too
    screen line  its line, counted from the top of the screen
"""

from collections.abc import Callable
from typing import NamedTuple

from lexcurate.algorithms.arrays import Rows
from lexcurate.review.table.held_view import HeldView
from lexcurate.review.table.view import ViewSpec
from lexcurate.screens.state.table.row_cache import Entry, RowCache

_CURSOR_MARGIN = 3
"""The table scrolls so as to keep this many lines in sight on each side of the cursor."""


class _Followed(NamedTuple):
    """An edited entry's text, and where the user was when the edit was made."""

    text: str
    spec: ViewSpec
    cursor: int


class Viewport:
    """The window onto a view. One viewport lasts for the whole review, and views are put into it.

    Rows that were on screen during a decision are *held*: they keep their positions when the list is re-ranked.
    """

    def __init__(self, cache: RowCache, height: int) -> None:
        self.cache = cache
        self.view = HeldView(cache.view, {})
        """The cache's view, with the held rows at their positions."""
        self.cut = cache.cut
        """The line that the cut is drawn on, if the view has one."""
        self.height = height
        self.cursor = 0
        """A position."""
        self.top = 0
        """The first line on screen."""
        self._held: dict[int, int] = {}
        """The position of each held row."""
        self._followed: _Followed | None = None

    def __len__(self) -> int:
        return len(self.view)

    @property
    def spec(self) -> ViewSpec:
        """The view that is on screen."""
        return self.cache.spec

    @property
    def line_count(self) -> int:
        return len(self) if self.cut is None else len(self) + 1

    @property
    def screen_line(self) -> int:
        """The cursor's screen line."""
        return self.line_of(self.cursor) - self.top

    @property
    def current(self) -> Entry | None:
        """The entry at the cursor, or None if the view is empty or the entry has yet to be read."""
        rows = self._rows_at_cursor()
        return self.cache.entries.get(int(rows[0])) if len(rows) else None

    async def read_current(self) -> Entry | None:
        """Return the entry at the cursor, reading it if need be, or None if the view is empty."""
        await self.cache.read(self._rows_at_cursor())
        return self.current

    @property
    def cut_is_in_sight(self) -> bool:
        return self.cut is not None and self.top <= self.cut < self.top + self.height

    @property
    def cut_is_true(self) -> bool:
        """Whether each row in sight is on its own side of the cut line. A held row may have crossed it."""
        assert self.cut is not None
        for position, row in enumerate(self.rows_in_sight().tolist(), self.positions_in_sight().start):
            entry = self.cache.entries.get(row)
            is_on_kept_side = position >= self.cut if self.spec.reverse else position < self.cut
            if entry and entry.kept != is_on_kept_side:
                return False
        return True

    def line_of(self, position: int) -> int:
        is_below_cut = self.cut is not None and position >= self.cut
        return position + 1 if is_below_cut else position

    def position_at(self, line: int) -> int:
        """Return the position on a line. The cut line counts as the row below it."""
        is_below_cut = self.cut is not None and line > self.cut
        return line - 1 if is_below_cut else line

    def positions_in_sight(self, margin: int = 0) -> range:
        """Return the positions on screen, and `margin` more on each side. They may run past the view's end."""
        start = self.position_at(self.top) - margin
        stop = self.position_at(self.top + self.height) + margin
        return range(max(start, 0), stop)

    def rows_in_sight(self, margin: int = 0) -> Rows:
        positions = self.positions_in_sight(margin)
        return self.view.rows_between(positions.start, positions.stop)

    def scroll_to(self, top: int) -> None:
        self.top = _clamp(top, 0, self.line_count - self.height)

    def move_to(self, position: int, screen_line: int | None = None) -> None:
        """Move the cursor. Scroll so as to put it on `screen_line`, or else as little as shows its surroundings."""
        self.cursor = _clamp(position, 0, len(self) - 1)
        line = self.line_of(self.cursor)
        if screen_line is not None:
            self.scroll_to(line - screen_line)
            return

        margin = min(_CURSOR_MARGIN, (self.height - 1) // 2)
        least_top = line + margin + 1 - self.height
        greatest_top = line - margin
        self.scroll_to(_clamp(self.top, least_top, greatest_top))

    def advance(self) -> None:
        """Hold the rows on screen, and move the cursor to the next."""
        self.hold()
        self.move_to(self.cursor + 1)

    def resize(self, height: int) -> None:
        self.height = max(height, 1)
        self.move_to(self.cursor, _clamp(self.screen_line, 0, self.height - 1))

    def hold(self) -> None:
        """Keep the rows on screen, and the cursor's row, at their positions through any later re-ranking."""
        for position, row in enumerate(self.rows_in_sight().tolist(), self.positions_in_sight().start):
            self._held[row] = position
        for row in self._rows_at_cursor().tolist():  # The mouse may have scrolled it out of sight.
            self._held[row] = self.cursor

    async def show(self, cache: RowCache, position: int, screen_line: int) -> None:
        """Change to another view, with no rows held. The old one stays until the rows in sight have been read."""
        upcoming = Viewport(cache, self.height)
        upcoming.move_to(position, screen_line)
        await cache.read(upcoming.rows_in_sight())

        self.cache = cache
        self.view = upcoming.view
        self.cut = upcoming.cut
        self.cursor = upcoming.cursor
        self.top = upcoming.top
        self._held = {}
        self.resize(self.height)  # The height may have changed during the read.

    def rerank(self, cache: RowCache) -> None:
        """Change to a new ranking of the same rows.

        Following the cursor's entry to its new rank would skip every entry in between. Instead the rows seen while
        deciding stay put, and those that have risen come next below them.
        """
        self.hold()
        screen_line = self.screen_line
        cache.keep_reasons(self.cache)

        self.cache = cache
        self.view = HeldView(cache.view, self._held)
        self._held = dict(self.view.held)
        if self.cut is not None and cache.cut is not None and not self.cut_is_in_sight:
            self.cut = self.view.boundary(cache.cut, near=self.cut)
        self.move_to(self.cursor, screen_line)

    def follow(self, list_name: str, text: str) -> None:
        """Ask for the cursor to go to an edited entry, once a ranking has folded the edit in."""
        if list_name == self.spec.list:
            self._followed = _Followed(text, self.spec, self.cursor)

    def take_followed(self) -> str | None:
        """Return the text that was given to `follow`, and forget it. Return None if the user has since moved."""
        followed = self._followed
        self._followed = None
        if followed and followed.spec == self.spec and followed.cursor == self.cursor:
            return followed.text
        return None

    def _rows_at_cursor(self) -> Rows:
        """Return one row, or none if the view is empty."""
        return self.view.rows_between(self.cursor, self.cursor + 1)


CursorMove = Callable[[Viewport], int]
"""Gives the position that a key moves to. It is called when the key's turn comes, as earlier keys move the cursor."""


def _clamp(value: int, lowest: int, highest: int) -> int:
    """Return the nearest value within the bounds. If they cross, as in an empty view, `lowest` wins."""
    return max(min(value, highest), lowest)
