"""The table's cursor and viewport. A *position* counts rows of the view, and a *line* counts the cut line too."""

from lexcurate.algorithms.arrays import Array
from lexcurate.review.table.held_view import HeldView
from lexcurate.screens.state.row_cache import Entry, RowCache

_LINES_IN_SIGHT_OF_CURSOR = 3


class Viewport:
    def __init__(self, sheet: RowCache, height: int) -> None:
        self.sheet = sheet
        self.view = HeldView(sheet.view, {})
        self.cut = sheet.cut
        self.height = height
        self.cursor = 0
        self.top = 0
        self._held: dict[int, int] = {}

    def __len__(self) -> int:
        return len(self.view)

    @property
    def lines(self) -> int:
        return len(self) + (self.cut is not None)

    @property
    def current(self) -> Entry | None:
        """None if the view is empty, or the row has yet to be read."""
        rows = self.view.rows_between(self.cursor, self.cursor + 1)
        return self.sheet.entries.get(int(rows[0])) if len(rows) else None

    @property
    def cut_is_true(self) -> bool:
        """False if holding rows still has left some in sight on the wrong side of the cut line."""
        assert self.cut is not None
        entries = (self.sheet.entries.get(row) for row in self.rows_in_sight().tolist())
        return all(
            entry is None or entry.kept == ((position < self.cut) != self.sheet.spec.reverse)
            for position, entry in enumerate(entries, self.span()[0])
        )

    def line_of(self, position: int) -> int:
        return position + (self.cut is not None and position >= self.cut)

    def position_at(self, line: int) -> int:
        """The cut line counts as the row below it."""
        return line - (self.cut is not None and line > self.cut)

    def span(self, margin: int = 0) -> tuple[int, int]:
        """The positions on screen, and `margin` more on each side."""
        return max(self.position_at(self.top) - margin, 0), self.position_at(self.top + self.height) + margin

    def rows_in_sight(self, margin: int = 0) -> Array:
        return self.view.rows_between(*self.span(margin))

    def scroll_to(self, top: int) -> None:
        self.top = max(min(top, self.lines - self.height), 0)

    def move_to(self, position: int, screen_line: int | None = None) -> None:
        """Scroll as little as shows the cursor's surroundings, or else so as to put it on `screen_line`."""
        self.cursor = max(min(position, len(self) - 1), 0)
        line, margin = self.line_of(self.cursor), min(_LINES_IN_SIGHT_OF_CURSOR, (self.height - 1) // 2)
        if screen_line is None:
            self.scroll_to(min(max(self.top, line + margin + 1 - self.height), line - margin))
        else:
            self.scroll_to(line - screen_line)

    @property
    def screen_line(self) -> int:
        return self.line_of(self.cursor) - self.top

    def resize(self, height: int) -> None:
        self.height = max(height, 1)
        self.move_to(self.cursor, min(max(self.screen_line, 0), self.height - 1))

    def hold(self) -> None:
        """From now on, re-ranking leaves the rows on screen where they are, and the cursor's row too."""
        for start, stop in (self.span(), (self.cursor, self.cursor + 1)):
            self._held |= {row: start + n for n, row in enumerate(self.view.rows_between(start, stop).tolist())}

    def rerank(self, sheet: RowCache) -> None:
        """Take a new ranking of the same rows.

        Following the cursor's entry to its new rank would skip every entry in between. Instead the rows seen while
        deciding stay put, and those that have risen come next below them.
        """
        self.hold()
        screen_line, cut_in_sight = self.screen_line, self.cut is not None and 0 <= self.cut - self.top < self.height
        sheet.keep_reasons(self.sheet)
        self.sheet, self.view = sheet, HeldView(sheet.view, self._held)
        self._held = dict(self.view.held)
        if self.cut is not None and sheet.cut is not None and not cut_in_sight:
            self.cut = self.view.boundary(sheet.cut, near=self.cut)
        self.move_to(self.cursor, screen_line)
