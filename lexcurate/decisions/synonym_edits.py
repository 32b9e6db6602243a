"""The changes that remove an entry's synonyms, or take them and the verdicts on them to where the entry goes.

The synonyms in a list's file go with the entry's rows when the list is read. What reviewers have said about synonyms is
recorded again for the entry's new spelling or list.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import polars as pl

from lexcurate.core.errors import LexcurateError, suggestion
from lexcurate.decisions.recorder import Change
from lexcurate.decisions.records import ADDS_SYNONYM, HIDES_SYNONYM, PLACEMENTS
from lexcurate.text.keys import Folding, identity
from lexcurate.text.tokens import entry_keys


class ListedEntries(Protocol):
    """What an edit needs to know of a list as it was last read. `evidence.entries.Entries` tells it."""

    def listed_synonyms(self, entry: str) -> list[str] | None: ...

    def has_key_of(self, text: str) -> bool: ...

    def count_with_synonym(self, text: str) -> int: ...


@dataclass(frozen=True)
class EditedEntry:
    """An entry that is being edited, or that an edit leads to, which its list may not have yet."""

    list_name: str
    text: str
    folding: Folding
    list_records: pl.DataFrame
    """The live records of its list."""
    entries: ListedEntries

    @cached_property
    def records(self) -> pl.DataFrame:
        """The live records on the entry, oldest first."""
        return self.list_records.filter(identity=self.identity_of(self.text)).sort("time", "value")

    @cached_property
    def listed_synonyms(self) -> list[str] | None:
        """The synonyms from its rows, from merges and from spellings that have left. None if it is not in the list."""
        return self.entries.listed_synonyms(self.text)

    @cached_property
    def synonyms(self) -> dict[str, str]:
        """The synonyms that it has now, by identity."""
        removed = self.by_identity(self.records.filter(HIDES_SYNONYM)["value"])
        listed = self.by_identity(self.listed_synonyms or [])
        remaining = {found: text for found, text in listed.items() if found not in removed}
        return self.by_identity(self.records.filter(ADDS_SYNONYM)["value"]) | remaining

    @cached_property
    def key(self) -> int:
        """Its key as records have it, without case or accents."""
        return int(entry_keys(pl.Series([self.text]))[0])

    def identity_of(self, text: str) -> str:
        return str(identity(pl.Series([text]), self.folding).item())

    def by_identity(self, texts: Iterable[str]) -> dict[str, str]:
        return {found: text for text, found in identities_of(texts, self.folding).items()}

    def change(self, action: str, value: str | None = None, *, listed: bool = False) -> Change:
        return Change(self.list_name, self.text, action, value, listed or None)


def identities_of(texts: Iterable[str], folding: Folding) -> dict[str, str]:
    """Return the identity of each text, by the text."""
    series = pl.Series(list(texts), dtype=pl.String)
    return dict(zip(series, identity(series, folding), strict=True))


def remove_synonym(entry: EditedEntry, text: str) -> list[Change]:
    """Return the changes that remove one synonym, in every spelling of its identity."""
    wanted = entry.identity_of(text)
    if wanted not in entry.synonyms:
        advice = suggestion(text, list(entry.synonyms.values()))
        raise LexcurateError(f"The entry {entry.text!r} has no synonym {text!r}.{advice}")
    return _removals(entry, {wanted})


def remove_added_synonyms(entry: EditedEntry) -> list[Change]:
    """Return the changes that take back the `synonym` edits. One that the file has too stays."""
    return [entry.change("unsynonym", text) for text in entry.records.filter(ADDS_SYNONYM)["value"]]


def remove_all_synonyms(entry: EditedEntry) -> list[Change]:
    return _removals(entry, set(entry.synonyms))


def _removals(entry: EditedEntry, unwanted: set[str]) -> list[Change]:
    """Take back the records that added some synonyms, and hide those that the entry would have without them."""
    listed = entry.by_identity(entry.listed_synonyms or [])
    added = identities_of(entry.records.filter(ADDS_SYNONYM)["value"], entry.folding)
    texts = added | {text: found for found, text in listed.items() if found not in added.values()}
    return [
        entry.change("unsynonym", text, listed=found in listed) for text, found in texts.items() if found in unwanted
    ]


def carry_synonyms(old: EditedEntry, new: EditedEntry, *, is_merge: bool) -> list[Change]:
    """Return the changes that leave the new entry with just the old one's synonyms, and any that it has now."""
    wanted = new.by_identity([*old.synonyms.values(), *([old.text] if is_merge else [])])
    arriving = set(wanted)
    if new.listed_synonyms is not None:
        wanted |= new.synonyms

    # Records on another spelling with the old entry's key may have passed to it.
    with_key = old.list_records.filter(key=old.key).sort("time", "value")
    added = with_key.filter(ADDS_SYNONYM)["value"]

    # The new entry may have records from an earlier time in the list, as when a respelling is turned back.
    to_add = new.by_identity([*added, *new.records.filter(HIDES_SYNONYM)["value"]])
    to_take_back = identities_of(new.records.filter(ADDS_SYNONYM)["value"], new.folding)
    to_hide = identities_of(with_key.filter(HIDES_SYNONYM)["value"], new.folding)
    return [
        *(new.change("synonym", text) for found, text in to_add.items() if found in arriving),
        *(new.change("unsynonym", text) for text, found in to_take_back.items() if found not in wanted),
        *(new.change("unsynonym", text, listed=True) for text, found in to_hide.items() if found not in wanted),
    ]


def repeat_inherited_merges(entry: EditedEntry) -> list[Change]:
    """Return the changes that merge under an entry what has passed to it from a spelling that left the list's file.

    Without them, those rows would stay behind when the entry goes elsewhere.
    """
    placements = entry.list_records.filter(pl.col("action").is_in(PLACEMENTS))
    merges = placements.filter(action="merge")
    changes = []
    for merged, under in merges.filter(entry_keys(merges["value"]) == entry.key).select("entry", "value").rows():
        was_sent_away = entry.identity_of(under) in placements["identity"]
        is_listed = any(entry.entries.listed_synonyms(text) is not None for text in (merged, under))
        if not was_sent_away and not is_listed:
            changes.append(Change(entry.list_name, merged, "merge", entry.text))
    return changes


def carry_synonym_verdicts(old: EditedEntry, new: EditedEntry) -> list[Change]:
    """Return the changes that take the verdicts on an entry's synonyms to the list that it moves to."""
    verdicts = old.list_records.filter(
        pl.col("action").is_in(["accept", "reject"]), pl.col("identity").is_in(list(old.synonyms))
    )
    changes = []
    for (found,), records in verdicts.sort("identity").group_by("identity", maintain_order=True):
        synonym = old.synonyms[str(found)]
        # Where the text is an entry too, a verdict on it is about that entry.
        if old.entries.listed_synonyms(synonym) is not None:
            continue
        if not new.entries.has_key_of(synonym):
            verdict = "reject" if "reject" in records["action"] else "accept"
            changes.append(Change(new.list_name, synonym, verdict))
        if old.entries.count_with_synonym(synonym) <= 1:
            changes.append(Change(old.list_name, synonym, "clear"))
    return changes
