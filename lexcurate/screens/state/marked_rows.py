"""The rows of the current list that are to be decided together."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from lexcurate.core.display import counted
from lexcurate.review.explain.nearest import nearest_rows
from lexcurate.screens.state.commands import DONE
from lexcurate.screens.state.row_cache import Picked
from lexcurate.screens.state.viewport import Viewport

if TYPE_CHECKING:
    from lexcurate.screens.state.app_state import AppState
    from lexcurate.screens.state.review import Review

MOST_SELECTED = 100_000
_NEIGHBOURS = 10


class Selecting:
    def __init__(self, bench: "AppState", review: "Review") -> None:
        self._bench = bench
        self._review = review
        self.rows: frozenset[int] = frozenset()
        self.ranging = False
        """Whether plain moves stretch the range too."""
        self._anchor: int | None = None
        self._outside_range: frozenset[int] = frozenset()
        self._asked = False

    @property
    def in_use(self) -> bool:
        """Whether rows are selected, or may be by a key that has yet to act."""
        self._asked &= self._bench.steps.busy
        return self._asked or bool(self.rows)

    def select(self, what: str) -> None:
        ways = {"row": self._row, "range": self._range, "all": self._all, "nearest": self._nearest, "none": self._none}
        self._ask(ways[what])

    def extend(self, target: Callable[[Viewport], int], screen_line: int | None = None) -> None:
        async def step() -> None:
            table = self._review.table
            if self._anchor is None:
                self._begin_range()
            table.move_to(target(table), screen_line)
            self._stretch()

        self._ask(step)

    def cursor_moved(self) -> None:
        if self.ranging:
            self._stretch()
        else:
            self.end_range()

    def end_range(self) -> None:
        self._anchor, self.ranging = None, False

    def clear(self) -> None:
        self.rows = frozenset()
        self.end_range()

    def decide(self, entries: list[Picked], action: str) -> None:
        async def step() -> None:
            review = self._review
            await review.deciding.record([(each, action) for each in entries], review.origin(single=False))
            self.clear()
            review.table.hold()
            review.saved(f"{DONE[action]} {counted(len(entries), 'entry', 'entries')}. u undoes them all.")

        self._bench.steps.add(step)

    def _ask(self, work: Callable[[], Awaitable[None]]) -> None:
        async def step() -> None:
            await work()
            self._review.moved()

        self._asked = True
        self._bench.steps.add(step)

    async def _none(self) -> None:
        self.clear()
        self._bench.say("")

    async def _row(self) -> None:
        table = self._review.table
        self.end_range()
        self._set(self.rows ^ self._between(table.cursor, table.cursor + 1))
        table.hold()
        table.move_to(table.cursor + 1)

    async def _range(self) -> None:
        if self.ranging:
            self.end_range()
        else:
            self._begin_range()
            self.ranging = True
            self._stretch()

    async def _all(self) -> None:
        self.end_range()
        view = self._review.table.sheet.view  # Not the held rows, which may no longer match.
        if self._review.bad_filter:
            self._bench.say("Finish the filter first.")
        elif self._allows(len(view)):
            self._set(frozenset(view.rows_between(0, len(view)).tolist()))

    async def _nearest(self) -> None:
        self.end_range()
        if entry := await self._review.current():
            selection = self._review.overview.selection
            rows = await asyncio.to_thread(nearest_rows, selection, entry.list, entry.row, _NEIGHBOURS)
            if not len(rows):
                self._bench.say(f"“{entry.entry}” has no neighbours: too little is known of it.")
            elif self._set(self.rows | {entry.row, *rows.tolist()}):
                self._bench.say(f"Selected “{entry.entry}” and the {len(rows)} nearest.")

    def _begin_range(self) -> None:
        self._review.table.hold()
        self._anchor, self._outside_range = self._review.table.cursor, self.rows

    def _stretch(self) -> None:
        assert self._anchor is not None
        first, last = sorted((self._anchor, self._review.table.cursor))
        if self._allows(last + 1 - first):
            self._set(self._outside_range | self._between(first, last + 1))

    def _between(self, start: int, stop: int) -> frozenset[int]:
        return frozenset(self._review.table.view.rows_between(start, stop).tolist())

    def _set(self, rows: frozenset[int]) -> bool:
        if allowed := self._allows(len(rows)):
            self.rows = rows
            self._bench.say("a, r or c decides the selected; esc drops them." if rows else "")
        return allowed

    def _allows(self, count: int) -> bool:
        if count > MOST_SELECTED:
            self._bench.say(f"Too many to select: {count:,}, and the most is {MOST_SELECTED:,}.")
        return count <= MOST_SELECTED
