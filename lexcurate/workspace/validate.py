"""Check decisions that were typed, or made elsewhere, before any of them is recorded."""

import unicodedata
from pathlib import Path

import polars as pl

from lexcurate.core.display import is_unicode
from lexcurate.core.errors import LexcurateError, error_at, no_such_list
from lexcurate.decisions.edit_commands import edit_changes
from lexcurate.decisions.recorder import Change
from lexcurate.decisions.records import VERDICTS
from lexcurate.evidence.entries import Entries
from lexcurate.text.keys import identity
from lexcurate.workspace.session import Session


def one_decision(name: str | None, entry: str | None, decision: str | None) -> pl.DataFrame:
    """A table for `checked_changes`."""
    row = {"list": name, "entry": entry, "decision": decision}
    cells = {column: "" if value is None else str(value) for column, value in row.items()}
    if not all(map(is_unicode, cells.values())):
        raise LexcurateError("The decision was not typed in UTF-8. Put it in a file, and use --from with --encoding.")
    return pl.DataFrame([cells])


def checked_changes(session: Session, table: pl.DataFrame, source: Path | None = None) -> list[Change]:
    """`table` has `list`, `entry` and `decision`; and `line`, if it was read from `source`."""
    names = session.list_names()
    known = {typed: _list_named(typed, names) for typed in table["list"].unique()}
    table = table.with_columns(
        pl.col("entry").str.strip_chars(),
        name=pl.col("list").replace_strict(known, return_dtype=pl.String),
        action=pl.col("decision").str.strip_chars().str.to_lowercase(),
    )

    def refuse(bad: pl.DataFrame, problem: str) -> LexcurateError:
        return (
            error_at(source, bad["line"][0], f"{problem} Nothing was recorded.") if source else LexcurateError(problem)
        )

    if len(bad := table.filter(pl.col("name").is_null())):
        raise refuse(bad, str(no_such_list(bad["list"][0], names)))
    if len(bad := table.filter(~pl.col("action").is_in(VERDICTS))):
        raise refuse(bad, f"The decision must be one of {', '.join(VERDICTS)}, not {bad['decision'][0]!r}.")
    changes = []
    for (name,), rows in table.group_by("name", maintain_order=True):
        entries = session.entries(name)
        rows = rows.with_columns(key=entries.keys_of(rows["entry"]))
        # Clearing is allowed for any entry, as it is the way to drop a decision on one that has left its list.
        if len(bad := rows.filter(~entries.holds(rows["key"].to_numpy()), pl.col("action") != "clear")):
            raise refuse(bad, f"The list {name} has no entry {bad['entry'][0]!r}.")
        changes += [Change(name, entry, action) for entry, action in _as_listed(rows, entries).iter_rows()]
    return changes


def checked_edit(session: Session, name: str, entry: str, action: str, value: str | None) -> list[Change]:
    """An edit of an entry that the list has, under the list's own spelling of it."""
    names, action = session.list_names(), action.strip().lower()
    name = _list_named(name, names) or name

    def listed(typed: str) -> str:
        meant = pl.Series([checked_changes(session, one_decision(name, typed, "accept"))[0].entry])
        entries = session.entries(name)
        spellings = entries.with_keys(entries.keys_of(meant))["entry"]
        return str(spellings.filter(identity(spellings, entries.folding) == identity(meant, entries.folding)[0])[0])

    if action == "add" and value:
        raise LexcurateError("To add, give only the list and the entry.")
    if value and action in ("move", "merge"):
        value = listed(value) if action == "merge" else _list_named(value, names) or value
    entry = entry if action == "add" else listed(entry)
    return edit_changes(
        session.decisions.log.live(),
        names,
        name,
        entry,
        action,
        value,
        case_sensitive=session.settings.case_sensitive,
    )


def _as_listed(rows: pl.DataFrame, entries: Entries) -> pl.DataFrame:
    """`entry` and `action`, with a loose spelling replaced by the list's own.

    Stored as typed, "spider man" would lose to any earlier decision on "Spider-Man". An acceptance is of the best
    spelling, and anything else is of them all.
    """
    listed = entries.with_keys(rows["key"].unique().sort().to_numpy()).select("key", "entry", "spelling")
    exact = identity(rows["entry"], entries.folding).is_in(identity(listed["entry"], entries.folding).implode())
    loose = rows["key"].is_in(listed["key"].implode()) & ~exact
    meant = rows.filter(loose).drop("entry").join(listed, "key", maintain_order="left_right")
    meant = meant.filter((pl.col("action") != "accept") | (pl.col("spelling") == 0))
    # Exact spellings come last, so that they stand.
    return pl.concat(part.select("entry", "action") for part in (meant, rows.filter(~loose)))


def _list_named(typed: str, names: list[str]) -> str | None:
    wanted = unicodedata.normalize("NFC", typed.strip())
    alike = [name for name in names if name.casefold() == wanted.casefold()]
    return wanted if wanted in names else alike[0] if len(alike) == 1 else None
