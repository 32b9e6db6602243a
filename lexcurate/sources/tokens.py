"""Text as arrays of hashed tokens, which is how every later stage sees it."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, offsets_of, reduce_segments
from lexcurate.algorithms.hashing import hash_sequences, hash_spans, salted
from lexcurate.core.keys import LOOSE, Folding, identity, match_key


@dataclass(frozen=True)
class Tokens:
    """The tokens of text i are `words[offsets[i]:offsets[i + 1]]`."""

    words: Array
    offsets: Array

    @classmethod
    def joined(cls, parts: list["Tokens"]) -> "Tokens":
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(np.concatenate([part.words for part in parts]), offsets_of(lengths))

    @property
    def lengths(self) -> Array:
        return np.diff(self.offsets)

    def phrases(self) -> Array:
        """One hash for each text."""
        return hash_sequences(self.words, self.offsets)

    def total(self, values: Array) -> Array:
        """The sum, over each text, of a value for each token."""
        return reduce_segments(np.add, values, self.offsets)

    def least(self, values: Array) -> Array:
        return reduce_segments(np.minimum, values, self.offsets)

    def text_of(self, positions: Array) -> Array:
        """Which text each token position is in."""
        return np.searchsorted(self.offsets, positions, side="right") - 1


def tokenize(texts: pl.Series, folding: Folding = LOOSE) -> Tokens:
    """No hash of a stricter folding is that of another, so a list's keys match only text that is folded its way."""
    tokens = split_at_spaces(match_key(texts, folding))
    return (
        tokens if folding == LOOSE else Tokens(salted(tokens.words, 2 * folding.case + folding.accents), tokens.offsets)
    )


def split_at_spaces(lines: pl.Series) -> Tokens:
    data = b"\n" + lines.str.join("\n").cast(pl.Binary).item() + b"\n"
    inside = np.frombuffer(data, np.uint8) > ord(" ")
    edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
    starts, ends = edges[0::2], edges[1::2]
    line_starts = np.concatenate([[0], np.cumsum(lines.str.len_bytes().to_numpy() + 1, dtype=np.int64)])
    return Tokens(hash_spans(data, starts, ends), np.searchsorted(starts, line_starts + 1))


def entry_keys(entries: pl.Series, tokens: Tokens | None = None) -> Array:
    """The hash of each entry's match key. An entry with no tokens, such as "?", gets one that nothing shares."""
    tokens = tokens or tokenize(entries)
    keys = tokens.phrases()
    bare = np.flatnonzero(tokens.lengths == 0)
    if len(bare):
        keys[bare] = ~hash_texts(identity(entries.gather(bare)))
    return keys


def hash_texts(texts: pl.Series) -> Array:
    """A hash of each text, exactly as it is."""
    ends = np.cumsum(texts.str.len_bytes().to_numpy(), dtype=np.int64)
    return hash_spans(texts.str.join("").cast(pl.Binary).item(), np.concatenate([[0], ends])[:-1], ends)
