"""Reads the entries near the screen, and the evidence for the one at the cursor, without holding up the keys."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from lexcurate.review.explain.dossier import Dossier, dossier
from lexcurate.screens.state.table.row_cache import Entry, RowCache
from lexcurate.screens.state.table.viewport import Viewport
from lexcurate.screens.state.task_queue import OnFailure, RepeatedTask
from lexcurate.storage.files import release_pages

READ_AHEAD = 120
"""How many rows are read on each side of the screen."""
_NEARLY_IN_SIGHT = 30
"""Reading starts when a row this near to the screen is unread."""
_SECONDS_BEFORE_EVIDENCE = 0.04
"""A pause that lets the cursor's repaint go first."""


@dataclass(frozen=True)
class EntryEvidence:
    """The evidence for an entry. It names that entry, as it trails the cursor by a moment."""

    entry: Entry
    dossier: Dossier


class Prefetcher:
    """Two background tasks that follow the viewport: one reads rows, and the other evidence."""

    def __init__(self, viewport: Viewport, on_change: Callable[[], None], on_failure: OnFailure) -> None:
        self._viewport = viewport
        self._on_change = on_change
        self._row_reads = RepeatedTask(self._read_rows, on_failure)
        self._evidence_reads = RepeatedTask(self._read_evidence, on_failure)
        self._evidence_is_for: tuple[RowCache, int] | None = None
        self.evidence: EntryEvidence | None = None

    @property
    def busy(self) -> bool:
        return self._row_reads.busy or self._evidence_reads.busy

    def catch_up(self) -> None:
        """Start reading whatever the viewport and its cursor have come to need."""
        if self._viewport.cache.lacks_any(self._viewport.rows_in_sight(_NEARLY_IN_SIGHT)):
            self._row_reads.request()
        self._evidence_reads.request()

    async def close(self) -> None:
        for task in (self._evidence_reads, self._row_reads):
            task.cancel()
            await task.finish()

    async def _read_rows(self) -> None:
        # What is on screen comes first, as the rows of a sorted list may each lie in another part of the store.
        for margin in (0, READ_AHEAD):
            await self._viewport.cache.read(self._viewport.rows_in_sight(margin))
            self._on_change()

    async def _read_evidence(self) -> None:
        await asyncio.sleep(_SECONDS_BEFORE_EVIDENCE)
        await self._row_reads.finish()

        cache = self._viewport.cache
        entry = self._viewport.current
        if entry is None:
            self.evidence = None
            self._evidence_is_for = None
        elif self._evidence_is_for != (cache, entry.row):
            entry_dossier = await asyncio.to_thread(dossier, cache.selection, entry.list, entry.row)
            release_pages()
            self.evidence = EntryEvidence(entry, entry_dossier)
            self._evidence_is_for = (cache, entry.row)
        self._on_change()
