"""A score for every entry that needs no mention of it, from its spelling, words, weight, types and clicks.

The score starts from fixed rules of thumb. A logistic regression corrects those, for each list, by what sets the list's
matched members apart from the list at large. So the score estimates which entries people will mention next.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, Keys, find, gather, sigmoid, slices
from lexcurate.algorithms.logistic import fit_logistic
from lexcurate.evidence.evidence import Evidence
from lexcurate.ranking.fit.noisiness import sample_of
from lexcurate.ranking.fit.stage import ListFit
from lexcurate.ranking.fit.unseen_fit import UnseenFit
from lexcurate.ranking.fit.unseen_labels import LabelSignals
from lexcurate.ranking.fit.unseen_signals import UNSEEN_SIGNALS, commonness_signals, spelling_signals, weight_signals
from lexcurate.ranking.fit.unseen_words import EntryWords, WordTable
from lexcurate.ranking.outside.unseen import UnseenCorrection
from lexcurate.ranking.packed_list.entry_arrays import EntryArrays
from lexcurate.ranking.packed_list.reader import PackedList

_SAMPLE_SIZE = 8000
"""The regression learns from at most this many matched keys, and from a sample of the list at large."""
_PENALTY = 3.0
"""The regression's L2 penalty, which holds the coefficients near the rules of thumb."""
_MOST_OTHER_LISTS = 2
_ROWS_AT_ONCE = 32_768


class Judgement(NamedTuple):
    """What can be said of some entries without a mention of them."""

    scores: Array
    """How likely each is to be mentioned next, in log odds: at 0 it is as like a matched member as like the list."""
    odds: Array
    """The log odds that a match of each would be true."""


class _Batch(NamedTuple):
    """Some entries, with all that is measured of them."""

    entries: EntryArrays
    words: EntryWords
    signal_names: list[str]
    signals: Array
    """Signals × entries."""


class UnseenScorer:
    """Scores the entries of one list."""

    def __init__(self, evidence: Evidence, name: str, packed: PackedList, list_fit: ListFit) -> None:
        self._evidence = evidence
        self._entries = evidence.lists[name]
        self._packed = packed
        is_entry = list_fit.is_entry
        self._matched_keys = list_fit.keys[is_entry]
        self._matched_fit = sigmoid(list_fit.odds[is_entry])
        self._matched_counts = list_fit.counts[is_entry]

        self._words = WordTable(evidence, self._entries.word_counts(), list_fit.member_words())
        self._types = LabelSignals("types", evidence.types.uses, packed, self._fit_of)
        self._sites = LabelSignals("sites", evidence.sites.uses, packed, self._fit_of)

        sample = sample_of(packed)
        self._usual_weights = np.sort(sample.weights[~np.isnan(sample.weights)])
        seen = self._measure(self._best_spellings(self._matched_keys[:_SAMPLE_SIZE]))
        self._coefficients = self._learn_coefficients(seen, sample)
        self._fit = self._learn_fit(seen, sample)

        # This comes last, as it tries the scorer on some entries.
        self.outside = UnseenCorrection(evidence, name, list_fit.findings, self._odds_of_keys)
        self.signal_names = seen.signal_names + self.outside.signal_names
        """The names of this list's signals. A list with no weights lacks those that come from them."""

    def judge(self, entries: EntryArrays) -> Judgement:
        """Return the entries' scores and odds, with what examples and a judge's scores add."""
        return Judgement(*self.outside.correct(entries.keys, *self._judge_alone(entries)))

    def signal_batches(self, entries: EntryArrays) -> Iterator[Array]:
        """Yield matrices of `signal_names` × entries, for some entries at a time."""
        for batch in self._batches(entries):
            yield np.vstack([batch.signals, self.outside.signals(batch.entries.keys)])

    def _judge_alone(self, entries: EntryArrays) -> Judgement:
        scores = [np.empty(0, np.float32)]
        odds = [np.empty(0, np.float32)]
        for batch in self._batches(entries):
            scores.append(self._coefficients @ batch.signals)
            odds.append(self._fit.odds(batch.entries, batch.words, scores[-1]))
        return Judgement(np.concatenate(scores), np.concatenate(odds))

    def _odds_of_keys(self, keys: Keys) -> tuple[Keys, Array]:
        entries = self._best_spellings(keys)
        return entries.keys, self._judge_alone(entries).odds

    def _best_spellings(self, keys: Keys) -> EntryArrays:
        return self._packed.arrays(self._packed.indices_with(keys, best_only=True))

    def _batches(self, entries: EntryArrays) -> Iterator[_Batch]:
        for batch in slices(len(entries), _ROWS_AT_ONCE):
            yield self._measure(entries[batch])

    def _measure(self, entries: EntryArrays) -> _Batch:
        keys = entries.keys
        matched_indices = find(self._matched_keys, keys)
        fit = gather(self._matched_fit, matched_indices)
        words = self._words.of(entries.words, fit, gather(self._matched_counts, matched_indices))
        signals = {
            "bias": np.ones(len(keys), np.float32),
            "in other lists": np.minimum(entries.other_lists, _MOST_OTHER_LISTS),
            **spelling_signals(entries.spelling_flags, words.lengths),
            **commonness_signals(words),
            **weight_signals(entries.weights, self._usual_weights),
            **self._types.signals(entries, fit),
            **self._sites.signals(entries, fit),
        }
        return _Batch(entries, words, list(signals), np.array(list(signals.values()), np.float32))

    def _fit_of(self, keys: Keys) -> Array:
        """Return the fit of each key that the logs match, and 0 for the others."""
        return gather(self._matched_fit, find(self._matched_keys, keys))

    def _learn_coefficients(self, members: _Batch, sample: EntryArrays) -> Array:
        """Return the rules of thumb, corrected so as to tell the matched members from a sample of the list."""
        rule_by_name = {signal.name: signal.rule_of_thumb for signal in UNSEEN_SIGNALS}
        rules = np.array([rule_by_name[name] for name in members.signal_names], np.float32)
        member_weights = self._matched_fit[:_SAMPLE_SIZE]
        if member_weights.sum() < 1:
            return rules

        examples = np.hstack([members.signals, *(batch.signals for batch in self._batches(sample))]).T
        is_member = np.arange(len(examples)) < len(member_weights)

        # A sampled entry stands for the rest of the list as far as it is no member. The two sides weigh the same.
        sample_weights = 1 - self._fit_of(sample.keys)
        sample_weights = sample_weights * member_weights.sum() / max(sample_weights.sum(), 1)
        weights = np.concatenate([member_weights, sample_weights])

        correction = fit_logistic(examples, is_member, weights, _PENALTY, examples @ rules)
        return rules + correction.astype(np.float32)

    def _learn_fit(self, seen: _Batch, sample: EntryArrays) -> UnseenFit:
        unseen_fit = UnseenFit(self._evidence.word_frequencies, self._packed, sample, seen.entries)
        signals = unseen_fit.signals(seen.entries, seen.words, self._coefficients @ seen.signals)
        # A shared key's fit says as much of the other lists as of this one.
        is_unshared = seen.entries.other_lists == 0
        unseen_fit.learn(signals, self._matched_fit[:_SAMPLE_SIZE], is_unshared / self._matched_counts[:_SAMPLE_SIZE])
        return unseen_fit
