"""What the decision log's edits do to the lists as they are read. The source files stay as they are."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

import polars as pl

from lexcurate.decisions.edit_history import reconstruct_edits
from lexcurate.decisions.edit_order import FindListed, in_order_made
from lexcurate.text.keys import Folding, identity


@dataclass
class ListEdits:
    """The net effect of all the edits on one list."""

    hidden: set[str] = field(default_factory=set)
    """The identities to pass over in the source. The added ones are among them, so that an edit's spelling wins."""
    added: dict[str, str] = field(default_factory=dict)
    """The entries to read as if the source had them, by identity."""
    respelled: dict[str, str] = field(default_factory=dict)
    """For a hidden identity, the added one that takes over its weight and synonyms."""

    def as_json(self) -> list[object]:
        """Return plain values that tell these edits from any others, for the cache."""
        return [sorted(self.hidden), self.added, self.respelled]

    def remove(self, old_identity: str) -> None:
        self.hidden.add(old_identity)
        self.added.pop(old_identity, None)

    def add(self, new_identity: str, entry: str) -> None:
        self.remove(new_identity)
        self.added[new_identity] = entry

    def pass_on(self, old_identity: str, new_identity: str) -> None:
        """Give a respelled entry's weight and synonyms, and any that it had inherited, to its new spelling."""
        if old_identity in self.respelled.values():
            for earlier_identity, heir in self.respelled.items():
                if heir == old_identity:
                    self.respelled[earlier_identity] = new_identity
        self.respelled[old_identity] = new_identity


def list_edits(
    live: pl.DataFrame,
    case_sensitive: Collection[str],
    history: pl.DataFrame,
    find_listed: FindListed,
) -> dict[str, ListEdits]:
    """Return the net edits of each edited list, from `DecisionLog.live` and `DecisionLog.edit_history`.

    Edits apply in the order in which they were made, so one can build on another, or turn it back.
    """
    edits = reconstruct_edits(live, history, case_sensitive)
    lists: dict[str, ListEdits] = defaultdict(ListEdits)
    for edit in in_order_made(edits, find_listed):
        if not edit.is_live:
            continue
        if edit.removes:
            lists[edit.removes.list].remove(edit.removes.identity)
        if edit.creates:
            lists[edit.creates.list].add(edit.creates.identity, edit.spelling)
        if edit.action == "respell" and edit.removes and edit.creates:
            lists[edit.removes.list].pass_on(edit.removes.identity, edit.creates.identity)
    return dict(lists)


def apply_edits(batches: Iterable[pl.DataFrame], edits: ListEdits, folding: Folding) -> Iterator[pl.DataFrame]:
    """Yield a list's batches as edited, and then a batch of the added entries.

    A hidden entry's row is dropped, unless an added entry takes it over: then the row gets that entry's spelling.
    """
    hidden = pl.Series(sorted(edits.hidden), dtype=pl.String)
    new_spellings = {}
    for hidden_identity in edits.hidden:
        heir = edits.respelled.get(hidden_identity, hidden_identity)
        new_spellings[hidden_identity] = edits.added.get(heir)

    for batch in batches:
        if len(hidden):
            identities = identity(batch["entry"], folding)
            respelled = identities.replace_strict(new_spellings, default=None, return_dtype=pl.String)
            entries = respelled.zip_with(identities.is_in(hidden.implode()), batch["entry"])
            batch = batch.with_columns(entry=entries).drop_nulls("entry")
        yield batch

    if edits.added:
        yield pl.DataFrame({"entry": list(edits.added.values())})
