"""The review of a ranking: the table, the user's commands on it, and the arrival of each new ranking."""

import asyncio
from collections.abc import Callable

import numpy as np

from lexcurate.core.errors import LexcurateError
from lexcurate.core.layout import Layout
from lexcurate.core.settings import Settings
from lexcurate.ranking.selection import Selection
from lexcurate.review.explain.dossier import dossier
from lexcurate.review.explain.log_lines import LogLine, log_lines
from lexcurate.review.table.search_language import parse
from lexcurate.review.table.view import ViewSpec, build_view, find_row
from lexcurate.screens.state.commands import Commands
from lexcurate.screens.state.last_ranking import RankingJson
from lexcurate.screens.state.marked_rows import MarkedRows
from lexcurate.screens.state.messages import Messages
from lexcurate.screens.state.table.damage_watch import DamageWatch
from lexcurate.screens.state.table.effect_watch import Cause, EffectWatch
from lexcurate.screens.state.table.first_look import FirstLook
from lexcurate.screens.state.table.loaded_ranking import ListTotals, LoadedRanking
from lexcurate.screens.state.table.prefetch import READ_AHEAD, Prefetcher
from lexcurate.screens.state.table.query_runner import QueryRunner
from lexcurate.screens.state.table.row_cache import Entry, RowCache, load_entries
from lexcurate.screens.state.table.unranked_rows import Bookmark
from lexcurate.screens.state.table.view_loader import RANKING_STEP, ViewLoader
from lexcurate.screens.state.table.viewport import CursorMove, Viewport
from lexcurate.screens.state.task_queue import TaskQueue
from lexcurate.screens.state.unranked_changes import UnrankedChanges, find_spelling

_USUAL_HEIGHT = 40
"""The table's height in lines, until its widget says otherwise."""


class Review:
    """The parts of the state that need a ranking. Each is given the others that it uses, and none knows of this class.

    `settings` returns the app's present settings. `on_saved` is called when a batch has reached the disk, and is told
    whether the batch was an edit.
    """

    def __init__(
        self,
        cache: RowCache,
        layout: Layout,
        settings: Callable[[], Settings],
        steps: TaskQueue,
        messages: Messages,
        on_saved: Callable[[bool], None],
    ) -> None:
        self._settings = settings
        self._steps = steps
        self._messages = messages
        self._on_saved = on_saved
        on_change = messages.announce_change

        self.viewport = Viewport(cache, _USUAL_HEIGHT)
        self.changes = UnrankedChanges(layout, settings().case_sensitive, lambda: self.selection)
        self.prefetcher = Prefetcher(self.viewport, self.changes.live_records, on_change, messages.fail)
        self.queries = QueryRunner(layout, on_change)
        self.views = ViewLoader(self.viewport, steps, self.queries, self._lay_out, on_change)
        self.marked = MarkedRows(self.viewport, steps, messages.say, self.refresh, lambda: bool(self.views.bad_filter))
        self.effects = EffectWatch(cache.ranking, messages)
        self.commands = Commands(self.viewport, self.changes, self.marked, steps, messages.say, self._after_save)
        # A damaged cache is like an edit, in that the ranking which it calls for is slow.
        self._damage = DamageWatch(lambda: self.selection, messages, lambda: on_saved(True))

    @classmethod
    async def open(
        cls,
        answer: RankingJson,
        layout: Layout,
        settings: Callable[[], Settings],
        steps: TaskQueue,
        messages: Messages,
        on_saved: Callable[[bool], None],
    ) -> "Review":
        """Return a review of the worker's first ranking, at the top of the first list that has entries."""
        ranking = await asyncio.to_thread(LoadedRanking.from_json, answer, None, settings())
        lists = ranking.selection.lists
        names_with_entries = [name for name, ranked in lists.items() if ranked.total]
        spec = ViewSpec((names_with_entries or list(lists))[0])
        cache = RowCache(ranking, spec, build_view(ranking.selection, spec))

        review = cls(cache, layout, settings, steps, messages, on_saved)
        first_rows = review.viewport.rows_in_sight(READ_AHEAD)
        await asyncio.gather(cache.read(first_rows), asyncio.to_thread(review.changes.warm_up))
        review.prefetcher.catch_up()
        return review

    async def take_over(self, first_look: FirstLook) -> None:
        """Go to where the user is among the unranked rows. Call this before the review is on show."""
        try:
            await first_look.hand_over(self._go_to_bookmark)
        except BaseException:
            await self.close()
            raise

    @property
    def ranking(self) -> LoadedRanking:
        """The ranking that the table shows."""
        return self.viewport.cache.ranking

    @property
    def selection(self) -> Selection:
        return self.ranking.selection

    @property
    def busy(self) -> bool:
        return self.prefetcher.busy or self.views.busy or self.effects.busy or self._damage.busy

    def list_totals(self) -> list[ListTotals]:
        """Return each list's counts. The number reviewed includes decisions that no ranking has yet."""
        counts = []
        for name, ranked in self.selection.lists.items():
            reviewed = self.changes.count_reviewed(name, self.ranking.decided_rows[name])
            counts.append(ListTotals(name, self.selection.kept[name], ranked.total, reviewed))
        return counts

    async def read_in_every_list(self, entry: Entry) -> list[Entry]:
        """Return the entry as each list that holds it has it, starting with its own list."""
        selection = self.selection

        def read() -> list[Entry]:
            entries = [entry]
            for other in dossier(selection, entry.list, entry.row).other_lists:
                entries += load_entries(selection, other.list, np.array([other.row]))
            return entries

        entries = await asyncio.to_thread(read)
        return [self.changes.overlay(ranked_entry) for ranked_entry in entries]

    async def read_log_lines(self, entry: Entry) -> list[LogLine]:
        """Return an entry's log lines, with the verdicts that they have now."""
        selection = self.selection
        return await asyncio.to_thread(lambda: log_lines(selection, entry.list, entry.row, self.changes.live_records()))

    def move(self, cursor_move: CursorMove, screen_line: int | None = None) -> None:
        """Move the cursor, once the earlier keys have acted."""

        async def step() -> None:
            self.viewport.move_to(cursor_move(self.viewport), screen_line)
            self.marked.follow_cursor()
            self.refresh()

        self._steps.add(step)

    def move_to_entry(self, key: int, text: str) -> None:
        """Once the earlier keys have acted, put the cursor on an entry, mid-screen, if the view has that entry."""

        async def step() -> None:
            row = await asyncio.to_thread(find_row, self.viewport.cache.store, key, text)
            position = None if row is None else self.viewport.view.position_of(row)
            if position is not None:
                self.viewport.move_to(position, self.viewport.height // 2)
                self.refresh()

        self._steps.add(step)

    def reorder(self) -> None:
        """Let go of the held rows. The cursor keeps its position, to go on with whichever entry comes to be there."""

        async def step() -> None:
            await self._lay_out(self.viewport.cache, self.viewport.cursor, self.viewport.screen_line)

        self._steps.add(step)

    def refresh(self) -> None:
        """Read what the viewport has come to need, and have the screens redrawn."""
        self.prefetcher.catch_up()
        self._messages.announce_change()

    async def apply_budget(self) -> None:
        """Show the same ranking under the budget of the present settings. Call this from a step."""
        ranking = await asyncio.to_thread(
            LoadedRanking.from_selection, self.selection, self.ranking.expected, self.ranking.outlooks, self._settings()
        )
        cache = await self.views.build(ranking, self.viewport.spec)
        await self._lay_out_at_same_entry(cache)

    async def adopt(self, answer: RankingJson, batches_included: int) -> None:
        """Show a new ranking from the worker, which includes that many of the batches saved since the app opened."""
        reusable = None if self._damage.take_suspicion() else self.ranking
        if reusable is None:
            self.queries.forget_selection()
        adopted = False
        while not adopted:
            adopted = await self._try_to_adopt(answer, batches_included, reusable)

    async def close(self) -> None:
        self.views.close()
        await self.prefetcher.close()
        await self.effects.close()
        await self._damage.close()
        await self.queries.close()

    async def _go_to_bookmark(self, bookmark: Bookmark) -> None:
        spec = ViewSpec(bookmark.list, search=bookmark.search)
        try:
            parse(spec.search)
        except LexcurateError:  # It is half typed, and the search box will ask for it again.
            spec = ViewSpec(bookmark.list)

        cache = self.viewport.cache
        if spec != cache.spec:
            self._messages.say("Ranked. Repeating the search…" if spec.search else "")
            cache = await self.views.build(self.ranking, spec)
        row = await asyncio.to_thread(find_spelling, cache.store, bookmark.entry) if bookmark.entry else None
        position = None if row is None else cache.position_of(row)
        self.views.wanted = cache.spec
        self.viewport.resize(bookmark.height)
        await self._lay_out(cache, position or 0, bookmark.screen_line)

    def _after_save(self, edited: bool, cause: Cause) -> None:
        if edited:
            cause = cause._replace(batch_id=None)  # A note moves nothing, and any other edit ends the comparison.
        self.effects.add_cause(cause)
        self._on_saved(edited)
        self.refresh()

    async def _try_to_adopt(self, answer: RankingJson, batches_included: int, reusable: LoadedRanking | None) -> bool:
        """Return False if keys changed the view or the settings meanwhile, so that the work must be done again.

        The slow part comes before the step, so that keys do not wait for it.
        """
        settings = self._settings()
        spec = self.viewport.spec
        ranking = await asyncio.to_thread(LoadedRanking.from_json, answer, reusable, settings)
        cache = await self.views.build(ranking, spec)
        if ranking.has_same_rows(self.ranking) and spec == self.viewport.spec:
            nearby = self.viewport.positions_in_sight(READ_AHEAD)
            new_rows = cache.view.rows_between(nearby.start, nearby.stop)
            await cache.read(np.union1d(self.viewport.rows_in_sight(READ_AHEAD), new_rows))

        adopted = False

        async def step() -> None:
            nonlocal adopted
            if settings == self._settings() and spec == self.viewport.spec:
                adopted = True
                await self._swap_ranking(cache, batches_included)

        self._steps.add(step, RANKING_STEP)
        await self._steps.finish()
        return adopted

    async def _swap_ranking(self, cache: RowCache, batches_included: int) -> None:
        if cache.ranking.has_same_rows(self.ranking):
            await cache.read(self.viewport.rows_in_sight())
            self.viewport.rerank(cache)
        elif batches_included == self.changes.batches_saved:
            self.views.forget_cursors()
            await self._lay_out_at_same_entry(cache)
        else:
            # The rows of the unranked changes mean nothing in this ranking, and one that includes them is on its way.
            return
        self.changes.forget(batches_included)
        if batches_included == self.changes.batches_saved:
            self.effects.settle(cache.ranking)
        self.refresh()

    async def _lay_out_at_same_entry(self, cache: RowCache) -> None:
        """Lay the table out afresh. The cursor keeps its screen line, and its entry unless it follows an edit."""
        entry = self.viewport.current
        row = None
        if cache.store != self.viewport.cache.store and (edited_text := self.viewport.take_followed()):
            row = await asyncio.to_thread(find_spelling, cache.store, edited_text)
        if row is None and entry:
            row = await asyncio.to_thread(find_row, cache.store, entry.key, entry.entry)

        position = None if row is None else cache.position_of(row)
        if position is None:
            position = self.viewport.cursor
        await self._lay_out(cache, position, self.viewport.screen_line)

    async def _lay_out(self, cache: RowCache, position: int, screen_line: int) -> None:
        """Put a view in the table, with no rows held. Marks outlast a search or a sort, but no other change of rows."""
        previous = self.viewport.cache
        await self.viewport.show(cache, position, screen_line)

        self.marked.end_range()
        if cache.store != previous.store or cache.spec.queue != previous.spec.queue:
            self.marked.clear()
        if self.views.wanted.list not in self.selection.lists:
            self.views.wanted = cache.spec
        self.refresh()
