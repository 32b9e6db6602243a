"""A score for every entry that needs no mention of it, from its spelling, words, weight, types and clicks.

The score starts from fixed rules of thumb. A logistic regression corrects those, for each list, by what sets the list's
matched members apart from the list at large. So the score estimates which entries people will mention next.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, find, gather, sigmoid
from lexcurate.algorithms.logistic import fit_logistic
from lexcurate.evidence.entries import words_of
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.types_and_sites import KeyLabels
from lexcurate.ranking.fit.noisiness import sample_of
from lexcurate.ranking.fit.signals import SignalValues
from lexcurate.ranking.fit.stage import ListFit
from lexcurate.ranking.fit.unseen_fit import UnseenFit
from lexcurate.ranking.fit.unseen_labels import LabelSignals
from lexcurate.ranking.fit.unseen_signals import UNSEEN_SIGNALS, WordSignals, spelling_signals, weight_signals
from lexcurate.ranking.outside.unseen import UnseenCorrection
from lexcurate.storage.files import CHUNK_BYTES, key_chunks

SCORED_COLUMNS = ("key", "entry", "words", "spelling_flags", "weight", "spelling")
"""The columns of an entry that the scorer reads."""
_SAMPLE_SIZE = 8000
"""The regression learns from at most this many matched keys, and from a sample of the list at large."""
_PENALTY = 3.0
"""The regression's L2 penalty, which holds the coefficients near the rules of thumb."""
_MOST_OTHER_LISTS = 2
_ROWS_AT_ONCE = 32_768
_BYTES_PER_ENTRY = 32
"""The memory that is allowed for each of a list's entries while their labels are counted."""


class Judgement(NamedTuple):
    """What can be said of some entries without a mention of them."""

    scores: Array
    """How likely each is to be mentioned next, as `UnseenScorer.scores` gives it."""
    odds: Array
    """The log odds that a match of each would be true."""


class UnseenScorer:
    """Scores the entries of one list. Every table of entries that it is given must be in the order of their keys."""

    def __init__(self, evidence: Evidence, name: str, list_fit: ListFit) -> None:
        self._evidence = evidence
        self._entries = evidence.lists[name]
        self._matched_keys = list_fit.keys[list_fit.is_entry]
        self._matched_fit = sigmoid(list_fit.odds[list_fit.is_entry])

        self._words = WordSignals(evidence.word_frequencies, self._entries.word_counts(), list_fit.member_words())
        self._types = self._count_labels("types", evidence.types)
        self._sites = self._count_labels("sites", evidence.sites)

        sample = sample_of(self._entries)
        self._usual_weights = sample["weight"].drop_nulls().sort().to_numpy()
        self._own_signal_names = list(self._signals(sample.clear()))
        seen = self._entries.with_keys(self._matched_keys[:_SAMPLE_SIZE], *SCORED_COLUMNS).filter(spelling=0)
        self._coefficients = self._learn_coefficients(seen, sample)
        self._fit = UnseenFit(evidence, name, list_fit, sample, seen, self.scores(seen))

        # This comes last, as it tries the scorer on some entries.
        self.outside = UnseenCorrection(evidence, name, list_fit.findings, lambda rows: self._judge_alone(rows).odds)
        self.signal_names = self._own_signal_names + self.outside.signal_names
        """The names of this list's signals. A list with no weights lacks those that come from them."""

    def scores(self, entries: pl.DataFrame) -> Array:
        """Return log odds, on a scale where 0 is as like a matched member as like the list at large."""
        batches = [self._coefficients @ signals for signals in self._own_signal_batches(entries)]
        return np.concatenate([np.empty(0, np.float32), *batches])

    def judge(self, entries: pl.DataFrame) -> Judgement:
        """Return the entries' scores and odds, with what examples and a judge's scores add."""
        return Judgement(*self.outside.correct(entries["key"].to_numpy(), *self._judge_alone(entries)))

    def _judge_alone(self, entries: pl.DataFrame) -> Judgement:
        scores = self.scores(entries)
        return Judgement(scores, self._fit.odds(entries, scores))

    def signal_batches(self, entries: pl.DataFrame) -> Iterator[Array]:
        """Yield matrices of `signal_names` × entries, for some entries at a time."""
        outside_signals = self.outside.signals(entries["key"].to_numpy())
        start = 0
        for signals in self._own_signal_batches(entries):
            end = start + signals.shape[1]
            yield np.vstack([signals, outside_signals[:, start:end]])
            start = end

    def _own_signal_batches(self, entries: pl.DataFrame) -> Iterator[Array]:
        label_bytes = self._evidence.types.bytes_on_disk + self._evidence.sites.bytes_on_disk
        for chunk in key_chunks(entries["key"].to_numpy(), label_bytes):
            for batch in entries[chunk].iter_slices(_ROWS_AT_ONCE):
                yield np.array(list(self._signals(batch).values()), np.float32)

    def _count_labels(self, kind: str, key_labels: KeyLabels) -> LabelSignals:
        bytes_to_read = key_labels.bytes_on_disk + _BYTES_PER_ENTRY * self._entries.total
        chunk_count = bytes_to_read // CHUNK_BYTES + 1 if key_labels.bytes_on_disk else 0
        return LabelSignals(kind, key_labels, self._entries, self._matched_keys, self._matched_fit, chunk_count)

    def _learn_coefficients(self, members: pl.DataFrame, sample: pl.DataFrame) -> Array:
        """Return the rules of thumb, corrected so as to tell the matched members from a sample of the list."""
        rule_by_name = {signal.name: signal.rule_of_thumb for signal in UNSEEN_SIGNALS}
        rules = np.array([rule_by_name[name] for name in self._own_signal_names], np.float32)
        member_weights = self._matched_fit[:_SAMPLE_SIZE]
        if member_weights.sum() < 1:
            return rules

        examples = np.hstack([*self._own_signal_batches(members), *self._own_signal_batches(sample)]).T
        is_member = np.arange(len(examples)) < len(member_weights)

        # A sampled entry stands for the rest of the list as far as it is no member. The two sides weigh the same.
        sample_weights = 1 - self._fit_of(sample["key"].to_numpy())
        sample_weights = sample_weights * member_weights.sum() / max(sample_weights.sum(), 1)
        weights = np.concatenate([member_weights, sample_weights])

        correction = fit_logistic(examples, is_member, weights, _PENALTY, examples @ rules)
        return rules + correction.astype(np.float32)

    def _signals(self, entries: pl.DataFrame) -> SignalValues:
        keys = entries["key"].to_numpy()
        tokens = words_of(entries)
        fit = self._fit_of(keys)
        return {
            "bias": np.ones(len(keys)),
            "in other lists": np.minimum(self._evidence.index.other_holders(keys), _MOST_OTHER_LISTS),
            **spelling_signals(entries, tokens),
            **self._words.signals(tokens, fit),
            **weight_signals(entries, self._usual_weights),
            **self._types.signals(keys, fit),
            **self._sites.signals(keys, fit),
        }

    def _fit_of(self, keys: Keys) -> Array:
        """Return the fit of each key that the logs match, and 0 for the others."""
        return gather(self._matched_fit, find(self._matched_keys, keys))
