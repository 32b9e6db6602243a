"""How common an entry's words are: in the language, in its list, among the list's members and in the logs.

Each fact is worked out once for each of the list's distinct words. An entry then costs one look-up a word.
"""

from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.ragged import ByOffset
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.word_counts import WordCounts
from lexcurate.ranking.fit.word_signals import WordUses
from lexcurate.text.tokens import Tokens

_SMOOTHING = 0.5
"""Added to a word's count among the members, and to the count that was expected of it."""


class WordFacts(NamedTuple):
    """Four measures of some words, or their sums or extremes over the words of some entries."""

    zipf: Array
    """In the language at large."""
    log_uses_in_list: Array
    """To the base 10."""
    favour: Array
    """The logarithm of how much commoner the word is among the matched members than in the list."""
    zipf_in_logs: Array


class EntryWords(NamedTuple):
    """What the words of each of some entries come to. For an entry with no words, all is 0."""

    lengths: Array
    total: WordFacts
    least: WordFacts
    highest_zipf: Array


class WordTable:
    """The `WordFacts` of every word of one list."""

    def __init__(self, evidence: Evidence, list_words: WordCounts, member_words: WordCounts) -> None:
        """The words of `list_words` are the list's vocabulary."""
        words = list_words.word_ids
        in_list = np.maximum(list_words.count(words), 1)
        member_share = np.float32(member_words.total / max(list_words.total, 1) + 1e-6)
        in_members = member_words.count(words)
        expected_in_members = (in_list - 1) * member_share
        uses = WordUses.of(evidence, words)
        self._log_size = evidence.log_words.total

        facts = WordFacts(
            zipf=evidence.word_frequencies.of(words),
            log_uses_in_list=np.log10(in_list),
            favour=_favour(in_members, expected_in_members),
            zipf_in_logs=uses.zipf_in_logs(self._log_size, 0),
        )
        # A word's values lie side by side, so that one read from memory fetches them all.
        self._table = np.stack(facts, axis=1, dtype=np.float32)
        self._counts = np.stack([in_members, expected_in_members, *uses], axis=1, dtype=np.float32)

    def of(self, entries: Tokens, fit: Array, matches: Array) -> EntryWords:
        """Sum up some entries, given their words' numbers, and their fit and matches, which are 0 if unmatched."""
        words = ByOffset(entries.words, entries.offsets)
        rows = self._table.take(words.items, axis=0)
        if matches.any():
            self._leave_own_uses_out(WordFacts(*rows.T), words, fit, matches)

        def reduce(operation: np.ufunc) -> WordFacts:
            return WordFacts(*np.ascontiguousarray(words.reduce(operation, rows).T))

        highest_zipf = words.reduce(np.maximum, WordFacts(*rows.T).zipf)
        return EntryWords(entries.lengths, reduce(np.add), reduce(np.minimum), highest_zipf)

    def _leave_own_uses_out(self, facts: WordFacts, words: ByOffset, fit: Array, matches: Array) -> None:
        """Correct the facts of the matched entries' words, or every member would seem to be made of members' words."""
        indices, owners = words.items_of(np.flatnonzero(matches))
        in_members, expected_in_members, *uses = self._counts.take(words.items[indices], axis=0).T
        facts.favour[indices] = _favour(np.maximum(in_members - fit[owners], 0), expected_in_members)
        facts.zipf_in_logs[indices] = WordUses(*uses).zipf_in_logs(self._log_size, matches[owners])


def _favour(in_members: Array, expected_in_members: Array) -> Array:
    return np.log((in_members + _SMOOTHING) / (expected_in_members + _SMOOTHING))
