"""The review of a ranking. Each of the user's actions is a step, taken once those before it are done."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from lexcurate.core.errors import LexcurateError
from lexcurate.ranking.selection import Selection
from lexcurate.review.table.filters import HELP, parse
from lexcurate.review.table.view import SORTS, View, ViewSpec, build_view, find_row
from lexcurate.screens.state.commands import Editing, Verdicts
from lexcurate.screens.state.loaded_ranking import ListCounts, LoadedRanking
from lexcurate.screens.state.marked_rows import Selecting
from lexcurate.screens.state.prefetch import READ_AHEAD, Reader
from lexcurate.screens.state.row_cache import Entry, RowCache
from lexcurate.screens.state.unranked_changes import UnrankedChanges, row_spelled
from lexcurate.screens.state.view_loader import RANKING, SHOW, Inspector, Opening, is_large
from lexcurate.screens.state.viewport import Viewport

if TYPE_CHECKING:
    from lexcurate.screens.state.app_state import AppState

_USUAL_HEIGHT = 40


class Review:
    """It has an `overview` and a `table` from the first `adopt` on, and the workbench does not show it before."""

    FILTER_HELP = HELP

    overview: LoadedRanking
    table: Viewport
    wanted: ViewSpec
    """The view last asked for, which the table may not show yet."""

    def __init__(self, bench: "AppState") -> None:
        self._bench = bench
        self._left_at: dict[ViewSpec, tuple[int, int]] = {}
        self.deciding = UnrankedChanges(bench.layout, bench.settings.case_sensitive, lambda: self.overview.selection)
        self.verdicts = Verdicts(bench, self)
        self.editing = Editing(bench, self)
        self.selecting = Selecting(bench, self)
        self.bad_filter = ""
        """What is wrong with the search as typed so far. The table then keeps the last one that made sense."""
        self.reader = Reader(lambda: self.table, bench.changed, bench.fail)
        self.inspector = Inspector(bench.layout, bench.changed)
        self.opening = Opening(bench.steps, bench.changed)

    @property
    def busy(self) -> bool:
        return self.reader.busy or self.opening.busy

    @property
    def is_opening_slowly(self) -> bool:
        return self.opening.busy and is_large(self.overview.selection)

    async def close(self) -> None:
        self.opening.drop()
        await self.reader.close()
        await self.inspector.close()

    def counts(self) -> list[ListCounts]:
        selection, decided = self.overview.selection, self.overview.decided
        return [
            ListCounts(name, selection.kept[name], ranked.total, self.deciding.reviewed(name, decided[name]))
            for name, ranked in selection.lists.items()
        ]

    def move(self, target: Callable[[Viewport], int], screen_line: int | None = None) -> None:
        async def step() -> None:
            self.table.move_to(target(self.table), screen_line)
            self.selecting.cursor_moved()
            self.moved()

        self._bench.steps.add(step)

    def moved(self) -> None:
        self.reader.catch_up()
        self._bench.changed()

    def saved(self, remark: str, *, edited: bool = False) -> None:
        self._bench.saved(remark, edited=edited)
        self.moved()

    def origin(self, *, single: bool) -> str:
        """Only a verdict on one entry, looked at by itself, may count towards the audit."""
        queue = self.table.sheet.spec.queue
        return queue if queue and (single or queue != "audit") else "table"

    def show(self, **changes: Any) -> None:
        spec = self.wanted = replace(self.wanted, **changes)
        self._bench.steps.add(lambda: self._open(spec), SHOW)
        self._bench.changed()

    def stay(self) -> None:
        """Give up on the view that was asked for, and on the keys that were meant for it."""
        self.opening.drop()
        self._bench.steps.drop_waiting()
        self.wanted = self.table.sheet.spec

    def show_next_list(self, offset: int) -> None:
        names = list(self.overview.selection.lists)
        here = names.index(self.wanted.list) if self.wanted.list in names else 0
        self.show(list=names[(here + offset) % len(names)])

    def sort_by_next(self) -> None:
        self.show(sort=SORTS[(SORTS.index(self.wanted.sort) + 1) % len(SORTS)], reverse=False)

    def sort_by(self, column: str) -> None:
        if column in SORTS:
            self.show(sort=column, reverse=column == self.wanted.sort and not self.wanted.reverse)

    def reorder(self) -> None:
        """Let go of the held rows. The cursor keeps its position, to go on with whatever is there now."""

        async def step() -> None:
            await self._lay_out(self.table.sheet, self.table.cursor, self.table.screen_line)

        self._bench.steps.add(step)

    async def rebudget(self) -> None:
        overview = await asyncio.to_thread(LoadedRanking.of, self.overview.selection, self._bench.settings)
        await self._replace(overview, await self._sheet(overview, self.table.sheet.spec))

    async def adopt(self, answer: dict[str, Any], included: int) -> None:
        """Show the worker's ranking, which has the first `included` batches of decisions."""
        if not hasattr(self, "table"):
            await self._begin(await asyncio.to_thread(LoadedRanking.load, answer, None, self._bench.settings))
            return
        while not await self._offer(answer, included):
            pass

    async def _offer(self, answer: dict[str, Any], included: int) -> bool:
        """The slow part comes before the step, so that keys do not wait for it. False if they have outdated it."""
        settings, spec, taken = self._bench.settings, self.table.sheet.spec, asyncio.Event()
        overview = await asyncio.to_thread(LoadedRanking.load, answer, self.overview, settings)
        sheet = await self._sheet(overview, spec)
        if overview.has_same_rows(self.overview) and spec == self.table.sheet.spec:
            nearby = sheet.view.rows_between(*self.table.span(READ_AHEAD))
            await sheet.read(np.union1d(self.table.rows_in_sight(READ_AHEAD), nearby))

        async def step() -> None:
            if (settings, spec) == (self._bench.settings, self.table.sheet.spec):
                taken.set()
                await self._take(overview, sheet, included)

        self._bench.steps.add(step, RANKING)
        await self._bench.steps.finish()
        return taken.is_set()

    async def _begin(self, overview: LoadedRanking) -> None:
        lists = overview.selection.lists
        self.overview = overview
        self.wanted = ViewSpec(next((name for name in lists if lists[name].total), next(iter(lists))))
        table = Viewport(await self._sheet(overview, self.wanted), _USUAL_HEIGHT)
        await asyncio.gather(table.sheet.read(table.rows_in_sight(READ_AHEAD)), asyncio.to_thread(self.deciding.warm))
        self.table = table
        self.reader.catch_up()

    async def _take(self, overview: LoadedRanking, sheet: RowCache, included: int) -> None:
        if overview.has_same_rows(self.overview):
            await sheet.read(self.table.rows_in_sight())
            self.overview = overview
            self.table.rerank(sheet)
        elif included == self.deciding.saved:
            self._left_at.clear()
            await self._replace(overview, sheet)
        else:
            return  # The overlay's rows mean nothing in it, and a ranking that needs no overlay is on its way.
        self.deciding.forget(included)
        self.moved()

    async def _replace(self, overview: LoadedRanking, sheet: RowCache) -> None:
        """Lay the table out afresh, with the cursor on the same entry and screen line."""
        entry, row = self.table.current, None
        if sheet.store != self.table.sheet.store and (edited := self.editing.destination()):
            row = await asyncio.to_thread(row_spelled, sheet.store, edited)
        if row is None and entry:
            row = await asyncio.to_thread(find_row, sheet.store, entry.key, entry.entry)
        position = -1 if row is None else int(sheet.view.positions_of(np.array([row]))[0])
        await self._lay_out(sheet, self.table.cursor if position < 0 else position, self.table.screen_line, overview)

    async def _open(self, spec: ViewSpec) -> None:
        self.opening.drop()
        self.bad_filter, shown = "", self.table.sheet.spec
        try:
            parse(spec.search)
        except LexcurateError as error:
            self.bad_filter, spec = str(error), replace(spec, search=shown.search)
        if spec != shown:
            aside = is_large(self.overview.selection)
            await self.opening.wait(self._sheet(self.overview, spec), self._arrive, may_step_aside=aside)
        self._bench.changed()

    async def _arrive(self, sheet: RowCache) -> None:
        spec = sheet.spec
        if sheet.selection is not self.overview.selection:  # The user decided on, meanwhile.
            await self.opening.wait(self._sheet(self.overview, spec), self._arrive, may_step_aside=False)
            return
        self._left_at[self.table.sheet.spec] = (self.table.cursor, self.table.screen_line)
        # A queue and a search are worked from the front, and a whole list from wherever the user left it.
        place = (0, 0) if spec.queue or spec.search else self._left_at.get(spec, (0, 0))
        await self._lay_out(sheet, *place)

    async def _lay_out(self, sheet: RowCache, position: int, line: int, overview: LoadedRanking | None = None) -> None:
        table = Viewport(sheet, self.table.height)
        table.move_to(position, line)
        await sheet.read(table.rows_in_sight())
        table.resize(self.table.height)
        self.selecting.end_range()
        if (sheet.store, sheet.spec.queue) != (self.table.sheet.store, self.table.sheet.spec.queue):
            self.selecting.clear()
        self.table, self.overview = table, overview or self.overview
        if self.wanted.list not in self.overview.selection.lists:
            self.wanted = sheet.spec
        self.moved()

    async def _sheet(self, overview: LoadedRanking, spec: ViewSpec) -> RowCache:
        lists = overview.selection.lists
        spec = spec if spec.list in lists else replace(spec, list=next(iter(lists)))
        return RowCache(overview.selection, spec, await self._view(overview.selection, spec))

    async def _view(self, selection: Selection, spec: ViewSpec) -> View:
        if spec.is_the_ranking:
            return build_view(selection, spec)
        view = self.table.sheet.view_for(selection, spec)
        return await self.inspector.ask(build_view, selection, spec) if view is None else view

    async def current(self) -> Entry | None:
        await self.table.sheet.read(self.table.view.rows_between(self.table.cursor, self.table.cursor + 1))
        return self.table.current
