"""Where in the logs a name of a list may start and end, for the `missing` queue.

No language's words are listed here. All is learned from where the list's members stand in the logs, from the words of
its entries, and from how common each word is.
"""

from typing import NamedTuple

import numpy as np
import polars as pl
import regex

from lexcurate.algorithms.arrays import Array, find, offsets_within, ranges, slices
from lexcurate.algorithms.hashing import salted
from lexcurate.algorithms.phrases import Spans
from lexcurate.evidence.word_counts import WordCounts, word_ids
from lexcurate.evidence.word_frequencies import WordFrequencies, share_of
from lexcurate.text.batch import TextBatch
from lexcurate.text.shapes import Gap, Shape, Surroundings, surroundings
from lexcurate.text.words import OPENS_SENTENCE

_BEFORE = -1
_AFTER = 1
_TOKENS_AT_ONCE = 1_000_000
_PSEUDO_USES = 5
"""A context's rate leans by this many uses towards that of a wider context, so that a rare one says little."""

_BREAKING_MARK = regex.compile(r"[[\p{P}\p{S}]--[-‐‑・·＝=.&/'’$+#]]", regex.VERSION1)
"""Any mark but those that names have within them. A dash is told from a hyphen by the space beside it."""
_DASHES = [ord(mark) for mark in "-/"]
_JOINING_GAPS = [Gap.SPACE, Gap.NOTHING, Gap.HYPHEN, Gap.JOINER]

_ZIPF_OF_GRAMMAR = 6.0
"""A word this common, once in a thousand, is taken for grammar unless it is written as a name."""
_SHAPES_OF_GRAMMAR = [Shape.LOWER, Shape.CASELESS, Shape.HIRAGANA]
_SHARE_WITH_AN_ARTICLE = 0.02
"""Such a word may still start or end a name if it does so in this share of the members, as an article may."""

# How a word's uses are estimated, in names and outside them. These were chosen by reading the queues of real lists.
_WEIGHT_IN_MEMBERS = 0.5
_USES_IN_NAMES_IF_UNKNOWN = 0.3
_WEIGHT_OUTSIDE_MEMBERS = 0.3
"""Below 1, as some of those uses are in other names that the lists lack."""
_WEIGHT_OF_THE_LANGUAGE = 0.2


class Edges(NamedTuple):
    """For each token, how often a member starts after such a context as it has, and how often one ends before such."""

    opening: Array
    closing: Array


class NameWords(NamedTuple):
    """For each token, an estimate of its word's uses in the names of a list, and two of its uses outside any name."""

    in_names: Array
    outside_members: Array
    by_the_language: Array

    def likeness(self, tokens: Array, own_uses: Array | int) -> Array:
        """Return the share of each token's uses that are in names, leaving aside those in the phrase being judged."""
        other_uses = np.maximum(self.outside_members[tokens] - own_uses, 0)
        outside = _WEIGHT_OUTSIDE_MEMBERS * other_uses + _WEIGHT_OF_THE_LANGUAGE * self.by_the_language[tokens]
        return self.in_names[tokens] / (self.in_names[tokens] + outside)


class LogTokens:
    """The tokens of some lines, with what is known of each whatever list is asked about."""

    def __init__(self, lines: TextBatch, line_counts: Array, language: WordFrequencies) -> None:
        self._tokens = lines.tokens()
        self._language = language
        self.words = word_ids(self._tokens.words)
        self.weights = np.repeat(line_counts, self._tokens.lengths)
        self.offsets_in_line = offsets_within(self._tokens.lengths)
        self._word_indices = _numbered(self.words)

        self._written = _surroundings_of_each_token(lines)
        self._contexts = {side: self._contexts_on(side) for side in (_BEFORE, _AFTER)}
        self.follows_a_break = self._find_breaks(lines)
        """Whether the start of a line or a sentence, a comma, a bracket or the like is just before each token."""
        self.is_joined_to_previous = np.isin(self._written.gap_before, _JOINING_GAPS)
        self.is_joined_to_next = np.isin(self._written.gap_after, _JOINING_GAPS)

        shape = self._written.first
        opens_a_sentence = (shape == Shape.CAPITALISED) & (self._written.gap_before == Gap.EDGE)
        is_plain = np.isin(shape, _SHAPES_OF_GRAMMAR) | opens_a_sentence
        self.is_grammar = is_plain & (language.of(self.words) >= _ZIPF_OF_GRAMMAR)

    def edges(self, members: Spans, fit: Array) -> Edges:
        """Return the `Edges` of a list, given its members' mentions and the fit of each. Grammar has rates of 0."""
        firsts = members.start
        lasts = members.start + members.length - 1
        _, one_of_each = np.unique(members.phrase, return_index=True)
        return Edges(
            opening=self._member_rates(_BEFORE, firsts, fit) * ~self._is_barred(firsts[one_of_each]),
            closing=self._member_rates(_AFTER, lasts, fit) * ~self._is_barred(lasts[one_of_each]),
        )

    def name_words(self, list_words: WordCounts, members: Spans, is_in_any_member: Array) -> NameWords:
        """Return the `NameWords` of a list, given the words of all its entries and its members' mentions."""
        is_in_a_member = self.covered_by(members)
        expected_in_members = self.weights[is_in_a_member].sum() * list_words.count(self.words) / list_words.total
        in_names = expected_in_members + _WEIGHT_IN_MEMBERS * self._uses(is_in_a_member) + _USES_IN_NAMES_IF_UNKNOWN

        # Where the logs stand in for the language, they would be counted twice.
        log_size = 0 if self._language.is_from_the_logs else self.weights.sum()
        by_the_language = log_size * share_of(self._language.of(self.words))
        return NameWords(in_names, self._uses(~is_in_any_member), by_the_language)

    def covered_by(self, spans: Spans) -> Array:
        """Return whether each token is in one of the spans."""
        is_covered = np.zeros(len(self.words), bool)
        is_covered[ranges(spans.start, spans.length)] = True
        return is_covered

    def _uses(self, is_counted: Array) -> Array:
        """Return, for each token, how often its word occurs among the counted tokens."""
        return np.bincount(self._word_indices, self.weights * is_counted)[self._word_indices]

    def _is_barred(self, edge_tokens: Array) -> Array:
        """Return whether each token is grammar that names lack at one edge, given that of each distinct member."""
        words, counts = np.unique(self.words[edge_tokens], return_counts=True)
        usual_words = words[(counts > 1) & (counts >= _SHARE_WITH_AN_ARTICLE * len(edge_tokens))]
        return self.is_grammar & (find(usual_words, self.words) < 0)

    def _member_rates(self, side: int, edge_tokens: Array, fit: Array) -> Array:
        """Return, for each token, how often its context on one side is beside a member, whose edges are given."""
        rates = np.full(len(self.words), fit.sum() / len(self.words), np.float32)
        for contexts in self._contexts[side]:
            uses = np.bincount(contexts).astype(np.float32)
            beside_members = np.bincount(contexts[edge_tokens], fit, len(uses)).astype(np.float32)
            rates = (beside_members[contexts] + _PSEUDO_USES * rates) / (uses[contexts] + _PSEUDO_USES)
        return rates

    def _contexts_on(self, side: int) -> list[Array]:
        """Return a number for each token's context on one side, at several widths, the widest first.

        The first is the punctuation there, with the shapes of the token and its neighbour. Then come one and two
        neighbouring words, each without those shapes and with them, as a name is not always typed with its capitals.
        """
        written = self._written
        if side == _BEFORE:
            gap, neighbour, room = written.gap_before, written.before, self.offsets_in_line
        else:
            line_lengths = np.repeat(self._tokens.lengths, self._tokens.lengths)
            gap, neighbour, room = written.gap_after, written.after, line_lengths - self.offsets_in_line - 1

        shapes = np.ravel_multi_index((gap, neighbour, written.first), (len(Gap), len(Shape), len(Shape)))
        shapes = shapes.astype(np.uint64)
        contexts = [_numbered(shapes)]
        hashes = gap.astype(np.uint64)
        for distance in (1, 2):
            words = np.where(room >= distance, np.roll(self._tokens.words, -side * distance), np.uint64(0))
            hashes = salted(hashes, distance) + words
            contexts += [_numbered(hashes), _numbered(hashes + shapes)]
        return contexts

    def _find_breaks(self, lines: TextBatch) -> Array:
        codes = lines.code_points()
        used_codes = pl.Series(codes).unique().to_list()
        is_a_mark = np.zeros(max(used_codes) + 1, bool)
        is_a_mark[used_codes] = [bool(_BREAKING_MARK.match(chr(code))) for code in used_codes]

        starts, ends = lines.token_offsets
        previous_ends = np.roll(ends, 1)

        def is_in_the_gap(offsets: Array) -> Array:
            return np.searchsorted(offsets, starts) > np.searchsorted(offsets, previous_ends)

        follows_a_dash = is_in_the_gap(np.flatnonzero(np.isin(codes, _DASHES))) & (starts - previous_ends > 1)
        follows_a_mark = is_in_the_gap(np.flatnonzero(is_a_mark[codes]))
        return follows_a_mark | follows_a_dash | (lines.flags[:-1] & OPENS_SENTENCE > 0) | (self.offsets_in_line == 0)


def _surroundings_of_each_token(lines: TextBatch) -> Surroundings:
    """Return how each token is written, in a byte for each fact. They are found in parts, to bound the memory."""
    parts = []
    for part in slices(int(lines.offsets[-1]), _TOKENS_AT_ONCE):
        tokens = np.arange(part.start, part.stop)
        parts.append(np.array(surroundings(lines, Spans.of_whole_words(tokens, np.ones_like(tokens))), np.uint8))
    return Surroundings(*np.hstack(parts))


def _numbered(values: Array) -> Array:
    """Return the index of each value among the distinct ones.

    For 4 million hashes this took 0.5 s of CPU time, and `np.unique` 1.2 s.
    """
    return (pl.Series(values).rank("dense") - 1).to_numpy()
