"""What the decision log's edits do to the lists. The source files stay as they are."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

import polars as pl

from lexcurate.decisions.conflicts import disputed_placements
from lexcurate.decisions.records import PLACEMENTS
from lexcurate.text.keys import Folding, identity, identity_in


@dataclass
class ListEdits:
    hidden: set[str] = field(default_factory=set)
    """Identities to pass over in the source."""
    added: dict[str, str] = field(default_factory=dict)
    """Entries to read as if the source had them, by identity."""

    respelled: dict[str, str] = field(default_factory=dict)
    """For a hidden identity, the added one that takes over its weight and synonyms."""

    def as_json(self) -> list[object]:
        return [sorted(self.hidden), self.added, self.respelled]


def apply_edits(batches: Iterable[pl.DataFrame], edits: ListEdits, folding: Folding) -> Iterator[pl.DataFrame]:
    hidden = pl.Series(sorted(edits.hidden), dtype=pl.String)
    heirs = {own: edits.added.get(edits.respelled.get(own, own)) for own in edits.hidden}
    for batch in batches:
        if len(hidden):
            own = identity(batch["entry"], folding)
            entries = own.replace_strict(heirs, default=None, return_dtype=pl.String).zip_with(
                own.is_in(hidden.implode()), batch["entry"]
            )
            batch = batch.with_columns(entry=entries).drop_nulls("entry")
        yield batch
    if edits.added:
        yield pl.DataFrame({"entry": list(edits.added.values())})


def list_edits(records: pl.DataFrame, case_sensitive: Collection[str]) -> dict[str, ListEdits]:
    """Edits apply in the order they were made, so one can build on another, or turn it back."""
    edits = records.filter(pl.col("action").is_in(["add", *PLACEMENTS]))
    edits = edits.join(disputed_placements(edits), ["list", "identity"], "anti").sort("time", "id")
    edits = edits.with_columns(new=identity_in(edits["list"], edits["value"].fill_null(""), case_sensitive))
    lists: dict[str, ListEdits] = {}

    def put(name: str, own: str, entry: str | None) -> None:
        changed = lists.setdefault(name, ListEdits())
        changed.hidden.add(own)
        changed.added.pop(own, None)
        if entry is not None:
            changed.added[own] = entry

    for name, own, entry, action, value, new in edits.select(*_COLUMNS).iter_rows():
        put(name, own, entry if action == "add" else None)
        if action == "respell":
            put(name, new, value)
            earlier = lists[name].respelled
            lists[name].respelled = {old: new if heir == own else heir for old, heir in earlier.items()} | {own: new}
        elif action == "move":
            put(value, own, entry)
    return lists


_COLUMNS = ("list", "identity", "entry", "action", "value", "new")
