"""Reads the entries near the screen, and the evidence for the one at the cursor, without holding up the keys."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

import polars as pl

from lexcurate.decisions.line_verdicts import stored_line
from lexcurate.ranking.selection import Selection
from lexcurate.review.explain.dossier import Dossier, dossier
from lexcurate.review.explain.log_lines import verdicts_by_line
from lexcurate.screens.state.table.row_cache import Entry, RowCache
from lexcurate.screens.state.table.viewport import Viewport
from lexcurate.screens.state.task_queue import OnFailure, RepeatedTask
from lexcurate.storage.maps import release_pages
from lexcurate.text.offsets import Example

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
    line_verdicts: dict[str, bool] = field(default_factory=dict)
    """Whether each judged line of the entry and its aliases is right, by the line as it is stored."""

    def is_right(self, example: Example) -> bool | None:
        """Return the verdict on one of the dossier's examples, or None if it has none."""
        return self.line_verdicts.get(stored_line(example)) if self.line_verdicts else None


class Prefetcher:
    """Two background tasks that follow the viewport: one reads rows, and the other evidence.

    `live_records` returns those of the decision log, and is called in a thread.
    """

    def __init__(
        self,
        viewport: Viewport,
        live_records: Callable[[], pl.DataFrame],
        on_change: Callable[[], None],
        on_failure: OnFailure,
    ) -> None:
        self._viewport = viewport
        self._live_records = live_records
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
            self.evidence = await asyncio.to_thread(self._evidence_for, cache.selection, entry)
            release_pages()
            self._evidence_is_for = (cache, entry.row)
        self._on_change()

    def _evidence_for(self, selection: Selection, entry: Entry) -> EntryEvidence:
        entry_dossier = dossier(selection, entry.list, entry.row)
        texts = [entry.entry, *(alias.text for alias in entry_dossier.aliases)]
        return EntryEvidence(entry, entry_dossier, verdicts_by_line(self._live_records(), entry.list, texts))
