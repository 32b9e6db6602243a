"""One view of one ranking, with the entries that have been read for it so far."""

import asyncio
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Rows
from lexcurate.ranking.selection import Selection
from lexcurate.review.audit import estimate
from lexcurate.review.queues.registry import with_reasons
from lexcurate.review.table.view import View, ViewSpec
from lexcurate.screens.state.table.loaded_ranking import LoadedRanking
from lexcurate.storage.maps import release_pages

_MOST_ENTRIES = 20_000
"""Past this many entries, the cache keeps only those that the next read asks for."""


@dataclass(frozen=True)
class Entry:
    """An entry or an alias as the table shows it. The fields up to `is_held_back` come from `Selection.describe`."""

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
    ids: tuple[str, ...] = ()
    synonym_of: str | None = None
    """For an alias, the name of its entry."""
    is_held_back: bool = False
    reason: str | None = None
    """Why the entry is in the queue."""
    partner: int | None = None
    """The row that a duplicate would be merged under."""
    pending: str | None = None
    """An edit that no ranking has folded in yet."""


class EntryRef(NamedTuple):
    """Enough of an entry to decide it. The row holds only for that store, which a ranking may replace meanwhile."""

    list: str
    entry: str
    store_folder: Path
    row: int


def load_entries(selection: Selection, list_name: str, rows: Rows) -> list[Entry]:
    """Read some of a list's entries from the disk."""
    table = selection.describe(list_name, rows)
    columns = [field.name for field in fields(Entry) if field.name in table.columns]

    entries = []
    for values in table.select(columns).iter_rows(named=True):
        for name in ("synonyms", "ids"):
            values[name] = tuple(values[name] or ())  # An entry must be hashable.
        entries.append(Entry(**values))
    return entries


class RowCache:
    """A view's entries, read in a thread as they come near the screen, so that drawing never waits for the disk."""

    def __init__(self, ranking: LoadedRanking, spec: ViewSpec, view: View) -> None:
        self.ranking = ranking
        self.selection = ranking.selection
        self.spec = spec
        self.view = view
        self.store = self.selection.lists[spec.list].store
        self.audit = estimate(self.selection, spec.list) if spec.queue == "audit" else None
        self.entries: dict[int, Entry] = {}
        """By row."""

    @property
    def cut(self) -> int | None:
        """How many rows lie above the cut line. Only the whole list in order of rank has one."""
        if not self.spec.is_the_ranking or not len(self.view):
            return None
        kept = self.selection.kept[self.spec.list]
        return len(self.view) - kept if self.spec.reverse else kept

    def position_of(self, row: int) -> int | None:
        """Return the row's position in the view, or None if the view lacks it."""
        position = int(self.view.positions_of(np.array([row]))[0])
        return position if position >= 0 else None

    def reusable_view(self, selection: Selection, spec: ViewSpec) -> View | None:
        """Return this view, perhaps reversed, if building the one for `selection` and `spec` would give the same."""
        differs_only_in_direction = replace(spec, reverse=self.spec.reverse) == self.spec
        if not differs_only_in_direction or selection.lists[spec.list].store != self.store:
            return None
        if selection is not self.selection and spec.follows_decisions:
            return None
        return replace(self.view, reverse=spec.reverse)

    def lacks_any(self, rows: Rows) -> bool:
        return any(row not in self.entries for row in rows.tolist())

    async def read(self, rows: Rows) -> None:
        """See that `entries` has these rows."""
        wanted = rows.tolist()
        if len(self.entries) > _MOST_ENTRIES:
            self.entries = {row: self.entries[row] for row in wanted if row in self.entries}

        missing = sorted(set(wanted) - self.entries.keys())
        if missing:
            self.entries |= await asyncio.to_thread(self._read_from_disk, np.array(missing, np.int64))

    def keep_reasons(self, earlier: "RowCache") -> None:
        """Copy reasons from the cache that this one replaces, so that a held row still says why it was in the queue."""
        for row, entry in self.entries.items():
            earlier_entry = earlier.entries.get(row)
            if entry.reason is None and earlier_entry and earlier_entry.reason:
                self.entries[row] = replace(entry, reason=earlier_entry.reason, partner=earlier_entry.partner)

    def ref_to(self, entry: Entry) -> EntryRef:
        """Return a reference to an entry of this ranking, from any of its lists."""
        store = self.selection.lists[entry.list].store
        return EntryRef(entry.list, entry.entry, store.folder, entry.row)

    async def read_refs(self, rows: list[int]) -> list[EntryRef]:
        """Return references to rows of this list. Only their text is read, as they may be many."""
        texts = await asyncio.to_thread(self.store.texts, np.array(rows, np.int64))
        texts_and_rows = zip(texts, rows, strict=True)
        return [EntryRef(self.spec.list, text, self.store.folder, row) for text, row in texts_and_rows]

    def _read_from_disk(self, rows: Rows) -> dict[int, Entry]:
        entries = {entry.row: entry for entry in load_entries(self.selection, self.spec.list, rows)}

        if self.spec.queue:
            rows_in_queue = rows[self.view.positions_of(rows) >= 0]
            reasons = with_reasons(self.selection, self.spec.queue, self.spec.list, self.view.facts_of(rows_in_queue))
            for row, reason, partner in reasons.select("row", "reason", "partner").iter_rows():
                entries[row] = replace(entries[row], reason=reason, partner=partner)

        release_pages()
        return entries
