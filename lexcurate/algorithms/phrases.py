"""Find known phrases in hashed text."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, find, offsets_within, run_starts
from lexcurate.algorithms.hashing import offset_weights


class Spans(NamedTuple):
    start: Array
    length: Array
    phrase: Array

    def take(self, rows: Array) -> "Spans":
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows  # A mask is several times slower.
        return Spans(self.start[rows], self.length[rows], self.phrase[rows])


class Sieve:
    """A bit for each range of hashes, which turns most of those that are not phrases away in one look-up."""

    def __init__(self, table: Array, longest: int) -> None:
        self.longest = longest
        self._table = table
        self._shift = np.uint64(64 - (8 * len(table) - 1).bit_length())

    def holds(self, hashes: Array) -> Array:
        """The positions of the hashes that are in the set, and of a few others."""
        slots = (hashes >> self._shift).view(np.int64)
        return np.flatnonzero(self._table[slots >> 3] & (np.uint8(1) << (slots.astype(np.uint8) & np.uint8(7))))


def sieve_bits(phrases: int) -> int:
    """The logarithm of the size of a sieve for so many."""
    return max(phrases * 12, 1 << 16).bit_length()


def sieve_table(parts: Iterable[Array], bits: int) -> Array:
    table = np.zeros(1 << (bits - 3), np.uint8)
    for part in parts:
        slots = (part >> np.uint64(64 - bits)).view(np.int64)
        np.bitwise_or.at(table, slots >> 3, np.uint8(1) << (slots.astype(np.uint8) & np.uint8(7)))
    return table


class PhraseSet(Sieve):
    """Phrase hashes in sorted arrays, behind a sieve."""

    def __init__(self, sorted_parts: Iterable[Array], longest: int) -> None:
        self.parts = list(sorted_parts)
        super().__init__(sieve_table(self.parts, sieve_bits(sum(map(len, self.parts)))), longest)

    def holds(self, hashes: Array) -> Array:
        """The positions of the hashes that are in the set."""
        likely = super().holds(hashes)
        candidates, inverse = np.unique(hashes[likely], return_inverse=True)
        known = np.zeros(len(candidates), bool)
        for part in self.parts:
            known |= find(part, candidates) >= 0
        return likely[known[inverse]]


def find_phrases(words: Array, offsets: Array, phrases: Sieve) -> Spans:
    """Every run of words, within one line, that is in the set. Line i is `words[offsets[i]:offsets[i + 1]]`."""
    lengths = np.diff(offsets)
    room = np.repeat(lengths, lengths) - offsets_within(lengths)
    starts, hashes = np.arange(len(words)), np.zeros(len(words), np.uint64)
    found = [Spans(starts[:0], starts[:0], hashes[:0])]
    for length, weight in enumerate(offset_weights(min(phrases.longest, int(lengths.max(initial=0)))), 1):
        fits = np.flatnonzero(room >= length)
        starts, room = starts[fits], room[fits]
        hashes = hashes[fits] + words[starts + (length - 1)] * weight
        hits = phrases.holds(hashes)
        found.append(Spans(starts[hits], np.full(len(hits), length), hashes[hits]))
    return in_reading_order(found)


def in_reading_order(groups: Iterable[Spans]) -> Spans:
    """All the spans, by start, and the longest first."""
    spans = Spans(*map(np.concatenate, zip(*groups, strict=True)))
    return spans.take(np.argsort((spans.start << 20) - spans.length, kind="stable"))


def outermost(spans: Spans) -> Array:
    """Which spans no longer one contains. They must be in reading order."""
    ends = spans.start + spans.length
    reach = np.concatenate([[0], np.maximum.accumulate(ends)])[:-1]
    # Two phrases can cover the same words, and then neither contains the other.
    firsts = run_starts((spans.start << 20) - spans.length)
    return np.repeat((ends > reach)[firsts], np.diff(firsts, append=len(ends)))
