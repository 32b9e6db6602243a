"""Edits as batches of changes. What was decided and noted about an entry follows it to its new spelling or list."""

from collections.abc import Collection

import polars as pl

from lexcurate.core.display import is_unicode
from lexcurate.core.errors import LexcurateError, no_such_list
from lexcurate.decisions.recorder import Change
from lexcurate.text.keys import Folding, identity

EDITS = ("add", "respell", "move", "merge", "synonym", "note")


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
    """`live` is the decision log, and `names` the lists. An empty note or synonym removes the entry's own."""
    entry, value = _tidy(entry), _tidy(value or "")
    if action not in EDITS:
        raise LexcurateError(f"The edit must be one of {', '.join(EDITS)}, not {action!r}.")
    if not entry or (not value and action in _NEEDS):
        raise LexcurateError(f"To {action}, give {_NEEDS[action] if entry else 'an entry'}.")
    for needed in (name, value) if action == "move" else (name,):
        if needed not in names:
            raise no_such_list(needed, list(names))
    if action == "add":
        return [Change(name, entry, "add"), Change(name, entry, "accept")]
    own = _about(live.filter(list=name), "entry", entry, name in case_sensitive)
    if action == "synonym" and not value:
        return [Change(name, entry, "unsynonym", old) for old in own.filter(action="synonym")["value"]]
    change = Change(name, entry, action, value)
    return (
        [change] if action in ("note", "synonym") else [change, *_following(change, own, live, name in case_sensitive)]
    )


_NEEDS = {"respell": "the new spelling", "move": "the list to move it to", "merge": "the entry to put it under"}


def _following(change: Change, own: pl.DataFrame, live: pl.DataFrame, minds_case: bool) -> list[Change]:
    value = change.value or ""
    name, entry = (value, change.entry) if change.action == "move" else (change.list, value)
    if name == change.list and identity(pl.Series([entry, change.entry]), Folding(case=not minds_case)).n_unique() == 1:
        if change.action == "respell" and entry != change.entry:
            return []  # Only its case or spacing changes, so it is still the same entry.
        raise LexcurateError(f"That {change.action} would leave {change.entry!r} as it is.")
    carried = {"respell": ["accept", "reject", "note", "synonym"], "move": ["note", "synonym"], "merge": ["synonym"]}
    said = own.filter(pl.col("action").is_in(carried[change.action])).select("action", "value")
    changes = [Change(name, entry, action, old) for action, old in said.iter_rows()]
    merged = live.filter(list=change.list, action="merge")
    under_it = _about(merged, "value", change.entry, minds_case)["entry"]
    changes += [Change(name, entry, "synonym", old) for old in under_it]
    # Left behind, a verdict would pass to another spelling of the old entry's key.
    if len(own.filter(pl.col("action").is_in(["accept", "reject"]))):
        changes.append(Change(change.list, change.entry, "clear"))
    return [*changes, Change(name, entry, "accept")] if change.action == "move" else changes


def _tidy(text: str) -> str:
    if not is_unicode(text) or "\0" in text:
        raise LexcurateError("That was not typed as UTF-8 text.")
    return " ".join(text.split())


def _about(records: pl.DataFrame, column: str, entry: str, minds_case: bool) -> pl.DataFrame:
    folding = Folding(case=not minds_case)
    return records.filter(identity(records[column], folding) == identity(pl.Series([entry]), folding)[0])
