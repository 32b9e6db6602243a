"""Builds the view that the user asks for, which on a long list can take many seconds."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from lexcurate.core.errors import LexcurateError
from lexcurate.review.queues.compared import COMPARING_QUEUES
from lexcurate.review.table.search_language import HELP, parse
from lexcurate.review.table.view import SORTS, ViewSpec, build_view
from lexcurate.screens.state.table.loaded_ranking import LoadedRanking
from lexcurate.screens.state.table.query_runner import QueryRunner, is_large
from lexcurate.screens.state.table.row_cache import RowCache
from lexcurate.screens.state.table.viewport import Viewport
from lexcurate.screens.state.task_queue import TaskQueue

_VIEW_STEP = "view"
"""The kind of a step that asks for a view."""
RANKING_STEP = "ranking"
"""The kind of a step that brings a new ranking, which no key asked for."""

PATIENCE_SECONDS = 1.0
"""How long a slow view may hold up the queue of steps when no key is waiting for it."""
_POLL_SECONDS = 0.02
"""How often the steps that wait behind a view are looked at."""

LayOut = Callable[[RowCache, int, int], Awaitable[None]]
"""Puts a view in the table, with the cursor at a position and on a screen line."""


class _Cursor(NamedTuple):
    position: int
    screen_line: int


_AT_TOP = _Cursor(0, 0)


class ViewLoader:
    """The view that was last asked for, and the work of getting it into the table.

    Keys typed straight after asking for a view are meant for it, so they wait. If there are none, and the view is slow,
    the table that is on screen takes keys again until the view is ready.
    """

    def __init__(
        self,
        viewport: Viewport,
        steps: TaskQueue,
        queries: QueryRunner,
        lay_out: LayOut,
        on_change: Callable[[], None],
    ) -> None:
        self._viewport = viewport
        self._steps = steps
        self._queries = queries
        self._lay_out = lay_out
        self._on_change = on_change
        self._building: asyncio.Task[RowCache] | None = None
        self._last_cursors: dict[ViewSpec, _Cursor] = {}

        self.wanted = viewport.spec
        """The view last asked for, which the table may not show yet."""
        self.bad_filter = ""
        """What is wrong with the search as typed so far. The table then keeps the last search that made sense."""

    @property
    def busy(self) -> bool:
        return self._building is not None

    @property
    def is_loading_slowly(self) -> bool:
        """Whether a worker is building a view, which has a progress bar and can be cancelled."""
        return self.busy and is_large(self._viewport.cache.selection)

    @property
    def filter_hint(self) -> str:
        """The text under the search box: what is wrong with the search, or else what a search can be."""
        return self.bad_filter or HELP

    def show(self, **changes: Any) -> None:
        """Ask for a view that differs from the wanted one in these fields of `ViewSpec`."""
        self.wanted = replace(self.wanted, **changes)
        self._steps.add(partial(self._open, self.wanted), _VIEW_STEP)
        self._on_change()

    def show_next_list(self, offset: int) -> None:
        names = list(self._viewport.cache.selection.lists)
        index = (self.index_of_wanted_list() + offset) % len(names)
        self.show(list=names[index])

    def index_of_wanted_list(self) -> int:
        """Return the wanted list's index among the lists, or 0 if a new ranking lacks that list."""
        names = list(self._viewport.cache.selection.lists)
        return names.index(self.wanted.list) if self.wanted.list in names else 0

    def sort_by_next_column(self) -> None:
        index = (SORTS.index(self.wanted.sort) + 1) % len(SORTS)
        self.show(sort=SORTS[index], reverse=False)

    def sort_by(self, column: str) -> None:
        """Sort by a column, if it is one that sorts. Sorting by the same column again reverses the order."""
        if column in SORTS:
            reverse = column == self.wanted.sort and not self.wanted.reverse
            self.show(sort=column, reverse=reverse)

    def cancel(self) -> None:
        """Give up on the view that was asked for, and on the keys that were meant for it."""
        self._drop_build()
        self._steps.drop_waiting()
        self.wanted = self._viewport.spec

    def close(self) -> None:
        self._drop_build()

    def forget_cursors(self) -> None:
        """Forget where each view was left, as the lists' entries have changed."""
        self._last_cursors.clear()

    async def build(self, ranking: LoadedRanking, spec: ViewSpec) -> RowCache:
        """Return a view of a ranking, with no entries read. If the spec's list has gone, the first list stands in."""
        selection = ranking.selection
        if spec.list not in selection.lists:
            spec = replace(spec, list=next(iter(selection.lists)))

        if spec.is_the_ranking:  # This takes no work.
            return RowCache(ranking, spec, build_view(selection, spec))
        view = self._viewport.cache.reusable_view(selection, spec)
        if view is None and spec.queue in COMPARING_QUEUES:
            view = await self._queries.build_compared_view(selection, spec)
        elif view is None:
            view = await self._queries.run(build_view, selection, spec)
        return RowCache(ranking, spec, view)

    async def _open(self, spec: ViewSpec) -> None:
        self._drop_build()
        self.bad_filter = ""
        try:
            parse(spec.search)
        except LexcurateError as error:
            self.bad_filter = str(error)
            spec = replace(spec, search=self._viewport.spec.search)

        if spec != self._viewport.spec:
            await self._load(spec, may_step_aside=is_large(self._viewport.cache.selection))
        self._on_change()

    async def _load(self, spec: ViewSpec, *, may_step_aside: bool) -> None:
        """Build a view and show it, as part of a step.

        The step ends early if the next key asks for another view. It also ends early if it `may_step_aside`, has run
        out of patience, and has no key waiting; a later step then shows the view.
        """
        self._drop_build()
        building = asyncio.create_task(self.build(self._viewport.cache.ranking, spec))
        self._building = building
        patience_ends = time.monotonic() + PATIENCE_SECONDS
        self._on_change()

        while not await _is_done_soon(building):
            keys_waiting = [kind for kind in self._steps.kinds_waiting if kind != RANKING_STEP]
            if keys_waiting and keys_waiting[0] == _VIEW_STEP:
                self._drop_build()
                return
            if may_step_aside and not keys_waiting and time.monotonic() > patience_ends:
                building.add_done_callback(self._show_in_later_step)
                return
        await self._show_built(building)

    def _show_in_later_step(self, building: asyncio.Task[RowCache]) -> None:
        if building is self._building:
            self._steps.add(partial(self._show_built, building))

    async def _show_built(self, building: asyncio.Task[RowCache]) -> None:
        if building is not self._building:  # The user gave up on it.
            return
        self._building = None
        cache = building.result()
        spec = cache.spec
        if cache.ranking is not self._viewport.cache.ranking:  # The user went on deciding meanwhile.
            await self._load(spec, may_step_aside=False)
            return

        self._last_cursors[self._viewport.spec] = _Cursor(self._viewport.cursor, self._viewport.screen_line)
        # A queue and a search are worked from the front, and a whole list from wherever the user left it.
        cursor = _AT_TOP if spec.queue or spec.search else self._last_cursors.get(spec, _AT_TOP)
        await self._lay_out(cache, cursor.position, cursor.screen_line)

    def _drop_build(self) -> None:
        if self._building:
            self._building.cancel()
            self._building.add_done_callback(_ignore_outcome)
            self._building = None


async def _is_done_soon(task: asyncio.Task[RowCache]) -> bool:
    done, _ = await asyncio.wait([task], timeout=_POLL_SECONDS)
    return bool(done)


def _ignore_outcome(task: asyncio.Task[RowCache]) -> None:
    """Retrieve a dropped task's error, which asyncio would otherwise log."""
    if not task.cancelled():
        task.exception()
