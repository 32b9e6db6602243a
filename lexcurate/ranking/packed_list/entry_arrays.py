"""Some entries as the numbers that they are scored by."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexcurate.algorithms.arrays import Array, Keys, find, offsets_of
from lexcurate.text.tokens import Tokens

MOST_LETTERS = 12
"""An entry with more letters counts as having this many."""
NO_WORDS = Tokens(np.empty(0, np.uint32), np.zeros(1, np.int64))
_PLAIN_ARRAYS = ("keys", "spelling", "spelling_flags", "letters", "weights")
"""The fields of `EntryArrays` that have one value for each entry."""


@dataclass(frozen=True)
class EntryArrays:
    """What is scored of some entries, in the order of their keys."""

    keys: Keys
    spelling: Array
    spelling_flags: Array
    letters: Array
    """Up to `MOST_LETTERS`. A Chinese character or a Hangul syllable counts as 3, and a kana as 2."""
    weights: Array
    """NaN for an entry that has none."""
    words: Tokens
    """Each word by its *number*, which is its index in the list's vocabulary."""
    with_symbols: Array
    """The indices, ascending, of the entries among these that have a symbol."""
    bare_words: Tokens
    """The word ids of each of those, once its symbols are dropped."""

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, which: Array | slice) -> "EntryArrays":
        """Return the entries at some ascending indices, or in a slice."""
        if isinstance(which, slice):
            indices = np.arange(*which.indices(len(self)))
            offsets = self.words.offsets[which.start :][: len(indices) + 1]
            words = Tokens(self.words.words[offsets[0] : offsets[-1]], offsets - offsets[0])
        else:
            indices = which
            words = _take_texts(self.words, indices)

        symbol_indices = find(self.with_symbols, indices)
        with_symbols = np.flatnonzero(symbol_indices >= 0)
        bare_words = _take_texts(self.bare_words, symbol_indices[with_symbols]) if len(with_symbols) else NO_WORDS
        plain_arrays = {name: getattr(self, name)[which] for name in _PLAIN_ARRAYS}
        return EntryArrays(**plain_arrays, words=words, with_symbols=with_symbols, bare_words=bare_words)

    @classmethod
    def joined(cls, pieces: Sequence["EntryArrays"]) -> "EntryArrays":
        if len(pieces) == 1:
            return pieces[0]
        starts = offsets_of(np.array([len(piece) for piece in pieces]))[:-1]
        return cls(
            **{name: np.concatenate([getattr(piece, name) for piece in pieces]) for name in _PLAIN_ARRAYS},
            words=Tokens.joined([piece.words for piece in pieces]),
            with_symbols=np.concatenate(
                [piece.with_symbols + start for piece, start in zip(pieces, starts, strict=True)]
            ),
            bare_words=Tokens.joined([piece.bare_words for piece in pieces]),
        )


def _take_texts(tokens: Tokens, indices: Array) -> Tokens:
    """Return `tokens.take(indices)`, without reading the length of every text."""
    starts = tokens.offsets[indices]
    return Tokens.from_ranges(tokens.words, starts, tokens.offsets[indices + 1] - starts)
