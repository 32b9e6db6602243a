"""The rows of the current list that are to be decided together. On screen they are called "selected"."""

import asyncio
from collections.abc import Callable

from lexcurate.review.explain.nearest import nearest_rows
from lexcurate.screens.state.table.viewport import CursorMove, Viewport
from lexcurate.screens.state.task_queue import TaskQueue, Work

MOST_MARKED = 100_000
_NEIGHBOURS = 10
"""How many of an entry's nearest neighbours `mark_nearest` marks with it."""


class MarkedRows:
    """The marked rows, and the keys that mark them. Each key adds a step, and calls `on_change` when it has acted.

    A *range* is the rows from an anchor to the cursor. It is marked along with whatever was marked before it began.
    """

    def __init__(
        self,
        viewport: Viewport,
        steps: TaskQueue,
        say: Callable[[str], None],
        on_change: Callable[[], None],
        filter_is_bad: Callable[[], bool],
    ) -> None:
        self._viewport = viewport
        self._steps = steps
        self._say = say
        self._on_change = on_change
        self._filter_is_bad = filter_is_bad

        self.rows: frozenset[int] = frozenset()
        self.range_is_open = False
        """Whether plain moves extend the range too, as they do after V."""
        self._anchor: int | None = None
        self._marked_before_range: frozenset[int] = frozenset()
        self._step_may_be_waiting = False

    @property
    def in_use(self) -> bool:
        """Whether rows are marked, or may be by a key that has yet to act."""
        if not self._steps.busy:
            self._step_may_be_waiting = False
        return self._step_may_be_waiting or bool(self.rows)

    def toggle_row(self) -> None:
        """Mark or unmark the row at the cursor, and move on."""

        async def step() -> None:
            cursor = self._viewport.cursor
            self.end_range()
            self._set_rows(self.rows ^ self._rows_between(cursor, cursor + 1))
            self._viewport.advance()

        self._add_step(step)

    def toggle_range(self) -> None:
        """Open a range that follows every move, or end the one that is open."""

        async def step() -> None:
            if self.range_is_open:
                self.end_range()
            else:
                self._begin_range()
                self.range_is_open = True
                self._mark_range()

        self._add_step(step)

    def extend_range(self, cursor_move: CursorMove, screen_line: int | None = None) -> None:
        """Move the cursor, and mark the range up to it."""

        async def step() -> None:
            if self._anchor is None:
                self._begin_range()
            self._viewport.move_to(cursor_move(self._viewport), screen_line)
            self._mark_range()

        self._add_step(step)

    def mark_all(self) -> None:
        """Mark the rows that match the search and the queue. Held rows that have stopped matching are left out."""

        async def step() -> None:
            self.end_range()
            view = self._viewport.cache.view
            if self._filter_is_bad():
                self._say("Finish the filter first.")
            elif self._check_count(len(view)):
                self._set_rows(frozenset(view.rows_between(0, len(view)).tolist()))

        self._add_step(step)

    def mark_nearest(self) -> None:
        """Mark the entry at the cursor and its nearest neighbours."""

        async def step() -> None:
            self.end_range()
            entry = await self._viewport.read_current()
            if entry is None:
                return
            selection = self._viewport.cache.selection
            neighbours = await asyncio.to_thread(nearest_rows, selection, entry.list, entry.row, _NEIGHBOURS)
            if not len(neighbours):
                self._say(f"“{entry.entry}” has no neighbours: too little is known of it.")
            elif self._set_rows(self.rows | {entry.row, *neighbours.tolist()}):
                self._say(f"Selected “{entry.entry}” and the {len(neighbours)} nearest.")

        self._add_step(step)

    def unmark_all(self) -> None:
        async def step() -> None:
            self.clear()
            self._say("")

        self._add_step(step)

    # The next three act at once, as they are called from other steps.

    def follow_cursor(self) -> None:
        """Take in a plain move of the cursor, which extends an open range and ends any other."""
        if self.range_is_open:
            self._mark_range()
        else:
            self.end_range()

    def end_range(self) -> None:
        """End the range, and leave its rows marked."""
        self._anchor = None
        self.range_is_open = False

    def clear(self) -> None:
        self.rows = frozenset()
        self.end_range()

    def _add_step(self, work: Work) -> None:
        async def step() -> None:
            await work()
            self._on_change()

        self._step_may_be_waiting = True
        self._steps.add(step)

    def _begin_range(self) -> None:
        self._viewport.hold()
        self._anchor = self._viewport.cursor
        self._marked_before_range = self.rows

    def _mark_range(self) -> None:
        assert self._anchor is not None
        start = min(self._anchor, self._viewport.cursor)
        stop = max(self._anchor, self._viewport.cursor) + 1
        if self._check_count(stop - start):
            self._set_rows(self._marked_before_range | self._rows_between(start, stop))

    def _rows_between(self, start: int, stop: int) -> frozenset[int]:
        return frozenset(self._viewport.view.rows_between(start, stop).tolist())

    def _set_rows(self, rows: frozenset[int]) -> bool:
        """Make these the marked rows unless they are too many, and return whether they were taken."""
        if not self._check_count(len(rows)):
            return False
        self.rows = rows
        self._say("a, r or c decides the selected; esc drops them." if rows else "")
        return True

    def _check_count(self, count: int) -> bool:
        """Return whether that many rows may be marked, and tell the user if not."""
        if count > MOST_MARKED:
            self._say(f"Too many to select: {count:,}, and the most is {MOST_MARKED:,}.")
            return False
        return True
