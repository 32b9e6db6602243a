"""Text as arrays of hashed tokens, which is how every later stage sees it."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, offsets_of, ranges, reduce_segments, run_starts
from lexcurate.algorithms.hashing import hash_sequences, hash_spans, salted
from lexcurate.text.keys import LOOSE, Folding, identity, match_key


@dataclass(frozen=True)
class Tokens:
    """The tokens of text i are `words[offsets[i]:offsets[i + 1]]`."""

    words: Array
    offsets: Array

    @classmethod
    def joined(cls, parts: list["Tokens"]) -> "Tokens":
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(np.concatenate([part.words for part in parts]), offsets_of(lengths))

    @classmethod
    def from_ranges(cls, words: Array, starts: Array, lengths: Array) -> "Tokens":
        """Each stretch of the words, as a text of its own."""
        return cls(words[ranges(starts, lengths)], offsets_of(lengths))

    @property
    def lengths(self) -> Array:
        return np.diff(self.offsets)

    def take(self, texts: Array) -> "Tokens":
        return Tokens.from_ranges(self.words, self.offsets[texts], self.lengths[texts])

    def replaced(self, positions: Array, by: "Tokens") -> "Tokens":
        """With the token at each position replaced by all those of a text."""
        counts = np.ones(len(self.words), np.int64)
        counts[positions] = by.lengths
        words, moved = np.repeat(self.words, counts), offsets_of(counts)
        words[ranges(moved[positions], by.lengths)] = by.words
        return Tokens(words, moved[self.offsets])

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
    tokens = key_tokens(texts, folding)
    return (
        tokens if folding == LOOSE else Tokens(salted(tokens.words, 2 * folding.case + folding.accents), tokens.offsets)
    )


def key_tokens(texts: pl.Series, folding: Folding) -> Tokens:
    """`split_at_spaces(match_key(texts))`, but quicker.

    No rule looks across a space. So a word of ASCII letters and digits is its own token, and any other needs the rules
    only once, however often it occurs.
    """
    data = _end_to_end(texts).lower() if folding.case else _end_to_end(texts)
    starts, ends, offsets = _words(data, texts)
    hashes = hash_spans(data, starts, ends)
    odd = _odd_words(data, starts)
    if not len(odd):
        return Tokens(hashes, offsets)
    kinds, inverse = np.unique(hashes[odd], return_inverse=True)
    examples = np.empty(len(kinds), np.int64)
    examples[inverse] = odd
    words = byte_slices(data, starts[examples], ends[examples] - starts[examples]).cast(pl.String)
    return Tokens(hashes, offsets).replaced(odd, split_at_spaces(match_key(words, folding)).take(inverse))


def split_at_spaces(lines: pl.Series) -> Tokens:
    starts, ends, offsets = _words(data := _end_to_end(lines), lines)
    return Tokens(hash_spans(data, starts, ends), offsets)


def byte_slices(data: bytes, starts: Array, sizes: Array) -> pl.Series:
    """Stretches of the bytes, as a binary column."""
    whole = pl.lit(pl.Series([data]))  # Polars would hash a plain literal, which takes longer than the cutting.
    return pl.DataFrame({"start": starts, "size": sizes}).select(whole.bin.slice("start", "size")).to_series()


def _end_to_end(lines: pl.Series) -> bytes:
    return b"".join([b"\n", lines.str.join("\n").cast(pl.Binary).item(), b"\n"])


def _words(data: bytes, lines: pl.Series) -> tuple[Array, Array, Array]:
    """Where each starts and ends, and the number of the first of each line."""
    inside = np.frombuffer(data, np.uint8) > ord(" ")
    edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
    starts, ends = edges[0::2].copy(), edges[1::2]
    return starts, ends, np.searchsorted(starts, offsets_of(lines.str.len_bytes().to_numpy() + 1) + 1)


def _odd_words(data: bytes, starts: Array) -> Array:
    """Those that have more than ASCII letters and digits."""
    codes = np.frombuffer(data, np.uint8)
    odd = (codes > ord(" ")) & ((codes | 0x20) - ord("a") >= 26) & (codes - ord("0") >= 10)
    words = np.searchsorted(starts, np.flatnonzero(odd[1:] > odd[:-1]) + 1, side="right") - 1
    return words[run_starts(words)]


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
