"""Check decisions and edits that were typed, or made elsewhere, before any of them is recorded.

People type "spider man" for the entry "Spider-Man", and "Film" for the list `film`. What is recorded always has the
list's own name and spelling.
"""

import unicodedata
from pathlib import Path
from typing import NamedTuple

import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, find
from lexcurate.core.display import is_unicode
from lexcurate.core.errors import LexcurateError, error_at, no_such_list
from lexcurate.decisions.contradictions import contradictions
from lexcurate.decisions.edit_commands import edit_changes
from lexcurate.decisions.recorder import Change
from lexcurate.decisions.records import VERDICTS
from lexcurate.evidence.entries import Entries
from lexcurate.sources.limits import LONGEST_ENTRY
from lexcurate.text.keys import identity
from lexcurate.workspace.session import Session


class CheckedDecisions(NamedTuple):
    changes: list[Change]
    contradictions: list[str]
    """What to say of the rows that disagree. The changes leave out those that are overruled."""


def one_decision(name: str, entry: str, decision: str) -> pl.DataFrame:
    """Return a table of one row for `checked_decisions`."""
    if not is_unicode(name + entry + decision):
        raise LexcurateError("The decision was not typed in UTF-8. Put it in a file, and use --from with --encoding.")
    return pl.DataFrame({"list": [name], "entry": [entry], "decision": [decision]}).with_row_index()


def checked_decisions(session: Session, table: pl.DataFrame, source: Path | None = None) -> CheckedDecisions:
    """Return the changes that a table of decisions asks for, or raise an error for its first bad row.

    The table has `list`, `entry` and `decision`, as they were typed; and `line` if it was read from `source`, or else
    `index`.
    """
    names = session.list_names()
    meant_lists = {typed: _find_list(typed, names) for typed in table["list"].unique()}
    table = table.with_columns(
        pl.col("entry").str.strip_chars(),
        name=pl.col("list").replace_strict(meant_lists, return_dtype=pl.String),
        action=pl.col("decision").str.strip_chars().str.to_lowercase(),
    )

    bad_lists = table.filter(pl.col("name").is_null())
    if len(bad_lists):
        raise _error_for(bad_lists, source, str(no_such_list(bad_lists["list"][0], names)))
    bad_actions = table.filter(~pl.col("action").is_in(VERDICTS))
    if len(bad_actions):
        problem = f"The decision must be one of {', '.join(VERDICTS)}, not {bad_actions['decision'][0]!r}."
        raise _error_for(bad_actions, source, problem)

    changes = []
    by_list = []
    for (name,), decisions in table.group_by("name", maintain_order=True):
        entries = session.entries(name)
        decisions = decisions.with_columns(key=entries.keys_of(decisions["entry"]))
        is_listed = entries.holds(decisions["key"].to_numpy())
        too_long = decisions.filter(~is_listed, pl.col("entry").str.len_chars() > LONGEST_ENTRY)
        if len(too_long):
            raise _error_for(too_long, source, f"The entry is longer than the limit of {LONGEST_ENTRY:,} characters.")
        # Any entry may be cleared, as that is the way to drop a decision on one that has left its list.
        bad_entries = decisions.filter(~is_listed, pl.col("action") != "clear")
        if len(bad_entries):
            bad_entries = bad_entries.filter(~_is_alias(session, name, bad_entries["key"].to_numpy()))
        if len(bad_entries):
            raise _error_for(bad_entries, source, f"The list {name} has no entry {bad_entries['entry'][0]!r}.")
        _refuse_twin_synonyms(decisions, entries, source)
        respelled = _with_listed_spellings(decisions, entries)
        by_list.append(respelled.with_columns(subject=_subjects(respelled, entries)))
        standing = by_list[-1].filter(pl.col("action") == pl.col("action").last().over("subject"))
        changes += [Change(name, entry, action) for entry, action in standing.select("entry", "action").iter_rows()]
    return CheckedDecisions(changes, contradictions(by_list))


def checked_edit(session: Session, name: str, entry: str, action: str, value: str | None) -> list[Change]:
    """Return the changes that an edit comes to. Unless it adds the entry, the list must have that."""
    names = session.list_names()
    name = _find_list(name, names) or name
    action = action.strip().lower()
    if action == "add" and value:
        raise LexcurateError("To add, give only the list and the entry.")

    if action == "merge" and value:
        value = listed_spelling(session, name, value)
    if action == "move" and value:
        value = _find_list(value, names) or value
    if action != "add":
        entry = listed_spelling(session, name, entry)
    records = session.decisions.log.live()
    return edit_changes(
        records,
        names,
        name,
        entry,
        action,
        value,
        entries_of=session.entries,
        case_sensitive=session.settings.case_sensitive,
    )


def listed_spelling(session: Session, name: str, typed: str) -> str:
    """Return the list's own spelling of the entry that a typed text stands for, or raise an error if it has none."""
    # The entry that is meant is the one that accepting the text would accept.
    acceptance = checked_decisions(session, one_decision(name, typed, "accept")).changes[0]
    meant = pl.Series([acceptance.entry])
    entries = session.entries(acceptance.list)
    spellings = entries.with_keys(entries.keys_of(meant))["entry"]
    if spellings.is_empty():
        problem = f"In {acceptance.list}, {typed!r} is a synonym or a spelling of an entry."
        raise LexcurateError(f"{problem} Give the entry's own name.")
    is_meant = identity(spellings, entries.folding) == identity(meant, entries.folding)[0]
    return str(spellings.filter(is_meant)[0])


def _is_alias(session: Session, name: str, keys: Keys) -> Array:
    """Return whether a list has an alias with each key. Some aliases are known only from the logs."""
    evidence = session.evidence()
    return evidence.aliases[name].holds(keys) | (find(evidence.seen_aliases(name)["key"].to_numpy(), keys) >= 0)


def _refuse_twin_synonyms(decisions: pl.DataFrame, entries: Entries, source: Path | None) -> None:
    """Refuse to reject a synonym that has its entry's own key, as that would be taken for a rejection of the entry."""
    rejections = decisions.filter(action="reject")
    listed = entries.with_keys(rejections["key"].unique().sort().to_numpy(), "key", "entry", "synonyms")
    synonyms = listed.select("key", name="entry", synonym=pl.col("synonyms").str.split("\n")).explode("synonym")
    synonyms = synonyms.drop_nulls()
    if synonyms.is_empty():
        return
    synonyms = synonyms.with_columns(identity=identity(synonyms["synonym"], entries.folding))
    rejections = rejections.with_columns(identity=identity(rejections["entry"], entries.folding))
    is_a_name = pl.col("identity").is_in(identity(listed["entry"], entries.folding).implode())
    twins = rejections.filter(~is_a_name).join(synonyms, ["key", "identity"], maintain_order="left")
    if len(twins):
        synonym, name = twins.select("synonym", "name").row(0)
        problem = (
            f"The synonym {synonym!r} matches the same words as its entry {name!r}, so it cannot be rejected alone."
        )
        raise _error_for(twins, source, f"{problem} Reject the entry, or remove the synonym with unsynonym.")


def _with_listed_spellings(decisions: pl.DataFrame, entries: Entries) -> pl.DataFrame:
    """Return the decisions, with each loose spelling replaced by the list's own.

    Stored as typed, "spider man" would lose to any earlier decision on "Spider-Man". An acceptance is of the best
    spelling, and anything else is of them all.
    """
    keys = decisions["key"].unique().sort().to_numpy()
    listed = entries.with_keys(keys).select("key", "entry", "spelling")
    listed_identities = identity(listed["entry"], entries.folding)
    is_exact = identity(decisions["entry"], entries.folding).is_in(listed_identities.implode())
    is_loose = decisions["key"].is_in(listed["key"].implode()) & ~is_exact

    respelled = decisions.filter(is_loose).drop("entry").join(listed, "key", maintain_order="left_right")
    respelled = respelled.filter((pl.col("action") != "accept") | (pl.col("spelling") == 0))
    as_typed = decisions.filter(~is_loose)
    # Of two decisions on one entry the later stands, so the exact spellings come last.
    return pl.concat([respelled.select(decisions.columns), as_typed])


def _subjects(decisions: pl.DataFrame, entries: Entries) -> pl.Series:
    """Return what two decisions share if they are on one thing: an entry's identity, or an alias's key."""
    is_listed = pl.Series(entries.holds(decisions["key"].to_numpy()))
    identities = "entry " + identity(decisions["entry"], entries.folding)
    return identities.zip_with(is_listed, decisions["key"].cast(pl.String))


def _find_list(typed: str, names: list[str]) -> str | None:
    """Return the list with this name, or else the only one that differs from it in case alone."""
    wanted = unicodedata.normalize("NFC", typed.strip())
    if wanted in names:
        return wanted
    alike = [name for name in names if name.casefold() == wanted.casefold()]
    return alike[0] if len(alike) == 1 else None


def _error_for(bad_rows: pl.DataFrame, source: Path | None, problem: str) -> LexcurateError:
    if source is None:
        return LexcurateError(problem)
    in_sheet = f" That is in the sheet {bad_rows['sheet'][0]!r}." if "sheet" in bad_rows.columns else ""
    return error_at(source, bad_rows["line"][0], f"{problem}{in_sheet} Nothing was recorded.")
