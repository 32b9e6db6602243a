"""Record decisions and edits in the log, and take them back. Nothing is ever removed from it: an undo appends."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import polars as pl

from lexcurate.core.errors import LexcurateError, no_such_list
from lexcurate.core.layout import Layout
from lexcurate.decisions.log import DecisionLog
from lexcurate.decisions.records import LINE_ACTIONS, LIST_EDITS, UNDO, UNJUDGE, VERDICTS, Record, aspect, disagree
from lexcurate.storage.cache import Cache
from lexcurate.text.keys import identity_in
from lexcurate.text.tokens import entry_keys

_COPIED_FIELDS = ("author", "time", "origin", "list", "entry", "action", "value", "listed")
"""What a record keeps when an undo or a rename appends it again."""


@dataclass(frozen=True)
class Change:
    """One action on one entry, before it is recorded."""

    list: str
    entry: str
    action: str
    value: str | None = None
    listed: bool | None = None
    """True for the removal of a synonym that no edit of the entry added. See `records.HIDES_SYNONYM`."""


@dataclass(frozen=True)
class Batch:
    """A recorded batch of changes, with all that is needed to undo it."""

    changes: tuple[Change, ...]
    origin: str
    replaced: tuple[tuple[Record, ...], ...] = field(repr=False)
    """For each change, the records that it superseded."""
    id: str = ""
    """The `batch` of its records, if it has any."""

    def earlier_actions(self) -> list[str]:
        """Return the verdict that undoing gives each change's entry, or for one of the `LINE_ACTIONS`, its line."""
        verdicts = []
        for change, records in zip(self.changes, self.replaced, strict=True):
            actions = {record["action"] for record in records} & {"accept", "reject", *LINE_ACTIONS}
            no_verdict = UNJUDGE if change.action in LINE_ACTIONS else "clear"
            verdicts.append(actions.pop() if len(actions) == 1 else no_verdict)
        return verdicts


class _Subject(NamedTuple):
    """What a record settles. A new record supersedes the live ones with the same subject."""

    list: str
    identity: str | int
    """For a line verdict this may be the key: see `Recorder._subject`."""
    aspect: str


class Recorder:
    """The writer of a workspace's decision log. Each method returns once its records are on the disk."""

    def __init__(self, layout: Layout, case_sensitive: Collection[str] = ()) -> None:
        self._cache = Cache(layout.cache)
        self.log = DecisionLog(layout.decisions, layout.cache / "decisions.lock", case_sensitive)

    def record(self, changes: Sequence[Change], origin: str) -> Batch:
        """Append the changes as one batch. Of two changes with one subject, only the later is recorded."""
        self._cache.prepare()
        with self.log.exclusively():
            changes, replaced = self._find_replaced(changes)
            drafts = [_draft(vars(change), records) for change, records in zip(changes, replaced, strict=True)]
            for draft in drafts:
                if draft["action"] in LIST_EDITS and (earlier_ids := self._edits_built_on(draft)):
                    draft["after"] = earlier_ids
            records = self.log.append(drafts, origin)
        return Batch(tuple(changes), origin, tuple(replaced), records[0]["batch"] if records else "")

    def undo(self, batch: Batch) -> None:
        """Append the records that a batch replaced once more, with their first author, time and origin."""
        self._cache.prepare()
        with self.log.exclusively():
            changes, replaced_by_undo = self._find_replaced(batch.changes)
            drafts: list[Record] = []
            for change, current, earlier in zip(changes, replaced_by_undo, batch.replaced, strict=True):
                if earlier:
                    drafts += [_draft(_copy(record), current) for record in earlier]
                elif change.action in LINE_ACTIONS:
                    drafts.append(_draft(vars(change) | {"action": UNJUDGE}, current))
                else:
                    drafts.append(_draft({"list": change.list, "entry": change.entry, "action": UNDO}, current))
            self.log.append(drafts, UNDO)

    def undo_by_id(self, batch_id: str) -> int:
        """Undo a stored batch of verdicts, but for those that have since been superseded. Return how many it undid."""
        self._cache.prepare()
        with self.log.exclusively():
            replaced_by = _standing_changes(self.log.read_all(), batch_id)
            changes, _ = self._find_replaced(list(replaced_by))
            self.undo(Batch(tuple(changes), UNDO, tuple(replaced_by[change] for change in changes)))
        return len(changes)

    def rename(self, old: str, new: str, names: list[str]) -> int:
        """Append every live record that names the old list again, naming the new one, and return how many there were.

        `names` are the lists that the workspace has, in which the file must have been renamed already.
        """
        if new not in names:
            raise LexcurateError(f"{no_such_list(new, names)} Rename the list's file first.")
        if old in names:
            raise LexcurateError(f"There is still a list {old!r}. Rename its file first.")

        is_in_old = pl.col("list") == old
        is_move_into_old = (pl.col("action") == "move") & (pl.col("value") == old)
        self._cache.prepare()
        with self.log.exclusively():
            records = self.log.live().filter(is_in_old | is_move_into_old, pl.col("action") != UNDO)
            if not len(records):
                raise LexcurateError(f"There are no decisions on a list {old!r}.")

            renamed = records.with_columns(
                list=pl.col("list").replace(old, new),
                value=pl.when(is_move_into_old).then(pl.lit(new)).otherwise("value"),
            )
            drafts = [_draft(_copy(record), [record]) for record in renamed.iter_rows(named=True)]
            return len(self.log.append(drafts, "rename"))

    def _edits_built_on(self, draft: Record) -> list[str]:
        """Return the ids of the live edits that create or remove an entry that a new edit also creates or removes."""
        edits = self.log.live().filter(pl.col("action").is_in(LIST_EDITS), ~pl.col("id").is_in(draft["supersedes"]))
        new_edit = pl.DataFrame([draft], dict.fromkeys(("id", "list", "entry", "action", "value"), pl.String))
        entries = self._entries_touched(new_edit)
        related = self._entries_touched(edits).join(entries, ["list", "identity"], "semi")
        return sorted(set(related["id"]))

    def _entries_touched(self, edits: pl.DataFrame) -> pl.DataFrame:
        """Return the edit's `id`, with `list` and `identity`, for each entry that an edit creates or removes."""
        edited = edits.select("id", "list", "entry")
        respelled = edits.filter(action="respell").select("id", "list", entry="value")
        moved = edits.filter(action="move").select("id", list="value", entry="entry")
        entries = pl.concat([edited, respelled, moved])
        identities = identity_in(entries["list"], entries["entry"], self.log.case_sensitive)
        return entries.select("id", "list", identity=identities)

    def _find_replaced(self, changes: Sequence[Change]) -> tuple[list[Change], list[tuple[Record, ...]]]:
        """Return the last change on each subject, and the live records that each of those would supersede."""
        lists = pl.Series([change.list for change in changes], dtype=pl.String)
        entries = pl.Series([change.entry for change in changes], dtype=pl.String)
        identities = identity_in(lists, entries, self.log.case_sensitive)
        # Only line verdicts need keys, and a decision in the app should not wait for them.
        judged = [change.entry for change in changes if change.action in LINE_ACTIONS]
        keys = dict(zip(judged, entry_keys(pl.Series(judged)).tolist(), strict=True)) if judged else {}
        last_changes = {
            self._subject(vars(change) | {"identity": identity, "key": keys.get(change.entry)}): change
            for change, identity in zip(changes, identities, strict=True)
        }

        live_records = self._live_records_by_subject(identities, list(keys.values()))
        for subject, records in list(live_records.items()):
            # Deciding an entry settles a dispute over where it should go, by leaving it where it is.
            if subject.aspect == "placement" and subject not in last_changes and disagree(records):
                live_records.setdefault(subject._replace(aspect="verdict"), []).extend(records)

        replaced = [tuple(live_records.get(subject, ())) for subject in last_changes]
        return list(last_changes.values()), replaced

    def _live_records_by_subject(self, identities: pl.Series, keys: list[int]) -> dict[_Subject, list[Record]]:
        is_wanted = pl.col("identity").is_in(identities.implode())
        if keys:
            is_wanted |= pl.col("key").is_in(pl.Series(keys, dtype=pl.UInt64).implode())
        by_subject: dict[_Subject, list[Record]] = {}
        for record in self.log.live().filter(is_wanted).iter_rows(named=True):
            by_subject.setdefault(self._subject(record), []).append(record)
        return by_subject

    def _subject(self, record: Record) -> _Subject:
        """Return what a record settles. The spellings of a key have the same matches, and so share line verdicts."""
        is_shared = record["action"] in LINE_ACTIONS and record["list"] not in self.log.case_sensitive
        identity = record["key"] if is_shared else record["identity"]
        return _Subject(record["list"], identity, aspect(record["action"], record["value"]))


def _standing_changes(stored: pl.DataFrame, batch_id: str) -> dict[Change, tuple[Record, ...]]:
    """Return the changes of a batch that nothing has superseded, each with the records that it superseded itself."""
    batch = stored.filter(batch=batch_id)
    if batch.is_empty():
        raise LexcurateError(f"There is no batch {batch_id!r} in the decision log.")
    if not batch["action"].is_in([*VERDICTS, *LINE_ACTIONS]).all():
        raise LexcurateError(f"The batch {batch_id} holds more than decisions, so it cannot be undone in this way.")

    def is_superseded_in(records: pl.DataFrame) -> pl.Expr:
        return pl.col("id").is_in(records["supersedes"].explode(empty_as_null=False).drop_nulls().implode())

    earlier = {record["id"]: record for record in stored.filter(is_superseded_in(batch)).iter_rows(named=True)}
    changes = {}
    for record in batch.filter(~is_superseded_in(stored)).iter_rows(named=True):
        change = Change(record["list"], record["entry"], record["action"], record["value"])
        changes[change] = tuple(earlier[found] for found in record["supersedes"] or () if found in earlier)
    return changes


def _copy(record: Record) -> Record:
    return {name: record[name] for name in _COPIED_FIELDS}


def _draft(fields: Record, replaced: Sequence[Record]) -> Record:
    draft = {name: value for name, value in fields.items() if value is not None}
    draft["supersedes"] = [record["id"] for record in replaced]
    return draft


class History:
    """Undo and redo, for the batches of one sitting.

    A batch moves from one stack to the other only after the log is written, so one that fails can be tried again.
    """

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._done: list[Batch] = []
        self._undone: list[Batch] = []

    def record(self, changes: Sequence[Change], origin: str) -> Batch:
        batch = self._recorder.record(changes, origin)
        self._done.append(batch)
        self._undone.clear()
        return batch

    def undo(self) -> Batch | None:
        """Take back the last batch and return it, or return None if there is none."""
        if not self._done:
            return None
        batch = self._done[-1]
        self._recorder.undo(batch)
        self._done.pop()
        self._undone.append(batch)
        return batch

    def take_back(self, batch_ids: Collection[str]) -> list[Batch]:
        """Undo some batches, even if others have followed them, and return what was undone, the latest first.

        A batch that is undone already is passed over, and so is a change whose entry a later batch has decided again.
        """
        undone = []
        decided_since: set[tuple[str, str, str]] = set()
        for index in reversed(range(len(self._done))):
            batch = self._done[index]
            if batch.id not in batch_ids:
                decided_since.update(map(_typed_subject, batch.changes))
                continue
            batch = _without(batch, decided_since)
            if batch.changes:
                self._recorder.undo(batch)
                del self._done[index]
                self._undone.append(batch)
                undone.append(batch)
        return undone

    def redo(self) -> Batch | None:
        """Record the last undone changes afresh and return their batch, or return None if there are none."""
        if not self._undone:
            return None
        undone = self._undone[-1]
        batch = self._recorder.record(undone.changes, undone.origin)
        self._undone.pop()
        self._done.append(batch)
        return batch


def _typed_subject(change: Change) -> tuple[str, str, str]:
    """Return what a change settles, by its entry's spelling, which within one sitting stays the same."""
    return change.list, change.entry, aspect(change.action, change.value)


def _without(batch: Batch, subjects: set[tuple[str, str, str]]) -> Batch:
    indices = [index for index, change in enumerate(batch.changes) if _typed_subject(change) not in subjects]
    changes = tuple(batch.changes[index] for index in indices)
    return replace(batch, changes=changes, replaced=tuple(batch.replaced[index] for index in indices))
