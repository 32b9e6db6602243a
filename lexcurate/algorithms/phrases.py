"""The search for known phrases in hashed text.

A phrase's hash is that of `hashing.hash_sequences`, which grows a word at a time. So the search takes one pass over the
text for each phrase length, and needs nothing but the set of hashes.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, Keys, find, offsets_within, run_starts
from lexcurate.algorithms.hashing import offset_weights

_SIEVE_BITS_PER_PHRASE = 12
"""A sieve has at least so many, and so passes at most one in 12 of the hashes that are not phrases."""
_SMALLEST_SIEVE_BITS = 1 << 16
_LENGTH_BITS = 20
"""A span's length fits in so many bits."""


class Spans(NamedTuple):
    """Runs of words in a text: the index of each one's first word, its number of words, and its hash."""

    start: Array
    length: Array
    phrase: Keys

    def take(self, rows: Array) -> "Spans":
        """Return the spans that an array of indices or a boolean mask picks."""
        indices = np.flatnonzero(rows) if rows.dtype == bool else rows  # A mask is several times slower.
        return Spans(self.start[indices], self.length[indices], self.phrase[indices])


class Sieve:
    """A filter that turns away most hashes that are not phrases, in one look-up.

    `table` comes from `sieve_table`, and has a bit for each of equal ranges of hashes. `longest` is the most words
    that a phrase can have.
    """

    def __init__(self, table: Array, longest: int) -> None:
        self.longest = longest
        self._table = table
        self._bits = (8 * len(table) - 1).bit_length()

    def holds(self, hashes: Keys) -> Array:
        """Return the indices of the hashes that are phrases, and of a few others."""
        byte_indices, bit_masks = _locate_bits(hashes, self._bits)
        return np.flatnonzero(self._table[byte_indices] & bit_masks)


def sieve_bits(phrases: int) -> int:
    """Return how many of a hash's top bits a sieve for so many phrases goes by."""
    return max(phrases * _SIEVE_BITS_PER_PHRASE, _SMALLEST_SIEVE_BITS).bit_length()


def sieve_table(parts: Iterable[Keys], bits: int) -> Array:
    """Return the bytes of a sieve of 2^`bits` bits, for phrase hashes that come in any number of arrays."""
    table = np.zeros((1 << bits) // 8, np.uint8)
    for part in parts:
        np.bitwise_or.at(table, *_locate_bits(part, bits))
    return table


def _locate_bits(hashes: Keys, bits: int) -> tuple[Array, Array]:
    """Return the byte of a sieve's table that each hash falls in, and the mask of its bit in that byte."""
    indices = (hashes >> np.uint64(64 - bits)).view(np.int64)
    bit_masks = np.uint8(1) << (indices.astype(np.uint8) & np.uint8(7))
    indices >>= 3
    return indices, bit_masks


class PhraseSet(Sieve):
    """An exact set of phrase hashes: sorted arrays, behind a sieve."""

    def __init__(self, sorted_parts: Iterable[Keys], longest: int) -> None:
        self.parts = list(sorted_parts)
        phrase_count = sum(len(part) for part in self.parts)
        super().__init__(sieve_table(self.parts, sieve_bits(phrase_count)), longest)

    def holds(self, hashes: Keys) -> Array:
        """Return the indices of the hashes that are phrases."""
        likely = super().holds(hashes)
        candidates, inverse = np.unique(hashes[likely], return_inverse=True)
        is_phrase = np.zeros(len(candidates), bool)
        for part in self.parts:
            is_phrase |= find(part, candidates) >= 0
        return likely[is_phrase[inverse]]


def find_phrases(words: Array, offsets: Array, phrases: Sieve) -> Spans:
    """Return every run of words, within one line, that `phrases` holds, in reading order.

    `words` are hashes, and line i is `words[offsets[i]:offsets[i + 1]]`.
    """
    line_lengths = np.diff(offsets)
    longest = min(phrases.longest, int(line_lengths.max(initial=0)))

    # One run starts at each word. It grows by a word in each pass, until it meets the end of its line.
    words_to_line_end = np.repeat(line_lengths, line_lengths) - offsets_within(line_lengths)
    starts = np.arange(len(words))
    hashes = np.zeros(len(words), np.uint64)
    spans_by_length = [Spans(starts[:0], starts[:0], hashes[:0])]
    for length, weight in enumerate(offset_weights(longest), 1):
        growing = np.flatnonzero(words_to_line_end >= length)
        starts = starts[growing]
        words_to_line_end = words_to_line_end[growing]
        hashes = hashes[growing] + words[starts + (length - 1)] * weight

        hits = phrases.holds(hashes)
        spans_by_length.append(Spans(starts[hits], np.full(len(hits), length), hashes[hits]))
    return in_reading_order(spans_by_length)


def in_reading_order(groups: Iterable[Spans]) -> Spans:
    """Return the spans of all the groups by their start, and the longest first among those that start together."""
    columns = zip(*groups, strict=True)
    spans = Spans(*map(np.concatenate, columns))
    return spans.take(np.argsort(_reading_order_values(spans), kind="stable"))


def outermost(spans: Spans) -> Array:
    """Return a mask of the spans that no longer span contains. The spans must be in reading order."""
    ends = spans.start + spans.length
    furthest_earlier_end = np.concatenate([[0], np.maximum.accumulate(ends)])[:-1]
    is_outermost = ends > furthest_earlier_end

    # Two phrases can cover the same words. Neither contains the other, so both get the first one's answer.
    firsts = run_starts(_reading_order_values(spans))
    return np.repeat(is_outermost[firsts], np.diff(firsts, append=len(ends)))


def _reading_order_values(spans: Spans) -> Array:
    """Return a number for each span that rises with its start, and then falls with its length."""
    return (spans.start << _LENGTH_BITS) - spans.length
