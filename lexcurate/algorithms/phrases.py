"""The search for known phrases in hashed text.

A phrase's hash is that of `hashing.hash_sequences`, which grows a word at a time. So the search takes one pass over the
text for each phrase length, and needs nothing but the set of hashes.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, Keys, find, find_all, offsets_within, run_starts
from lexcurate.algorithms.hashing import offset_weights

_SIEVE_BITS_PER_PHRASE = 12
"""A sieve has at least so many, and so passes at most one in 12 of the hashes that are not phrases."""
_SMALLEST_SIEVE_BITS = 1 << 16
_LENGTH_BITS = 20
"""A span's length fits in so many bits."""


_CUT_BITS = 9
"""The characters that are cut from a span's two ends fit in so many bits."""


class Spans(NamedTuple):
    """Runs of words in a text: the index of each one's first word, its number of words, and its hash."""

    start: Array
    length: Array
    phrase: Keys
    lead: Array
    """How many characters of the first word are not in the span, because one of its `Stems` matched."""
    trail: Array
    """The same for the last word."""

    @classmethod
    def of_whole_words(cls, start: Array, length: Array, phrase: Keys | None = None) -> "Spans":
        """Return spans that cut nothing from their words. Without `phrase`, their hashes are 0."""
        nothing_cut = np.zeros(len(start), np.uint8)
        hashes = np.zeros(len(start), np.uint64) if phrase is None else phrase
        return cls(start.astype(np.int64), length.astype(np.int64), hashes, nothing_cut, nothing_cut)

    def take(self, rows: Array) -> "Spans":
        """Return the spans that an array of indices or a boolean mask picks."""
        indices = np.flatnonzero(rows) if rows.dtype == bool else rows  # A mask is several times slower.
        return Spans(*(column[indices] for column in self))


class Stems(NamedTuple):
    """Parts of words. One that cuts a word's start can open a phrase, and one that cuts its end can close one."""

    at: Array
    """The index of the word in the text, ascending."""
    word: Array
    """The hash of the part."""
    lead: Array
    trail: Array


_NO_NUMBERS = np.empty(0, np.int64)
NO_SPANS = Spans.of_whole_words(_NO_NUMBERS, _NO_NUMBERS)
_NO_STEMS = Stems(_NO_NUMBERS, np.empty(0, np.uint64), np.empty(0, np.uint8), np.empty(0, np.uint8))


class Sieve:
    """A filter that turns away most hashes that are not phrases, in one look-up.

    `table` comes from `sieve_table`, and has a bit for each of equal ranges of hashes. `longest` is the most words
    that a phrase can have. `prefixes` is a sieve of the phrases' `prefix_hashes`, which lets a search give up a run as
    soon as no phrase starts with it.
    """

    prefixes: "Sieve | None" = None

    def __init__(self, table: Array, longest: int, prefixes: "Sieve | None" = None) -> None:
        self.longest = longest
        self.prefixes = prefixes
        self.table = table
        self.bits = (8 * len(table) - 1).bit_length()

    def holds(self, hashes: Keys) -> Array:
        """Return the indices of the hashes that are phrases, and of a few others."""
        byte_indices, bit_masks = _locate_bits(hashes, self.bits)
        return np.flatnonzero(self.table[byte_indices] & bit_masks)


def prefix_hashes(words: Array, offsets: Array) -> Keys:
    """Return the hash of each phrase's first word, of its first two, and so on up to all but its last."""
    lengths = np.diff(offsets)
    indices = offsets_within(lengths)
    weighted = words * offset_weights(int(lengths.max(initial=0)))[indices]
    # The sums wrap round, and their differences are right all the same.
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(weighted)])
    hashes = sums[1:] - np.repeat(sums[offsets[:-1]], lengths)
    return hashes[indices < np.repeat(lengths - 1, lengths)]


def sieve_bits(phrases: int) -> int:
    """Return how many of a hash's top bits a sieve for so many phrases goes by."""
    return max(phrases * _SIEVE_BITS_PER_PHRASE, _SMALLEST_SIEVE_BITS).bit_length()


def sieve_table(parts: Iterable[Keys], bits: int) -> Array:
    """Return the bytes of a sieve of 2^`bits` bits, for phrase hashes that come in any number of arrays."""
    table = np.zeros((1 << bits) // 8, np.uint8)
    for part in parts:
        np.bitwise_or.at(table, *_locate_bits(part, bits))
    return table


def _sieve_of(parts: list[Keys], longest: int) -> Sieve:
    return Sieve(sieve_table(parts, sieve_bits(sum(map(len, parts)))), longest)


def _locate_bits(hashes: Keys, bits: int) -> tuple[Array, Array]:
    """Return the byte of a sieve's table that each hash falls in, and the mask of its bit in that byte."""
    indices = (hashes >> np.uint64(64 - bits)).view(np.int64)
    bit_masks = np.uint8(1) << (indices.astype(np.uint8) & np.uint8(7))
    indices >>= 3
    return indices, bit_masks


class PhraseSet(Sieve):
    """An exact set of phrase hashes: sorted arrays, behind a sieve."""

    def __init__(self, sorted_parts: Iterable[Keys], longest: int, prefixes: list[Keys] | None = None) -> None:
        self.parts = list(sorted_parts)
        prefix_sieve = None if prefixes is None else _sieve_of(prefixes, longest)
        super().__init__(_sieve_of(self.parts, longest).table, longest, prefix_sieve)

    def holds(self, hashes: Keys) -> Array:
        """Return the indices of the hashes that are phrases."""
        likely = super().holds(hashes)
        candidates, inverse = np.unique(hashes[likely], return_inverse=True)
        is_phrase = np.zeros(len(candidates), bool)
        for part in self.parts:
            is_phrase |= find(part, candidates) >= 0
        return likely[is_phrase[inverse]]


def find_phrases(words: Array, offsets: Array, phrases: Sieve, stems: Stems = _NO_STEMS) -> Spans:
    """Return every run of words, within one line, that `phrases` holds, in reading order.

    `words` are hashes, and line i is `words[offsets[i]:offsets[i + 1]]`.
    """
    line_lengths = np.diff(offsets)
    longest = min(phrases.longest, int(line_lengths.max(initial=0)))
    openers = Stems(*(column[stems.lead > 0] for column in stems))
    closers = Stems(*(column[stems.trail > 0] for column in stems))
    has_closer = np.zeros(len(words), bool)
    has_closer[closers.at] = True

    # One run starts at each word, and one at each opening stem. It grows by a word in each pass, until it meets the end
    # of its line. The first word's weight is 1, so a stem takes its word's place by starting from their difference.
    starts = np.concatenate([np.arange(len(words)), openers.at])
    hashes = np.concatenate([np.zeros(len(words), np.uint64), openers.word - words[openers.at]])
    leads = np.concatenate([np.zeros(len(words), np.uint8), openers.lead])
    words_to_line_end = (np.repeat(line_lengths, line_lengths) - offsets_within(line_lengths))[starts]

    groups = [NO_SPANS]
    for length, weight in enumerate(offset_weights(longest), 1):
        growing = np.flatnonzero(words_to_line_end >= length)
        if phrases.prefixes is not None and length > 1:
            growing = growing[phrases.prefixes.holds(hashes[growing])]
        if not len(growing):
            break
        starts = starts[growing]
        leads = leads[growing]
        words_to_line_end = words_to_line_end[growing]
        lasts = starts + (length - 1)
        hashes = hashes[growing] + words[lasts] * weight

        hits = phrases.holds(hashes)
        nothing_cut = np.zeros(len(hits), np.uint8)
        groups.append(Spans(starts[hits], np.full(len(hits), length), hashes[hits], leads[hits], nothing_cut))

        if len(closers.at):
            closable = np.flatnonzero(has_closer[lasts])
            owners, closer_indices = find_all(closers.at, lasts[closable])
            runs = closable[owners]
            closed = hashes[runs] + (closers.word[closer_indices] - words[lasts[runs]]) * weight
            spans = Spans(starts[runs], np.full(len(runs), length), closed, leads[runs], closers.trail[closer_indices])
            groups.append(spans.take(phrases.holds(closed)))
    return in_reading_order(groups)


def in_reading_order(groups: Iterable[Spans]) -> Spans:
    """Return the spans of all the groups by their start, and the longest first among those that start together."""
    columns = zip(*groups, strict=True)
    spans = Spans(*map(np.concatenate, columns))
    return spans.take(np.argsort(reading_order_values(spans), kind="stable"))


def outermost(spans: Spans) -> Array:
    """Return a mask of the spans that no longer span contains. The spans must be in reading order."""
    ends = spans.start + spans.length
    furthest_earlier_end = np.concatenate([[0], np.maximum.accumulate(ends)])[:-1]
    is_outermost = ends > furthest_earlier_end

    # Two phrases can cover the same words. Neither contains the other, so both get the first one's answer.
    firsts = run_starts(reading_order_values(spans))
    return np.repeat(is_outermost[firsts], np.diff(firsts, append=len(ends)))


def reading_order_values(spans: Spans) -> Array:
    """Return a number that rises with a span's start, then falls with its length, and then rises with what is cut."""
    whole_words = (spans.start << _LENGTH_BITS) - spans.length
    return (whole_words << _CUT_BITS) + spans.lead + spans.trail
