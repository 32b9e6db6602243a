"""When the table shows unranked rows, and how they give way to the first ranking."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from lexcurate.core.layout import Layout
from lexcurate.core.settings import Settings
from lexcurate.screens.state.table.unranked_rows import Bookmark, UnrankedRows
from lexcurate.workspace.worker.unranked_client import UnrankedClient, start_if_large, start_if_never_ranked

PATIENCE_SECONDS = 0.5
"""A ranking that the cache holds has got to its last stage within this time of its first."""
REACTION_SECONDS = 0.7
"""A key that comes this soon after the table has changed was meant for the rows that were there before."""
_NEARLY_DONE = 0.9
_POLL_SECONDS = 0.1

ShareDone = Callable[[], float | None]
"""Returns how far the ranking has got, from 0 to 1, or None while the worker is starting."""


class FirstLook:
    """The unranked rows, from when they are worth reading until the first ranking takes over.

    `client` is a reading process that was started ahead of the app, if one was.
    """

    def __init__(self, layout: Layout, client: UnrankedClient | None, on_change: Callable[[], None]) -> None:
        self._layout = layout
        self._client = client
        self._on_change = on_change
        self._rows: UnrankedRows | None = None
        self._waiting: asyncio.Task[None] | None = None
        self._last_entry_seen: str | None = None
        self._is_wary_until = 0.0
        self.was_browsed = False
        """Whether the ranking took over from rows that the user was browsing."""

    @property
    def rows(self) -> UnrankedRows | None:
        """The unranked rows, while there are any to show."""
        return self._rows if self._rows and self._rows.page else None

    def begin(self, settings: Settings, share_done: ShareDone, import_review: Callable[[], object]) -> None:
        """Start reading: at once if no ranking can be in the cache, and otherwise if this one turns out to be slow.

        `import_review` slows the screen, even from a thread, so it waits for a lull in the rows and the keys.
        """
        self._stop_waiting()
        if self._rows is None:
            self._show(self._client or start_if_never_ranked(self._layout, settings))
            self._client = None
        self._waiting = asyncio.create_task(self._wait_for_ranking(settings, share_done, import_review))

    async def hand_over(self, go_to: Callable[[Bookmark], Awaitable[None]]) -> None:
        """Take the ranked table, which is not yet on show, to where the user is. Show it before awaiting anything else.

        The unranked rows take keys meanwhile, so this repeats until the two agree.
        """
        self._stop_waiting()
        reached = None
        while self._rows and (bookmark := await self._rows.bookmark()) and bookmark != reached:
            await go_to(bookmark)
            reached = bookmark

        if reached and self._rows:
            self.was_browsed = True
            self._last_entry_seen = self._rows.current_entry
            self._is_wary_until = time.monotonic() + REACTION_SECONDS
        if self._rows:
            self._rows.stop()

    @property
    def has_just_ended(self) -> bool:
        """Whether the user was browsing the unranked rows, and may not have seen them go."""
        return time.monotonic() < self._is_wary_until

    def may_decide(self, entry: str) -> bool:
        """Return whether a decision that came just after the handover is on the entry that the user was looking at.

        If not, the next one is suspect too, until the keys pause.
        """
        if entry == self._last_entry_seen:
            return True
        self._is_wary_until = time.monotonic() + REACTION_SECONDS
        return False

    async def close(self) -> None:
        """Drop the rows, and end their process."""
        self._stop_waiting()
        rows = self._rows
        self._rows = None
        if rows:
            await rows.close()
        if self._client:
            self._client.close()
            self._client = None

    def _show(self, client: UnrankedClient | None) -> None:
        self._rows = UnrankedRows(client, self._on_change) if client else None

    async def _wait_for_ranking(
        self, settings: Settings, share_done: ShareDone, import_review: Callable[[], object]
    ) -> None:
        if self._rows:
            await self._rows.wait_for_lull()
            await asyncio.to_thread(import_review)
            return

        await asyncio.to_thread(import_review)
        while share_done() is None:
            await asyncio.sleep(_POLL_SECONDS)
        await asyncio.sleep(PATIENCE_SECONDS)
        done = share_done()
        if done is not None and done < _NEARLY_DONE:
            self._show(start_if_large(self._layout, settings))

    def _stop_waiting(self) -> None:
        if self._waiting:
            self._waiting.cancel()
