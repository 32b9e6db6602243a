"""The edits that led to the lists as they are, and which of them built on which, worked out from the log's records.

The records are not simply the edits. A later edit of an entry supersedes the earlier one, which still happened. An
undone edit did not. An undo or a rename appends a copy, which stands for the record that it was copied from.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from lexcurate.decisions.conflicts import disputed_placements
from lexcurate.decisions.records import LIST_EDITS, Record, disagree
from lexcurate.text.keys import identity_in


class EntryId(NamedTuple):
    """One entry of one list."""

    list: str
    identity: str


class EditTime(NamedTuple):
    """When an edit was made, by its author's clock. Sorting by this settles equal times by the author's file."""

    time: str
    author: str
    record_number: int
    """Rises through the author's file."""


@dataclass(eq=False)
class Edit:
    """One addition, respelling, move or merge."""

    action: str
    removes: EntryId | None
    """None for an addition."""
    creates: EntryId | None
    """None for a merge."""
    spelling: str
    """Of the entry that it creates, or for a merge, of the one that it removes."""
    joins: EntryId | None
    """For a merge, the entry that takes the other in."""
    joins_spelling: str
    made: EditTime
    is_live: bool
    builds_on: set["Edit"] = field(default_factory=set, repr=False)
    """The edits that the records show to have been made before this one, whatever the clocks say."""


def reconstruct_edits(live: pl.DataFrame, history: pl.DataFrame, case_sensitive: Collection[str]) -> list[Edit]:
    """Return the live edits that are not in dispute, and the earlier edits that those have superseded.

    `live` and `history` are as `DecisionLog.live` and `DecisionLog.edit_history` give them.
    """
    live_edits = live.filter(pl.col("action").is_in(LIST_EDITS))
    if not len(live_edits):
        return []
    undisputed = live_edits.join(disputed_placements(live_edits), ["list", "identity"], "anti")
    # The history has the live edits too, unless git replaced a file between the two reads.
    records = _EditRecords(pl.concat([history, live_edits]), case_sensitive)
    live_records = [records.by_id[record_id] for record_id in undisputed["id"].sort()]

    edits_by_original: dict[str, list[Edit]] = defaultdict(list)
    for record in live_records:
        edits_by_original[records.original_id(record)].append(records.as_edit(record, is_live=True))
    for record in records.superseded_on_the_way_to(live_records):
        edits_by_original[records.original_id(record)].append(records.as_edit(record, is_live=False))

    for original_id, edits in edits_by_original.items():
        earlier_ids = records.originals_known_to(records.by_id[original_id])
        for edit in edits:
            for earlier_id in earlier_ids:
                edit.builds_on.update(edits_by_original.get(earlier_id, ()))
    return [edit for edits in edits_by_original.values() for edit in edits]


class _EditRecords:
    """The records of every edit, live or not, and the others that were written with them."""

    def __init__(self, history: pl.DataFrame, case_sensitive: Collection[str]) -> None:
        value_identities = identity_in(history["list"], history["value"].fill_null(""), case_sensitive)
        # Of the two lists of a move, only one may mind case.
        moved_identities = identity_in(history["value"].fill_null(""), history["entry"], case_sensitive)
        table = history.with_columns(
            pl.col("time", "author").fill_null(""),
            pl.col("supersedes", "after").fill_null([]),
            batch=pl.coalesce("batch", "id"),
            value_identity=value_identities,
            moved_identity=moved_identities,
        )
        table = table.unique("id", keep="first", maintain_order=True).with_row_index("record_number")

        self.by_id: dict[str, Record] = {}
        self._by_batch: dict[str, list[Record]] = defaultdict(list)
        for record in table.to_dicts():
            self.by_id[record["id"]] = record
            self._by_batch[record["batch"]].append(record)

        edit_records = filter(_is_edit, self.by_id.values())
        self._originals = {record["id"]: self._find_original(record) for record in edit_records}

    def original_id(self, record: Record) -> str:
        """Return the id under which an edit was first recorded."""
        return self._originals[record["id"]]["id"]

    def as_edit(self, record: Record, is_live: bool) -> Edit:
        action = record["action"]
        original = self._originals[record["id"]]
        return Edit(
            action=action,
            removes=None if action == "add" else EntryId(record["list"], record["identity"]),
            creates=_created_entry(record),
            spelling=record["value"] if action == "respell" else record["entry"],
            joins=EntryId(record["list"], record["value_identity"]) if action == "merge" else None,
            joins_spelling=record["value"] if action == "merge" else "",
            made=EditTime(original["time"], original["author"], original["record_number"]),
            is_live=is_live,
        )

    def superseded_on_the_way_to(self, live_records: list[Record]) -> list[Record]:
        """Return the edits that took effect and were then followed by these, under their lists' present names."""
        new_names = self._new_list_names(live_records)
        seen_ids = set(map(self.original_id, live_records))
        superseded = []
        to_visit = list(live_records)
        while to_visit:
            record = to_visit.pop()
            predecessors = self._edits_superseded_by(self._originals[record["id"]])
            if disagree(predecessors):
                continue  # The entry stayed where it was, so none of these took effect.

            for predecessor in predecessors:
                if self.original_id(predecessor) in seen_ids:
                    continue
                seen_ids.add(self.original_id(predecessor))
                renamed = predecessor | {"list": record["list"]}
                if renamed["action"] == "move":
                    renamed["value"] = new_names.get(renamed["value"], renamed["value"])
                superseded.append(renamed)
                to_visit.append(renamed)
        return superseded

    def originals_known_to(self, original: Record) -> set[str]:
        """Return the ids of the edits that an edit's author had seen, as far as the records show.

        The edit names some itself. The verdicts written with it show more, when they supersede those of another edit.
        """
        seen_ids = original["after"] + original["supersedes"]
        for sibling in self._by_batch[original["batch"]]:
            if not _is_edit(sibling):
                seen_ids += sibling["supersedes"]

        edit_records = []
        for record in self._look_up(seen_ids):
            if _is_edit(record):
                edit_records.append(record)
            else:
                edit_records += filter(_is_edit, self._by_batch[record["batch"]])
        return set(map(self.original_id, edit_records)) - {original["id"]}

    def _new_list_names(self, live_records: list[Record]) -> dict[str, str]:
        """Return the present name of each renamed list. A rename leaves superseded records under the old one."""
        new_names = {}
        for record in live_records:
            original = self._originals[record["id"]]
            if original["list"] != record["list"]:
                new_names[original["list"]] = record["list"]
            if original["value"] != record["value"]:
                new_names[original["value"]] = record["value"]
        return new_names

    def _find_original(self, record: Record) -> Record:
        visited_ids = set()  # A file that was edited by hand could hold a loop.
        while record["id"] not in visited_ids:
            visited_ids.add(record["id"])
            record = self._copied_from(record) or record
        return record

    def _copied_from(self, record: Record) -> Record | None:
        """Return the record that an undo or a rename copied this one from, or None if it is a new edit."""
        if record["after"]:
            return None
        for superseded in self._edits_superseded_by(record):
            # A rename supersedes the record that it copies.
            if _is_same_edit(record, superseded) and not _names_same_lists(record, superseded):
                return superseded
            # An undo supersedes the edit that it takes back, and copies what that one had superseded.
            for restored in self._edits_superseded_by(superseded):
                if _is_same_edit(record, restored) and _names_same_lists(record, restored):
                    return restored
        return None

    def _edits_superseded_by(self, record: Record) -> list[Record]:
        return list(filter(_is_edit, self._look_up(record["supersedes"])))

    def _look_up(self, record_ids: list[str]) -> list[Record]:
        return [self.by_id[record_id] for record_id in record_ids if record_id in self.by_id]


def _is_edit(record: Record) -> bool:
    return record["action"] in LIST_EDITS


def _created_entry(record: Record) -> EntryId | None:
    match record["action"]:
        case "add":
            return EntryId(record["list"], record["identity"])
        case "respell":
            return EntryId(record["list"], record["value_identity"])
        case "move":
            return EntryId(record["value"], record["moved_identity"])
    return None


def _is_same_edit(first: Record, second: Record) -> bool:
    """Return whether two records are alike in all that a copy keeps, apart from the names of lists."""
    fields = ["author", "time", "entry", "action"]
    if first["action"] != "move":
        fields.append("value")
    return all(first[name] == second[name] for name in fields)


def _names_same_lists(first: Record, second: Record) -> bool:
    return first["list"] == second["list"] and first["value"] == second["value"]
