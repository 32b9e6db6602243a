"""Edits as batches of changes. What was decided and noted about an entry follows it to its new spelling or list."""

from collections.abc import Callable, Collection

import polars as pl

from lexcurate.core.display import is_unicode
from lexcurate.core.errors import LexcurateError, no_such_list
from lexcurate.decisions.line_verdicts import line_verdicts
from lexcurate.decisions.recorder import Change
from lexcurate.decisions.records import RIGHT, UNJUDGE
from lexcurate.decisions.synonym_edits import (
    EditedEntry,
    ListedEntries,
    carry_synonym_verdicts,
    carry_synonyms,
    remove_added_synonyms,
    remove_all_synonyms,
    remove_synonym,
    repeat_inherited_merges,
)
from lexcurate.sources.limits import LONGEST_ENTRY
from lexcurate.text.keys import Folding
from lexcurate.text.tokens import entry_keys

EDITS = ("add", "respell", "move", "merge", "synonym", "unsynonym", "note")

_REQUIRED_VALUES = {
    "respell": "the new spelling",
    "move": "the list to move it to",
    "merge": "the entry to put it under",
}
_NEW_TEXTS = {"add": "entry", "respell": "new spelling", "synonym": "synonym", "note": "note"}
"""What each edit that brings in a text calls it. A long text that an earlier release let in can still be removed."""
_CARRIED_ACTIONS = {"respell": ["accept", "reject", "note"], "move": ["note"], "merge": []}
"""For each placement, the actions on the entry that are recorded again where it goes, apart from those on synonyms."""


def edit_changes(
    live: pl.DataFrame,
    names: Collection[str],
    name: str,
    entry: str,
    action: str,
    value: str | None = None,
    *,
    entries_of: Callable[[str], ListedEntries],
    case_sensitive: Collection[str] = (),
) -> list[Change]:
    """Return the changes that make one edit of an entry in the list `name`.

    `live` holds the log's live records, `names` the workspace's lists, and `entries_of` returns one of those. An empty
    note removes the entry's note. With no value, `synonym` removes the synonyms that edits have given the entry, and
    `unsynonym` removes all that it has.
    """
    entry = _tidy(entry)
    value = _tidy(value or "")
    _check_edit(names, name, entry, action, value)
    if action == "add":
        return [Change(name, entry, "add"), Change(name, entry, "accept")]

    def look_up(list_name: str, text: str) -> EditedEntry:
        folding = Folding(case=list_name not in case_sensitive)
        return EditedEntry(list_name, text, folding, live.filter(list=list_name), entries_of(list_name))

    change = Change(name, entry, action, value)
    match action:
        case "synonym" if not value:
            return remove_added_synonyms(look_up(name, entry))
        case "unsynonym" if not value:
            return remove_all_synonyms(look_up(name, entry))
        case "unsynonym":
            return remove_synonym(look_up(name, entry), value)
        case "move":
            return [change, *_changes_that_follow(action, look_up(name, entry), look_up(value, entry))]
        case "respell" | "merge":
            return [change, *_changes_that_follow(action, look_up(name, entry), look_up(name, value))]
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
    if action in _NEW_TEXTS and len(entry if action == "add" else value) > LONGEST_ENTRY:
        problem = f"The {_NEW_TEXTS[action]} is longer than the limit of {LONGEST_ENTRY:,} characters."
        raise LexcurateError(f"{problem} Shorten it.")


def _changes_that_follow(action: str, old: EditedEntry, new: EditedEntry) -> list[Change]:
    """Return the changes that take an entry's verdict, note and synonyms to where a placement sends it."""
    if new.list_name == old.list_name and old.identity_of(new.text) == old.identity_of(old.text):
        if action == "respell" and new.text != old.text:
            return []  # Only its case or spacing changes, so it is still the same entry.
        raise LexcurateError(f"That {action} would leave {old.text!r} as it is.")

    carried = old.records.filter(pl.col("action").is_in(_CARRIED_ACTIONS[action]))
    changes = [new.change(record["action"], record["value"]) for record in carried.to_dicts()]
    changes += repeat_inherited_merges(old)
    changes += carry_synonyms(old, new, is_merge=action == "merge")

    # Left behind, a verdict would pass to another spelling with the old entry's key, or to the synonym that it becomes.
    if old.records["action"].is_in(["accept", "reject"]).any():
        changes.append(old.change("clear"))
    if action == "move":
        changes += [*carry_synonym_verdicts(old, new), *_carry_right_lines(old, new), new.change("accept")]
    return changes


def _carry_right_lines(old: EditedEntry, new: EditedEntry) -> list[Change]:
    """Return the changes that take the lines that rightly match an entry, or its synonyms, to the list it moves to.

    The wrong ones stay, as a match that was wrong for the old list may be the very reason for the move. No other edit
    needs this: a line verdict is on the words that matched, and holds for whichever entry or synonym has their key.
    """
    # Where a synonym is an entry too, or is another entry's as well, its lines are not this entry's to take.
    own_synonyms = [
        synonym
        for synonym in old.synonyms.values()
        if not old.entries.has_key_of(synonym) and old.entries.count_with_synonym(synonym) <= 1
    ]
    keys = pl.Series(entry_keys(pl.Series([old.text, *own_synonyms])))
    right_lines = line_verdicts(old.list_records).filter("is_right", pl.col("key").is_in(keys.implode()))

    changes = []
    for text, line in right_lines.select("entry", "line").iter_rows():
        changes += [Change(new.list_name, text, RIGHT, line), Change(old.list_name, text, UNJUDGE, line)]
    return changes
