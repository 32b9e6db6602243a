"""Find known phrases in hashed text."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, find, places_within, run_starts
from lexcurate.algorithms.hashing import place_weights


class Spans(NamedTuple):
    start: Array
    length: Array
    phrase: Array

    def take(self, rows: Array) -> "Spans":
        return Spans(self.start[rows], self.length[rows], self.phrase[rows])


class PhraseSet:
    """Phrase hashes in sorted arrays, behind a bit table that turns most other hashes away in one look-up."""

    def __init__(self, sorted_parts: Iterable[Array], longest: int) -> None:
        self.parts = list(sorted_parts)
        self.longest = longest
        bits = max(sum(map(len, self.parts)) * 12, 1 << 16).bit_length()
        self._shift = np.uint64(64 - bits)
        self._table = np.zeros(1 << (bits - 3), np.uint8)
        for part in self.parts:
            np.bitwise_or.at(self._table, *self._bits(part))

    def holds(self, hashes: Array) -> Array:
        """The positions of the hashes that are in the set."""
        byte, bit = self._bits(hashes)
        likely = np.flatnonzero(self._table[byte] & bit)
        candidates, inverse = np.unique(hashes[likely], return_inverse=True)
        known = np.zeros(len(candidates), bool)
        for part in self.parts:
            known |= find(part, candidates) >= 0
        return likely[known[inverse]]

    def _bits(self, hashes: Array) -> tuple[Array, Array]:
        slots = (hashes >> self._shift).view(np.int64)
        return slots >> 3, np.uint8(1) << (slots.astype(np.uint8) & np.uint8(7))


def find_phrases(words: Array, offsets: Array, phrases: PhraseSet) -> Spans:
    """Every run of words, within one line, that is in the set. Line i is `words[offsets[i]:offsets[i + 1]]`."""
    lengths = np.diff(offsets)
    room = np.repeat(lengths, lengths) - places_within(lengths)
    starts, hashes = np.arange(len(words)), np.zeros(len(words), np.uint64)
    found = [Spans(starts[:0], starts[:0], hashes[:0])]
    for length, weight in enumerate(place_weights(min(phrases.longest, int(lengths.max(initial=0)))), 1):
        fits = room >= length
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
