"""What the decision log's edits do to the lists. The source files stay as they are."""

from dataclasses import dataclass, field

import polars as pl

from lexcurate.core.keys import identity
from lexcurate.sources.records import PLACEMENTS


@dataclass
class ListEdits:
    hidden: set[str] = field(default_factory=set)
    """Identities to pass over in the source."""
    added: dict[str, str] = field(default_factory=dict)
    """Entries to read as if the source had them, by identity."""

    def as_json(self) -> list[list[str]]:
        return [sorted(self.hidden), sorted(self.added.values())]


def list_edits(records: pl.DataFrame) -> dict[str, ListEdits]:
    """Edits apply in the order they were made, so one can build on another, or turn it back."""
    edits = records.filter(pl.col("action").is_in(["add", *PLACEMENTS]))
    edits = edits.join(disputed_placements(edits), ["list", "identity"], "anti").sort("time", "id")
    edits = edits.with_columns(new=identity(edits["value"].fill_null("")))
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
        elif action == "move":
            put(value, own, entry)
    return lists


_COLUMNS = ("list", "identity", "entry", "action", "value", "new")


def disputed_placements(records: pl.DataFrame) -> pl.DataFrame:
    """`list` and `identity` of the entries that reviewers have sent different ways. Those stay where they are."""
    placements = records.filter(pl.col("action").is_in(PLACEMENTS)).unique(["list", "identity", "action", "value"])
    return placements.select("list", "identity").filter(pl.struct("list", "identity").is_duplicated()).unique()
