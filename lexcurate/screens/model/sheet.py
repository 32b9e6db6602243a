"""One view of one ranking, with the entries that have been read for it so far."""

import asyncio
from dataclasses import dataclass, fields

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.ranking.selection import Selection
from lexcurate.review.views import ViewSpec, build_view

_ENTRIES_CACHED = 20_000


@dataclass(frozen=True)
class Entry:
    list: str
    row: int
    key: int
    entry: str
    rank: int
    fit: float
    leverage: float | None
    count: int
    kept: bool
    bin: int | None
    decision: str | None
    conflict: bool


class Sheet:
    """Making one may read the whole list, so do it off the event loop."""

    def __init__(self, selection: Selection, spec: ViewSpec) -> None:
        self.selection = selection
        self.spec = spec
        self.view = build_view(selection, spec)
        self.store = selection.lists[spec.list].store
        self.entries: dict[int, Entry] = {}

    @property
    def cut(self) -> int | None:
        """How many rows lie above the cut line, which only the whole list in order of rank has."""
        spec, kept = self.spec, self.selection.kept[self.spec.list]
        if spec.queue or spec.search.strip() or spec.sort != "rank" or not len(self.view):
            return None
        return len(self.view) - kept if spec.reverse else kept

    def lacks(self, rows: Array) -> bool:
        return any(row not in self.entries for row in rows.tolist())

    async def read(self, rows: Array) -> None:
        if len(self.entries) > _ENTRIES_CACHED:
            self.entries = {row: self.entries[row] for row in rows.tolist() if row in self.entries}
        if missing := sorted(set(rows.tolist()) - self.entries.keys()):
            self.entries |= await asyncio.to_thread(self._described, np.array(missing, np.int64))

    def _described(self, rows: Array) -> dict[int, Entry]:
        table = self.selection.describe(self.spec.list, rows).select(field.name for field in fields(Entry))
        return {entry.row: entry for entry in (Entry(*values) for values in table.iter_rows())}
