"""The fit of an entry that the logs never mention: how likely a match of it would be to be true.

The entries that the logs have only once or twice were unseen a moment ago, so they show what to expect. For each list,
a logistic regression learns to foretell their fit from what needs no mention. It starts from rules of thumb.
"""

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.logistic import fit_logistic
from lexcurate.evidence.spellings import SPELLING_FLAGS
from lexcurate.evidence.word_frequencies import ZIPF_FUNCTION_WORD, WordFrequencies
from lexcurate.ranking.fit.noisiness import noisiness_of
from lexcurate.ranking.fit.signals import excess
from lexcurate.ranking.fit.unseen_words import EntryWords
from lexcurate.ranking.fit.word_signals import commonness
from lexcurate.ranking.packed_list.entry_arrays import MOST_LETTERS, EntryArrays
from lexcurate.ranking.packed_list.reader import PackedList
from lexcurate.text.languages import ZIPF_OF_ALL_WORDS

RULES_OF_THUMB = {
    "bias": -0.3,
    "many letters": 1.6,
    "common, in a noisy list": -4.0,
    "words meet in the logs": -1.0,
    # Those are rounded from a regression on the domains of docs/method.md, which have too few cases of the rest.
    "function word": -2.0,
    "junk": -3.0,
    "like the members": 0.0,
}
"""Each signal's weight in log odds, before the list's own matches have had their say."""
_PENALTIES = np.array([1.0 if name == "bias" else 5.0 for name in RULES_OF_THUMB])
_MOST_SCORE = 3
_JUNK_BIT = SPELLING_FLAGS.index("junk")


class UnseenFit:
    """Judges the entries of one list by themselves. `store/shared_keys.py` then settles what several lists hold."""

    def __init__(
        self, frequencies: WordFrequencies, packed: PackedList, sample: EntryArrays, seen: EntryArrays
    ) -> None:
        """`sample` is of the whole list, and `seen` of its matched entries."""
        self._frequencies = frequencies
        self._packed = packed
        seen_zipf = frequencies.by_chance(packed.word_ids(seen))
        self._noisiness = float(np.mean(noisiness_of(frequencies, packed, sample, seen_zipf)))
        # A list of postcodes is all "stray numbers".
        self._junk_doubt = np.float32((1 - _is_junk(sample).sum() / max(len(sample), 1)) ** 2)
        self._weights = np.array(list(RULES_OF_THUMB.values()), np.float32)

    def learn(self, signals: Array, fit: Array, weights: Array) -> None:
        """Correct the rules of thumb, given the `signals` and the fit of some matched entries, and what each counts."""
        correction = fit_logistic(signals.T, fit, weights, _PENALTIES, signals.T @ self._weights)
        self._weights = self._weights + correction.astype(np.float32)

    def odds(self, entries: EntryArrays, words: EntryWords, scores: Array) -> Array:
        """Return the log odds of some entries, given their unseen scores."""
        return self._weights @ self.signals(entries, words, scores)

    def signals(self, entries: EntryArrays, words: EntryWords, scores: Array) -> Array:
        """Return a matrix of `RULES_OF_THUMB` × entries."""
        # This turns a sum of Zipf frequencies into the frequency with which the words would meet by chance.
        shift = ZIPF_OF_ALL_WORDS * (words.lengths - 1).astype(np.float32)
        by_chance = self._commonness_as_written(entries, words.total.zipf - shift)
        words_meet = excess(words.total.zipf_in_logs - shift, over=0, at_most=5) * (words.lengths > 1)
        signals = {
            "bias": np.ones(len(entries), np.float32),
            "many letters": entries.letters / np.float32(MOST_LETTERS),
            "common, in a noisy list": commonness(by_chance) * self._noisiness,
            "words meet in the logs": words_meet * self._noisiness,
            "function word": excess(by_chance, over=ZIPF_FUNCTION_WORD, at_most=2),
            "junk": _is_junk(entries) * self._junk_doubt,
            "like the members": np.clip(scores, -_MOST_SCORE, _MOST_SCORE),
        }
        return np.array([signals[name] for name in RULES_OF_THUMB], np.float32)

    def _commonness_as_written(self, entries: EntryArrays, by_chance: Array) -> Array:
        """Return each entry's Zipf frequency, or that which it has without its symbols if that is higher.

        Many systems drop them, and so does a transcript. To those, "A+" is "a".
        """
        if self._frequencies.spaceless:
            by_chance = self._frequencies.by_chance(self._packed.word_ids(entries))
        if len(entries.bare_words.ids):
            with_symbols, bare_words = entries.bare_words.by_owner()
            by_chance[with_symbols] = np.maximum(by_chance[with_symbols], self._frequencies.by_chance(bare_words))
        return by_chance


def _is_junk(entries: EntryArrays) -> Array:
    return (entries.spelling_flags >> _JUNK_BIT) & 1
