"""Text as arrays of hashed tokens, which is how every later stage sees it, and the keys that are made from them."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, offsets_of, ranges, reduce_segments, run_starts
from lexcurate.algorithms.hashing import hash_sequences, hash_spans, salted
from lexcurate.text.keys import LOOSE, Folding, identity, match_key

_LOWER_CASE_BIT = 0x20
"""Setting this bit turns an ASCII capital into its small letter."""


@dataclass(frozen=True)
class Tokens:
    """The tokens of many texts, end to end. Those of text i are `words[offsets[i]:offsets[i + 1]]`."""

    words: Array
    """A number for each token: its 64-bit hash, as `tokenize` gives it, or an id made from that."""
    offsets: Array

    @classmethod
    def joined(cls, parts: list["Tokens"]) -> "Tokens":
        """Return the texts of all the parts, in order."""
        words = np.concatenate([part.words for part in parts])
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(words, offsets_of(lengths))

    @classmethod
    def from_ranges(cls, words: Array, starts: Array, lengths: Array) -> "Tokens":
        """Return each span of the words as a text of its own."""
        return cls(words[ranges(starts, lengths)], offsets_of(lengths))

    @property
    def lengths(self) -> Array:
        """The number of tokens in each text."""
        return np.diff(self.offsets)

    def take(self, texts: Array) -> "Tokens":
        """Return the texts with these indices."""
        return Tokens.from_ranges(self.words, self.offsets[texts], self.lengths[texts])

    def phrases(self) -> Keys:
        """Return one hash for each text, which is the key of an entry with those tokens."""
        return hash_sequences(self.words, self.offsets)

    def total(self, values: Array) -> Array:
        """Return each text's sum of a value that is given for every token."""
        return reduce_segments(np.add, values, self.offsets)

    def least(self, values: Array) -> Array:
        """Return each text's minimum of a value that is given for every token, or 0 for an empty text."""
        return reduce_segments(np.minimum, values, self.offsets)

    def text_of(self, token_indices: Array) -> Array:
        """Return the index of the text that each of these tokens is in."""
        return np.searchsorted(self.offsets, token_indices, side="right") - 1


def tokenize(texts: pl.Series, folding: Folding = LOOSE) -> Tokens:
    """Return the hashed tokens of each text's match key.

    Each folding has its own hashes, so a list's keys match only text that was folded in the list's way.
    """
    tokens = key_tokens(texts, folding)
    if folding == LOOSE:
        return tokens
    salt = 2 * folding.case + folding.accents
    return Tokens(salted(tokens.words, salt), tokens.offsets)


def entry_keys(entries: pl.Series, tokens: Tokens | None = None) -> Keys:
    """Return each entry's key, which is the hash of its tokens. Those are folded loosely unless they are given.

    An entry with no tokens, such as "?", gets a key that no other entry shares.
    """
    if tokens is None:
        tokens = tokenize(entries)
    keys = tokens.phrases()

    without_tokens = np.flatnonzero(tokens.lengths == 0)
    if len(without_tokens):
        keys[without_tokens] = ~hash_texts(identity(entries.gather(without_tokens)))
    return keys


def key_tokens(texts: pl.Series, folding: Folding) -> Tokens:
    """Return the same as `split_at_spaces(match_key(texts, folding))`, but sooner.

    No rule of the match key looks across a space. So a word of ASCII letters and digits is its own token, and any other
    word needs the rules only once, however often it occurs.
    """
    data = _joined_bytes(texts)
    if folding.case:
        data = data.lower()
    starts, ends, offsets = _find_words(data, texts)
    words = Tokens(hash_spans(data, starts, ends), offsets)

    unusual = _find_unusual_words(data, starts)
    if not len(unusual):
        return words

    # Take one example of each distinct unusual word.
    distinct_hashes, example_of_word = np.unique(words.words[unusual], return_inverse=True)
    examples = np.empty(len(distinct_hashes), np.int64)
    examples[example_of_word] = unusual
    example_texts = byte_slices(data, starts[examples], ends[examples] - starts[examples]).cast(pl.String)

    example_tokens = split_at_spaces(match_key(example_texts, folding))
    return _replace_tokens(words, unusual, example_tokens.take(example_of_word))


def split_at_spaces(lines: pl.Series) -> Tokens:
    """Return the hash of each word of each line, exactly as it is written."""
    data = _joined_bytes(lines)
    starts, ends, offsets = _find_words(data, lines)
    return Tokens(hash_spans(data, starts, ends), offsets)


def hash_texts(texts: pl.Series) -> Array:
    """Return a hash of each whole text, exactly as it is written."""
    data = texts.str.join("").cast(pl.Binary).item()
    offsets = offsets_of(texts.str.len_bytes().to_numpy())
    return hash_spans(data, offsets[:-1], offsets[1:])


def byte_slices(data: bytes, starts: Array, sizes: Array) -> pl.Series:
    """Return `data[start:start + size]` for each start and size, as a binary column."""
    # Polars would hash a plain literal, which takes longer than the cutting.
    whole = pl.lit(pl.Series([data]))
    bounds = pl.DataFrame({"start": starts, "size": sizes})
    return bounds.select(whole.bin.slice("start", "size")).to_series()


def _joined_bytes(lines: pl.Series) -> bytes:
    """Return the lines in UTF-8, with a newline before and after each, so that no word touches an end."""
    return b"".join([b"\n", lines.str.join("\n").cast(pl.Binary).item(), b"\n"])


def _find_words(data: bytes, lines: pl.Series) -> tuple[Array, Array, Array]:
    """Return the bytes at which each word of `_joined_bytes(lines)` starts and ends, and the `Tokens.offsets`."""
    in_word = np.frombuffer(data, np.uint8) > ord(" ")
    edges = np.flatnonzero(in_word[1:] != in_word[:-1]) + 1
    starts = edges[0::2].copy()  # A search is quicker in a contiguous array.
    ends = edges[1::2]

    bytes_with_newline = lines.str.len_bytes().to_numpy() + 1
    line_starts = offsets_of(bytes_with_newline) + 1
    return starts, ends, np.searchsorted(starts, line_starts)


def _find_unusual_words(data: bytes, starts: Array) -> Array:
    """Return the indices of the words that hold anything but ASCII letters and digits."""
    codes = np.frombuffer(data, np.uint8)
    # The bytes are unsigned, so a code below "a" or "0" wraps round to a large number.
    is_unusual = codes > ord(" ")
    is_unusual &= (codes | _LOWER_CASE_BIT) - ord("a") >= 26
    is_unusual &= codes - ord("0") >= 10

    first_of_each_run = np.flatnonzero(is_unusual[1:] > is_unusual[:-1]) + 1
    words = np.searchsorted(starts, first_of_each_run, side="right") - 1
    return words[run_starts(words)]


def _replace_tokens(tokens: Tokens, indices: Array, replacements: Tokens) -> Tokens:
    """Replace the token at each index by all the tokens of one of the replacements, which may be none."""
    widths = np.ones(len(tokens.words), np.int64)
    widths[indices] = replacements.lengths
    new_indices = offsets_of(widths)

    words = np.repeat(tokens.words, widths)
    words[ranges(new_indices[indices], replacements.lengths)] = replacements.words
    return Tokens(words, new_indices[tokens.offsets])
