"""The fit of an entry that the logs never mention: how likely a match of it would be to be true.

The entries that the logs have only once or twice were unseen a moment ago, so they show what to expect. For each list,
a logistic regression learns to foretell their fit from what needs no mention. It starts from rules of thumb.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, gather, sigmoid, slices
from lexcurate.algorithms.logistic import fit_logistic
from lexcurate.evidence.entries import words_of
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.spellings import SPELLING_FLAGS
from lexcurate.evidence.word_frequencies import ZIPF_FUNCTION_WORD, meeting_by_chance
from lexcurate.ranking.fit.noisiness import noisiness_of
from lexcurate.ranking.fit.signals import SignalValues, excess
from lexcurate.ranking.fit.stage import ListFit
from lexcurate.ranking.fit.word_signals import commonness, letters, word_zipf_in_logs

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
_ROWS_AT_ONCE = 65_536
_JUNK_BIT = SPELLING_FLAGS.index("junk")
_SYMBOL = r"[+#$=\p{So}]"
"""What a key keeps beside letters and digits."""


class UnseenFit:
    """Judges the entries of one list by themselves. `store/shared_keys.py` then settles what several lists hold."""

    def __init__(
        self, evidence: Evidence, name: str, list_fit: ListFit, sample: pl.DataFrame, seen: pl.DataFrame, scores: Array
    ) -> None:
        """`sample` is of the whole list, and `seen` of its matched entries, whose unseen `scores` are given."""
        self._evidence = evidence
        keys = seen["key"].to_numpy()
        counts = evidence.mentions.total("count", keys)
        self._matched_keys = list_fit.keys
        self._matched_counts = evidence.mentions.total("count", list_fit.keys)
        seen_zipf = evidence.word_frequencies.by_chance(words_of(seen))
        self._noisiness = float(np.mean(noisiness_of(evidence, evidence.lists[name], sample, seen_zipf)))
        # A list of postcodes is all "stray numbers".
        self._junk_doubt = (1 - _is_junk(sample).sum() / max(len(sample), 1)) ** 2

        # A shared key's fit says as much of the other lists as of this one.
        weights = (evidence.index.other_holders(keys) == 0) / counts
        fit = sigmoid(list_fit.odds[find(list_fit.keys, keys)])
        signals = np.hstack([*self._signal_batches(seen, scores)]).T
        rules = np.array(list(RULES_OF_THUMB.values()), np.float32)
        self._weights = rules + fit_logistic(signals, fit, weights, _PENALTIES, signals @ rules).astype(np.float32)

    def odds(self, entries: pl.DataFrame, scores: Array) -> Array:
        """Return the log odds of some entries, given their unseen scores."""
        return np.concatenate([self._weights @ signals for signals in self._signal_batches(entries, scores)])

    def _signal_batches(self, entries: pl.DataFrame, scores: Array) -> Iterator[Array]:
        """Yield matrices of `RULES_OF_THUMB` × entries."""
        # This is done for all at once, as Polars compiles the patterns again for each call.
        bare_zipf = self._zipf_without_symbols(entries["entry"])
        for batch in slices(len(entries), _ROWS_AT_ONCE):
            signals = self._signals(entries[batch], scores[batch], bare_zipf[batch])
            yield np.array([signals[name] for name in RULES_OF_THUMB], np.float32)

    def _signals(self, entries: pl.DataFrame, scores: Array, bare_zipf: Array) -> SignalValues:
        tokens = words_of(entries)
        by_chance = np.maximum(self._evidence.word_frequencies.by_chance(tokens), bare_zipf)

        own_matches = gather(self._matched_counts, find(self._matched_keys, entries["key"].to_numpy()))
        word_zipf = word_zipf_in_logs(self._evidence, tokens, own_matches)
        by_chance_in_logs = meeting_by_chance(tokens, word_zipf)
        words_meet = excess(by_chance_in_logs, over=0, at_most=5) * (tokens.lengths > 1)
        return {
            "bias": np.ones(len(entries)),
            "many letters": letters(entries["entry"]),
            "common, in a noisy list": commonness(by_chance) * self._noisiness,
            "words meet in the logs": words_meet * self._noisiness,
            "function word": excess(by_chance, over=ZIPF_FUNCTION_WORD, at_most=2),
            "junk": _is_junk(entries) * self._junk_doubt,
            "like the members": np.clip(scores, -_MOST_SCORE, _MOST_SCORE),
        }

    def _zipf_without_symbols(self, texts: pl.Series) -> Array:
        """Return how common each text is once its symbols are dropped, or minus infinity if it has none.

        Many systems drop them, and so does a transcript. To those, "A+" is "a".
        """
        zipf = np.full(len(texts), -np.inf, np.float32)
        with_symbols = np.flatnonzero(texts.str.contains(_SYMBOL).to_numpy())
        bare_texts = texts.gather(with_symbols).str.replace_all(_SYMBOL, " ")
        zipf[with_symbols] = self._evidence.word_frequencies.of_texts(bare_texts)
        return zipf


def _is_junk(entries: pl.DataFrame) -> Array:
    return (entries["spelling_flags"].to_numpy() >> _JUNK_BIT) & 1
