"""Decisions and edits made since the app opened: saved first, then shown over the ranking until one includes them."""

import asyncio
import contextlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import polars as pl

from lexcurate.core.errors import LexcurateError
from lexcurate.core.layout import Layout
from lexcurate.decisions.edit_commands import edit_changes
from lexcurate.decisions.recorder import Batch, Change, History, Recorder
from lexcurate.decisions.records import LINE_ACTIONS, VERDICTS, no_records
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import Store
from lexcurate.review.table.view import find_row
from lexcurate.screens.state.table.row_cache import Entry, EntryRef
from lexcurate.text.tokens import entry_keys

_MOST_LOOKED_UP = 50
"""Finding an entry's row by its text is slow, so it is done for this many changes of a batch at most. The rest show
with the next ranking."""
_PENDING_LABELS = {
    "respell": "→ {}",
    "move": "→ list {}",
    "merge": "→ under {}",
    "synonym": "+ {}",
    "unsynonym": "− {}",
}


class SavedChange(NamedTuple):
    """A change that is on the disk, and its entry's row if that is known."""

    change: Change
    row: int | None


class _ListRow(NamedTuple):
    list: str
    row: int


class _ShownDecision(NamedTuple):
    batch: int
    decision: str | None


class _ShownEdit(NamedTuple):
    batch: int
    fields: dict[str, Any]
    """New values for fields of the row's `Entry`."""


def find_spelling(store: Store, text: str) -> int | None:
    """Return the row of the entry that is spelled so, or failing that, of the best spelling with the same key."""
    key = int(entry_keys(pl.Series([text]))[0])
    return find_row(store, key, text)


class UnrankedChanges:
    """The app's one way into the decision log, and what it has written there that the ranking on show lacks.

    A *batch* is what one key saves, and one undo takes back. `selection` returns the selection on show.
    """

    def __init__(self, layout: Layout, case_sensitive: tuple[str, ...], selection: Callable[[], Selection]) -> None:
        self._recorder = Recorder(layout, case_sensitive)
        self._history = History(self._recorder)
        self._selection = selection
        self._known_refs: dict[tuple[str, str], EntryRef] = {}
        """The entries decided so far, by list and text, so that their rows need no looking up."""
        self._decisions: dict[_ListRow, _ShownDecision] = {}
        self._edits: dict[_ListRow, _ShownEdit] = {}
        self.batches_saved = 0
        """A ranking includes the batches that were saved before it was asked for. An undo counts as a batch."""
        self.last_batch_id: str | None = None
        """That of the batch that was saved last, or None if that was an undo."""

    def warm_up(self) -> None:
        """Load what would otherwise slow the first decision. That decision will report any failure."""
        log = self._recorder.log
        with contextlib.suppress(LexcurateError, OSError):
            log.live()
            _ = log.author  # Asks git, once.
            log.exclusively()  # Makes the lock, without taking it.

    def live_records(self) -> pl.DataFrame:
        """Return the log's live records, or none if it is damaged, which the next ranking reports. This reads files."""
        try:
            return self._recorder.log.live()
        except (LexcurateError, OSError):
            return no_records()

    async def save_verdicts(self, verdicts: list[tuple[EntryRef, str]], origin: str) -> None:
        changes = []
        for ref, verdict in verdicts:
            changes.append(Change(ref.list, ref.entry, verdict))
            self._known_refs[ref.list, ref.entry] = ref
        await self._save(changes, origin)

    async def save_edit(self, list_name: str, text: str, action: str, value: str | None, origin: str) -> bool:
        """Save an edit with the changes that follow from it, and return whether there was anything to change."""
        lists = self._selection().evidence.lists
        log = self._recorder.log

        def work_out() -> list[Change]:
            return edit_changes(
                log.live(),
                lists,
                list_name,
                text,
                action,
                value,
                entries_of=lists.__getitem__,
                case_sensitive=log.case_sensitive,
            )

        changes = await asyncio.to_thread(work_out)
        if changes:
            await self._save(changes, origin)
        return bool(changes)

    async def save_dismissal(self, list_name: str, phrase: str) -> None:
        """Reject a phrase of the `missing` queue."""
        await self._save([Change(list_name, phrase, "reject")], "missing")

    async def save_line_verdict(self, list_name: str, text: str, line: str, action: str) -> None:
        await self._save([Change(list_name, text, action, line)], "lines")

    async def undo(self) -> list[SavedChange]:
        """Undo the last batch, if any. Return its changes, with each verdict replaced by the one that it restored."""
        undone = await asyncio.to_thread(self._history.undo)
        return await self._show_undone([undone] if undone else [])

    async def take_back(self, batch_ids: Collection[str]) -> list[SavedChange]:
        """Undo some batches that need not be the last. Return their changes as `undo` does."""
        return await self._show_undone(await asyncio.to_thread(self._history.take_back, batch_ids))

    async def redo(self) -> list[SavedChange]:
        """Save the last batch that was undone again, if any, and return its changes."""
        redone = await asyncio.to_thread(self._history.redo)
        if redone is None:
            return []

        batch = await asyncio.to_thread(self._with_rows, redone.changes)
        self._show(batch, redone.id)
        return batch

    def overlay(self, entry: Entry) -> Entry:
        """Return an entry of the ranking, with the decision and the edits that it has had since."""
        list_row = _ListRow(entry.list, entry.row)
        if edit := self._edits.get(list_row):
            entry = replace(entry, **edit.fields)
        if shown := self._decisions.get(list_row):
            entry = replace(entry, decision=shown.decision, conflict=False)
        return entry

    def count_reviewed(self, list_name: str, decided_rows: frozenset[int]) -> int:
        """Return how many of a list's entries have a decision, given the rows that have one in the ranking."""
        count = len(decided_rows)
        entry_count = self._selection().lists[list_name].total
        for list_row, shown in self._decisions.items():
            if list_row.list == list_name and list_row.row < entry_count:
                is_decided = shown.decision is not None
                was_decided = list_row.row in decided_rows
                count += is_decided - was_decided
        return count

    def forget(self, batches_included: int) -> None:
        """Stop showing the batches that the ranking includes."""
        self._decisions = {row: shown for row, shown in self._decisions.items() if shown.batch > batches_included}
        self._edits = {row: shown for row, shown in self._edits.items() if shown.batch > batches_included}

    async def _save(self, changes: list[Change], origin: str) -> None:
        def write() -> tuple[list[SavedChange], str]:
            recorded = self._history.record(changes, origin)
            return self._with_rows(changes), recorded.id

        batch, batch_id = await asyncio.to_thread(write)
        self._show(batch, batch_id)

    async def _show_undone(self, latest_first: list[Batch]) -> list[SavedChange]:
        """Show some batches as undone. Return their changes, the earliest first, each with the verdict it restored."""
        changes = [
            replace(change, action=earlier_action) if change.action in (*VERDICTS, *LINE_ACTIONS) else change
            for undone in reversed(latest_first)
            for change, earlier_action in zip(undone.changes, undone.earlier_actions(), strict=True)
        ]
        if not changes:
            return []
        batch = await asyncio.to_thread(self._with_rows, changes)
        # If several batches decided one entry, it is back to what it had before the earliest.
        self._show(batch[::-1], None)
        return batch

    def _with_rows(self, changes: Sequence[Change]) -> list[SavedChange]:
        selection = self._selection()
        return [
            SavedChange(change, self._row_of(change, selection, may_look_up=index < _MOST_LOOKED_UP))
            for index, change in enumerate(changes)
        ]

    def _row_of(self, change: Change, selection: Selection, *, may_look_up: bool) -> int | None:
        if change.list not in selection.lists:
            return None
        store = selection.lists[change.list].store
        ref = self._known_refs.get((change.list, change.entry))
        if ref and ref.store_folder == store.folder:
            return ref.row
        return find_spelling(store, change.entry) if may_look_up else None

    def _show(self, batch: list[SavedChange], batch_id: str | None) -> None:
        """Show a batch that has been saved, or that was undone if it has no id."""
        self.batches_saved += 1
        self.last_batch_id = batch_id
        for change, row in batch:
            if row is None or change.action in LINE_ACTIONS:
                continue
            list_row = _ListRow(change.list, row)
            if change.action in VERDICTS:
                decision = None if change.action == "clear" else change.action
                self._decisions[list_row] = _ShownDecision(self.batches_saved, decision)
            elif batch_id is None:
                self._edits.pop(list_row, None)
            else:
                self._show_edit(list_row, change)

    def _show_edit(self, list_row: _ListRow, change: Change) -> None:
        fields = _fields_changed_by(change)
        earlier = self._edits.get(list_row)
        if earlier and earlier.batch == self.batches_saved:
            # Within a batch the first change wins, so that a new spelling or list is shown rather than the synonyms
            # that follow it there.
            fields = fields | earlier.fields
        elif earlier:
            fields = earlier.fields | fields  # A later batch wins.
        self._edits[list_row] = _ShownEdit(self.batches_saved, fields)


def _fields_changed_by(edit: Change) -> dict[str, Any]:
    if edit.action == "note":
        return {"note": edit.value or None}
    if edit.action in _PENDING_LABELS:
        return {"pending": _PENDING_LABELS[edit.action].format(edit.value)}
    return {}
