"""Learning from decisions: a correction to the log odds and scores of a list's head.

The correction is a logistic regression on each entry's signals and CCA vector. So one rejection lowers the entries
that look like the rejected one, and those that are used in the same way. `ranking/reviewer.py` says how much a verdict
tells, and `restraint.py` how far the result may go.

Decisions on seen entries teach only the seen ones, and those on unseen entries only the unseen. The first are about how
words are used in the logs. On the domains of docs/method.md, they foretold nothing of the entries that the logs lack.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, HeadIndices, find, gather, sigmoid
from lexcurate.algorithms.float16 import matvec
from lexcurate.algorithms.logistic import fit_logistic
from lexcurate.ranking.order.judged_lines import JudgedEntries
from lexcurate.ranking.order.restraint import restrained
from lexcurate.ranking.reviewer import fit_given_verdicts
from lexcurate.ranking.store.reader import Store

MOST_EXAMPLES = 5000
"""A regression learns from at most this many entries, which bounds the time of a re-rank."""
VECTOR_PENALTY = 0.5
_BIAS_PENALTY = 1.0
_SEEN_SIGNAL_PENALTY = 40.0
_UNSEEN_SIGNAL_PENALTY = 8.0
"""These are L2 penalties. The higher one is, the more decisions it takes to move its coefficients."""
_ROUNDS = 3
"""How much a verdict tells depends on the fit, which the verdicts change. So the two are worked out in turns (EM)."""
_CLAIMED_LOSS = 1.5
"""The log odds that a matched entry loses when another list accepts it."""


class _Examples(NamedTuple):
    """The entries to learn from."""

    indices: HeadIndices
    is_accepted: Array
    right_share: Array
    """The share of an entry's judged lines that are right, or NaN if it has none. This goes before its verdict."""

    def take(self, chosen: Array) -> "_Examples":
        return _Examples(*(values[chosen] for values in self))

    def targets(self, fit: Array) -> Array:
        """Return the share of each one's matches that is taken to be true, given what its fit is thought to be."""
        return np.where(np.isnan(self.right_share), fit_given_verdicts(fit, self.is_accepted), self.right_share)

    @property
    def is_in_favour(self) -> Array:
        return np.where(np.isnan(self.right_share), self.is_accepted, self.right_share > 0.5)


def claimed_elsewhere(store: Store, name: str, records: pl.DataFrame) -> HeadIndices:
    """Return the matched entries of the named list that were accepted in another list.

    Mentions that are known to be another list's are less likely to be this one's. A rejection says no such thing:
    carrying one over did not help on the domains of docs/method.md.
    """
    if records.is_empty():
        return np.empty(0, np.int64)
    keys = records.filter(pl.col("list") != name, action="accept")["key"]
    indices = store.head_indices_with(keys.to_numpy())
    return indices[store.head["count"][indices] > 0]


def learn_from_decisions(
    store: Store, count: Array, odds: Array, verdicts: pl.DataFrame, judged: JudgedEntries, claimed: HeadIndices
) -> tuple[Array, Array]:
    """Return the head's log odds and unseen scores, after the list's decisions and the claims of other lists.

    The regression leaves alone the entries that it learned from, which would otherwise count their own verdicts twice.
    """
    odds = odds.copy()
    odds[claimed] -= _CLAIMED_LOSS
    scores = store.head["score"]
    examples = _find_examples(store, verdicts, judged)
    if not len(examples.indices):
        return odds, scores

    is_seen = count > 0
    is_open = np.ones(len(odds), bool)
    is_open[examples.indices] = False
    is_open[judged.indices] = False

    seen_examples = _sample(store, examples.take(is_seen[examples.indices]))
    if len(seen_examples.indices):
        seen = np.flatnonzero(is_seen & is_open)
        odds[seen] += _seen_corrections(store, seen_examples, odds, count, seen)

    unseen_examples = _sample(store, examples.take(~is_seen[examples.indices]))
    if len(unseen_examples.indices):
        # A verdict on an unseen entry may surprise its score and not its fit, or the other way round.
        unseen = np.flatnonzero(~is_seen & is_open)
        odds[unseen] += _unseen_corrections(store, unseen_examples, odds, unseen)
        scores = scores + _score_corrections(store, unseen_examples) * ~is_seen

    odds[judged.indices] = judged.odds(count, odds)
    return odds, scores


def _find_examples(store: Store, verdicts: pl.DataFrame, judged: JudgedEntries) -> _Examples:
    """Return the entries with a verdict or with judged lines. Only the head has signals to learn from."""
    decided = verdicts.drop_nulls("decision")
    decided_indices = find(store.head_rows, decided["row"].to_numpy())
    accepted = decided_indices[(decided["decision"] == "accept").to_numpy()]

    # The spellings of a key share their lines, so the best one stands for all.
    is_best_spelling = store.head_rows[judged.indices] < store.best_spellings
    indices = np.union1d(decided_indices[decided_indices >= 0], judged.indices[is_best_spelling])
    right_share = gather(judged.right / (judged.right + judged.wrong), find(judged.indices, indices), np.nan)
    return _Examples(indices, np.isin(indices, accepted), right_share)


def _sample(store: Store, examples: _Examples) -> _Examples:
    """Return at most `MOST_EXAMPLES`. Keys are hashes, so those with the lowest are a random sample."""
    return examples.take(np.argsort(store.head["key"][examples.indices], kind="stable")[:MOST_EXAMPLES])


def _seen_corrections(store: Store, examples: _Examples, odds: Array, count: Array, seen: HeadIndices) -> Array:
    """Return what to add to the log odds of the `seen` entries."""
    corrections = _learn_fit(store, examples, odds, _SEEN_SIGNAL_PENALTY)[seen]
    in_favour = int(examples.is_in_favour.sum())
    return restrained(corrections, odds[seen], count[seen], in_favour, len(examples.indices) - in_favour)


def _unseen_corrections(store: Store, examples: _Examples, odds: Array, unseen: HeadIndices) -> Array:
    """Return what to add to the log odds of the `unseen` entries, less what those outside the head would share.

    Those cannot be corrected. If that part were held against the head alone, the entries that are likeliest to be said
    would leave a lexicon that kept all the others.
    """
    corrections = _learn_fit(store, examples, odds, _UNSEEN_SIGNAL_PENALTY)[unseen]
    if not len(corrections):
        return corrections
    tail = store.total - len(store.head_rows)
    shared = float(np.median(corrections)) * tail / (tail + len(corrections))
    # Taking that part away may undo an entry's correction, but not turn it round or add to it.
    return np.clip(corrections - shared, np.minimum(corrections, 0), np.maximum(corrections, 0))


def _score_corrections(store: Store, examples: _Examples) -> Array:
    """Return what to add to each score of the head. Real members get said, so a verdict is taken at its word."""
    features = _features(store, examples.indices)
    penalties = _penalties(store, _UNSEEN_SIGNAL_PENALTY)
    scores = store.head["score"][examples.indices]
    return _apply(store, fit_logistic(features, examples.is_in_favour, np.ones(len(scores)), penalties, scores))


def _learn_fit(store: Store, examples: _Examples, odds: Array, signal_penalty: float) -> Array:
    """Return what the examples would add to the log odds of each entry of the head."""
    features = _features(store, examples.indices)
    penalties = _penalties(store, signal_penalty)
    earlier_odds = odds[examples.indices]

    coefficients = np.zeros(len(penalties))
    for _ in range(_ROUNDS):
        targets = examples.targets(sigmoid(earlier_odds + features @ coefficients))
        coefficients = fit_logistic(features, targets, np.ones(len(targets)), penalties, earlier_odds)
    return _apply(store, coefficients)


def _features(store: Store, indices: HeadIndices) -> Array:
    """Return a row for each entry: a 1, its signals and its vector."""
    return np.hstack([np.ones((len(indices), 1)), store.signals[indices], store.vectors[indices]], dtype=np.float32)


def _penalties(store: Store, signal_penalty: float) -> Array:
    widths = [1, store.signals.shape[1], store.vectors.shape[1]]
    return np.repeat([_BIAS_PENALTY, signal_penalty, VECTOR_PENALTY], widths)


def _apply(store: Store, coefficients: Array) -> Array:
    """Return the `_features` of the whole head times the coefficients, without copying files that are only mapped."""
    bias, of_signals, of_vector = np.split(coefficients.astype(np.float32), [1, 1 + store.signals.shape[1]])
    return bias + matvec(store.signals, of_signals) + matvec(store.vectors, of_vector)
