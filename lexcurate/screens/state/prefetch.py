"""Reads what the table's viewport and cursor have come to need, behind the keys' back."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from lexcurate.review.explain.dossier import Dossier, dossier
from lexcurate.screens.state.row_cache import Entry, RowCache
from lexcurate.screens.state.task_queue import OnFailure, Repeated
from lexcurate.screens.state.viewport import Viewport
from lexcurate.storage.files import release_pages

READ_AHEAD = 120
_NEARLY_IN_SIGHT = 30
_PAUSE_BEFORE_EVIDENCE = 0.04


@dataclass(frozen=True)
class Case:
    entry: Entry
    dossier: Dossier


class Reader:
    def __init__(self, table: Callable[[], Viewport], changed: Callable[[], None], on_failure: OnFailure) -> None:
        self._table = table
        self._changed = changed
        self._pages = Repeated(self._read_page, on_failure)
        self._evidence = Repeated(self._read_evidence, on_failure)
        self._read_for: tuple[RowCache, int] | None = None
        self.case: Case | None = None
        """The evidence last read. It names its own entry, as it trails the cursor by a moment."""

    @property
    def busy(self) -> bool:
        return self._pages.busy or self._evidence.busy

    def catch_up(self) -> None:
        table = self._table()
        if table.sheet.lacks(table.rows_in_sight(_NEARLY_IN_SIGHT)):
            self._pages.request()
        self._evidence.request()

    async def close(self) -> None:
        for tasks in (self._evidence, self._pages):
            tasks.cancel()
            await tasks.finish()

    async def _read_page(self) -> None:
        table = self._table()
        # What is on screen comes first, as the rows of a sorted list may each lie in another part of the store.
        for margin in (0, READ_AHEAD):
            await table.sheet.read(table.rows_in_sight(margin))
            self._changed()

    async def _read_evidence(self) -> None:
        await asyncio.sleep(_PAUSE_BEFORE_EVIDENCE)  # The cursor's repaint goes first.
        await self._pages.finish()
        sheet, entry = self._table().sheet, self._table().current
        if entry is None:
            self.case = self._read_for = None
        elif self._read_for != (sheet, entry.row):
            self.case = Case(entry, await asyncio.to_thread(dossier, sheet.selection, entry.list, entry.row))
            release_pages()
            self._read_for = (sheet, entry.row)
        self._changed()
