"""Some entries as the numbers that they are scored by."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, Keys, find_all, offsets_of, run_starts
from lexcurate.text.tokens import Tokens

MOST_LETTERS = 12
"""An entry with more letters counts as having this many."""
PLAIN_FIELDS = ("keys", "spelling", "spelling_flags", "letters", "other_lists", "weights")
"""The fields of `EntryArrays` that have one value for each entry."""
LINK_FIELDS = ("bare_words", "types", "sites")


class Links(NamedTuple):
    """Things that only some entries have. Each array has an item for each link from an entry to a thing."""

    owners: Array
    """The index of the entry, ascending."""
    ids: Array
    weights: Array

    def of_range(self, start: int, stop: int) -> "Links":
        if not len(self.owners):
            return self
        first, end = self.owners.searchsorted(np.array([start, stop], self.owners.dtype))
        return Links(self.owners[first:end] - np.intp(start), self.ids[first:end], self.weights[first:end])

    def of(self, indices: Array) -> "Links":
        """Return the links of the entries at some ascending indices, with the owners numbered among those."""
        if not len(self.owners):
            return self
        owners, hits = find_all(self.owners, indices.astype(self.owners.dtype))
        return Links(owners, self.ids[hits], self.weights[hits])

    def by_owner(self) -> tuple[Array, Tokens]:
        """Return the indices of the entries that have links, and the ids of each."""
        firsts = run_starts(self.owners)
        return self.owners[firsts], Tokens(self.ids, np.append(firsts, len(self.ids)))


@dataclass(frozen=True)
class EntryArrays:
    """What is scored of some entries, in the order of their keys."""

    keys: Keys
    spelling: Array
    spelling_flags: Array
    letters: Array
    """Up to `MOST_LETTERS`. A Chinese character or a Hangul syllable counts as 3, and a kana as 2."""
    other_lists: Array
    """How many other lists hold its key."""
    weights: Array
    """NaN for an entry that has none."""
    words: Tokens
    """Each word by its *number*, which is its index in the list's vocabulary."""
    bare_words: Links
    """For an entry that has symbols, the ids of the words that are left without them."""
    types: Links
    sites: Links

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, which: Array | slice) -> "EntryArrays":
        """Return the entries at some ascending indices, or in a slice."""
        offsets = self.words.offsets
        if isinstance(which, slice):
            start, stop, _ = which.indices(len(self))
            words = Tokens(self.words.words[offsets[start] : offsets[stop]], offsets[start : stop + 1] - offsets[start])
            fields = {name: getattr(self, name).of_range(start, stop) for name in LINK_FIELDS}
        else:
            # `Tokens.take` would read the length of every entry.
            words = Tokens.from_ranges(self.words.words, offsets[which], offsets[which + 1] - offsets[which])
            fields = {name: getattr(self, name).of(which) for name in LINK_FIELDS}
        return EntryArrays(words=words, **fields, **{name: getattr(self, name)[which] for name in PLAIN_FIELDS})

    @classmethod
    def joined(cls, pieces: Sequence["EntryArrays"]) -> "EntryArrays":
        if len(pieces) == 1:
            return pieces[0]
        starts = offsets_of(np.array([len(piece) for piece in pieces]))[:-1]
        fields: dict[str, Any] = {"words": Tokens.joined([piece.words for piece in pieces])}
        for name in PLAIN_FIELDS:
            fields[name] = np.concatenate([getattr(piece, name) for piece in pieces])
        for name in LINK_FIELDS:
            owners, ids, weights = zip(*(getattr(piece, name) for piece in pieces), strict=True)
            renumbered = [indices + start for indices, start in zip(owners, starts, strict=True)]
            fields[name] = Links(np.concatenate(renumbered), np.concatenate(ids), np.concatenate(weights))
        return cls(**fields)
