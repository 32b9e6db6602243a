"""One view of one ranking, with the entries that have been read for it so far."""

import asyncio
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.ranking.selection import Selection
from lexcurate.review.audit import estimate
from lexcurate.review.queues.registry import with_reasons
from lexcurate.review.table.view import View, ViewSpec
from lexcurate.storage.files import release_pages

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
    note: str | None = None
    synonyms: tuple[str, ...] = ()
    reason: str | None = None
    """Why it is in the queue."""
    partner: int | None = None
    """The row that a duplicate would be merged under."""
    pending: str | None = None
    """An edit that no ranking has folded in yet."""


class Picked(NamedTuple):
    """Enough of an entry to decide it. The row holds only for that store, which a ranking may replace meanwhile."""

    list: str
    entry: str
    store: Path
    row: int


def described(selection: Selection, name: str, rows: Array) -> list[Entry]:
    table = selection.describe(name, rows)
    table = table.select(field.name for field in fields(Entry) if field.name in table.columns)
    return [replace(Entry(**each), synonyms=tuple(each["synonyms"] or ())) for each in table.iter_rows(named=True)]


class RowCache:
    def __init__(self, selection: Selection, spec: ViewSpec, view: View) -> None:
        self.selection = selection
        self.spec = spec
        self.view = view
        self.audit = estimate(selection, spec.list) if spec.queue == "audit" else None
        self.store = selection.lists[spec.list].store
        self.entries: dict[int, Entry] = {}

    @property
    def cut(self) -> int | None:
        """How many rows lie above the cut line, which only the whole list in order of rank has."""
        spec, kept = self.spec, self.selection.kept[self.spec.list]
        if not spec.is_the_ranking or not len(self.view):
            return None
        return len(self.view) - kept if spec.reverse else kept

    def view_for(self, selection: Selection, spec: ViewSpec) -> View | None:
        """This sheet's view, perhaps reversed, if building the other would only give that again."""
        if replace(spec, reverse=self.spec.reverse) != self.spec or selection.lists[spec.list].store != self.store:
            return None
        if selection is not self.selection and spec.follows_decisions:
            return None
        return replace(self.view, reverse=spec.reverse)

    def lacks(self, rows: Array) -> bool:
        return any(row not in self.entries for row in rows.tolist())

    async def read(self, rows: Array) -> None:
        if len(self.entries) > _ENTRIES_CACHED:
            self.entries = {row: self.entries[row] for row in rows.tolist() if row in self.entries}
        if missing := sorted(set(rows.tolist()) - self.entries.keys()):
            self.entries |= await asyncio.to_thread(self._described, np.array(missing, np.int64))

    def keep_reasons(self, earlier: "RowCache") -> None:
        """A held row that has left the queue still says why it was there."""
        for row, entry in self.entries.items():
            if entry.reason is None and (old := earlier.entries.get(row)) and old.reason:
                self.entries[row] = replace(entry, reason=old.reason, partner=old.partner)

    def pick(self, entry: Entry) -> Picked:
        """An entry of this ranking, from any list."""
        return Picked(entry.list, entry.entry, self.selection.lists[entry.list].store.folder, entry.row)

    async def picked(self, rows: list[int]) -> list[Picked]:
        texts = (await asyncio.to_thread(self.store.take, np.array(rows, np.int64), ["entry"]))["entry"]
        return [Picked(self.spec.list, text, self.store.folder, row) for text, row in zip(texts, rows, strict=True)]

    def _described(self, rows: Array) -> dict[int, Entry]:
        entries = {entry.row: entry for entry in described(self.selection, self.spec.list, rows)}
        if self.spec.queue:
            queued = self.view.facts_of(rows[self.view.positions_of(rows) >= 0])
            for why in with_reasons(self.selection, self.spec.queue, self.spec.list, queued).iter_rows(named=True):
                entries[why["row"]] = replace(entries[why["row"]], reason=why["reason"], partner=why["partner"])
        release_pages()
        return entries
