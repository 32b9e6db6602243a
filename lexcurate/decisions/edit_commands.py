"""Edits as batches of changes. What was decided and noted about an entry follows it to its new spelling or list."""

from collections.abc import Collection

import polars as pl

from lexcurate.core.display import is_unicode
from lexcurate.core.errors import LexcurateError, no_such_list
from lexcurate.decisions.recorder import Change
from lexcurate.decisions.records import PLACEMENTS
from lexcurate.text.keys import Folding, identity

EDITS = ("add", "respell", "move", "merge", "synonym", "note")

_REQUIRED_VALUES = {
    "respell": "the new spelling",
    "move": "the list to move it to",
    "merge": "the entry to put it under",
}
_CARRIED_ACTIONS = {
    "respell": ["accept", "reject", "note", "synonym"],
    "move": ["note", "synonym"],
    "merge": ["synonym"],
}
"""For each placement, the actions on the entry that are recorded again where it goes."""


def edit_changes(
    live: pl.DataFrame,
    names: Collection[str],
    name: str,
    entry: str,
    action: str,
    value: str | None = None,
    *,
    case_sensitive: Collection[str] = (),
) -> list[Change]:
    """Return the changes that make one edit of an entry in the list `name`.

    `live` holds the log's live records, and `names` the workspace's lists. An empty note removes the entry's note, and
    an empty synonym removes the synonyms that edits have given it.
    """
    entry = _tidy(entry)
    value = _tidy(value or "")
    _check_edit(names, name, entry, action, value)
    if action == "add":
        return [Change(name, entry, "add"), Change(name, entry, "accept")]

    folding = Folding(case=name not in case_sensitive)
    list_records = live.filter(list=name)
    if action == "synonym" and not value:
        synonyms = _records_naming(entry, "entry", list_records.filter(action="synonym"), folding)["value"]
        return [Change(name, entry, "unsynonym", synonym) for synonym in synonyms]

    change = Change(name, entry, action, value)
    if action in PLACEMENTS:
        return [change, *_changes_that_follow(change, list_records, folding)]
    return [change]


def _tidy(text: str) -> str:
    if not is_unicode(text) or "\0" in text:
        raise LexcurateError("That was not typed as UTF-8 text.")
    return " ".join(text.split())


def _check_edit(names: Collection[str], name: str, entry: str, action: str, value: str) -> None:
    if action not in EDITS:
        raise LexcurateError(f"The edit must be one of {', '.join(EDITS)}, not {action!r}.")
    if not entry:
        raise LexcurateError(f"To {action}, give an entry.")
    if not value and action in _REQUIRED_VALUES:
        raise LexcurateError(f"To {action}, give {_REQUIRED_VALUES[action]}.")
    if name not in names:
        raise no_such_list(name, list(names))
    if action == "move" and value not in names:
        raise no_such_list(value, list(names))


def _changes_that_follow(placement: Change, list_records: pl.DataFrame, folding: Folding) -> list[Change]:
    """Return the changes that take an entry's verdict, note and synonyms to where a placement sends it."""
    is_move = placement.action == "move"
    value = placement.value or ""
    new_list = value if is_move else placement.list
    new_entry = placement.entry if is_move else value

    if new_list == placement.list and _identity_of(new_entry, folding) == _identity_of(placement.entry, folding):
        if placement.action == "respell" and new_entry != placement.entry:
            return []  # Only its case or spacing changes, so it is still the same entry.
        raise LexcurateError(f"That {placement.action} would leave {placement.entry!r} as it is.")

    entry_records = _records_naming(placement.entry, "entry", list_records, folding)
    carried = entry_records.filter(pl.col("action").is_in(_CARRIED_ACTIONS[placement.action]))
    changes = [Change(new_list, new_entry, record["action"], record["value"]) for record in carried.to_dicts()]

    merges_under_entry = _records_naming(placement.entry, "value", list_records.filter(action="merge"), folding)
    changes += [Change(new_list, new_entry, "synonym", merged) for merged in merges_under_entry["entry"]]

    # Left behind, a verdict would pass to another spelling with the old entry's key.
    if entry_records["action"].is_in(["accept", "reject"]).any():
        changes.append(Change(placement.list, placement.entry, "clear"))
    if is_move:
        changes.append(Change(new_list, new_entry, "accept"))
    return changes


def _records_naming(entry: str, column: str, records: pl.DataFrame, folding: Folding) -> pl.DataFrame:
    """Return the records that have the entry, in any spelling of its identity, in a column."""
    return records.filter(identity(records[column], folding) == _identity_of(entry, folding))


def _identity_of(entry: str, folding: Folding) -> str:
    return identity(pl.Series([entry]), folding).item()
