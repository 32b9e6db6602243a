"""How far to trust the tagger and the fit so far: a logistic regression on the examples' own matches.

Each match is described by the tagger that did not learn from it, so the weights hold for the logs too, and the result
is calibrated for each list. The penalties hold the weights near a modest start, so that a few examples change little.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, find, logit, sigmoid, slices
from lexcurate.algorithms.logistic import fit_logistic
from lexcurate.ranking.outside.tagger import FOLDS


class _Term(NamedTuple):
    start: float
    penalty: float


_TERMS = {
    "bias": _Term(0, 2),
    "fit": _Term(1, 15),
    # The rest are scaled by how well the list's labels could train a tagger.
    "tagger": _Term(0.7, 10),
    "fit, beside the tagger": _Term(-0.6, 15),
    "tagger, on few mentions": _Term(0, 60),
    "few mentions": _Term(0, 10),
}
_LIST_PENALTY = 2
"""On each list's own bias."""
_SIGNAL_PENALTY = 80
"""On each of fit's signals, whose weights in this workspace may differ from the usual ones."""
JUDGE_SIGNAL = "outside score"
_JUDGE_PENALTY = 4
"""On that signal, whose weight so far is only a guess without labels."""
_SPANS_FOR_HALF_TRUST = 15
_MOST_ODDS = 8
_SUREST_CHANCE = 1e-3
_LEAST_DEVIATION = 0.1
_MOST_DEVIATIONS = 4
_KEYS_AT_ONCE = 65_536


class Trials(NamedTuple):
    """One list's mentions in the examples that the taggers were trained on."""

    key_indices: Array
    is_true: Array
    folds: Array


class Opinions(NamedTuple):
    """What the taggers say of those of one list's keys that they have read mentions of."""

    key_indices: Array
    """Sorted."""
    chances: Array
    """keys × taggers: the mean over the mentions."""
    mentions: Array
    """How many were read."""

    @classmethod
    def of(cls, key_indices: Array, chances: Array, weights: Array) -> "Opinions":
        """Return the means of a table of mentions × taggers."""
        distinct_indices, owners, mentions = np.unique(key_indices, return_inverse=True, return_counts=True)
        sums = np.column_stack([np.bincount(owners, weights * column) for column in chances.T])
        return cls(distinct_indices, sums / np.bincount(owners, weights)[:, None], mentions)


@dataclass(frozen=True)
class LabelledList:
    """All that is known of the matched keys of a list that the examples label."""

    odds: Array
    """Without the examples."""
    signals: Mapping[str, Array]
    spans: int
    """How many spans of the list the taggers were trained on."""
    trials: Trials
    opinions: Opinions

    @property
    def trust(self) -> float:
        return self.spans / (self.spans + _SPANS_FOR_HALF_TRUST)

    def features(self, key_indices: Array, taggers: Array | int | None) -> Array:
        """Return keys × (`_TERMS` + signals), by the opinion of the given tagger on each key, or by none."""
        odds = np.clip(self.odds[key_indices], -_MOST_ODDS, _MOST_ODDS)
        terms = dict.fromkeys(_TERMS, np.zeros(len(odds))) | {"bias": np.ones(len(odds)), "fit": odds}
        if taggers is not None:
            rows = find(self.opinions.key_indices, key_indices)
            opinion = logit(self.opinions.chances[rows, taggers], _SUREST_CHANCE)
            fewness = 1 / self.opinions.mentions[rows] - 0.5
            terms["tagger"] = self.trust * opinion
            terms["fit, beside the tagger"] = self.trust * odds
            terms["tagger, on few mentions"] = self.trust * opinion * fewness
            terms["few mentions"] = self.trust * fewness

        signals = [(self.signals[name][key_indices] - mean) / unit for name, (mean, unit) in self._scales.items()]
        signals = [np.clip(values, -_MOST_DEVIATIONS, _MOST_DEVIATIONS) for values in signals]
        return np.column_stack([*terms.values(), *signals]).astype(np.float32)

    @cached_property
    def _scales(self) -> dict[str, tuple[float, float]]:
        return {name: (values.mean(), values.std() + _LEAST_DEVIATION) for name, values in self.signals.items()}


class Blended(NamedTuple):
    """One list's result."""

    chances: Array
    """The probability that a match of each key is true."""
    tagger_weight: float
    """The log odds that a key gains for each that the tagger gives it."""


def blend(lists: Mapping[str, LabelledList]) -> dict[str, Blended]:
    """Weigh the tagger against the fit so far in each list. A key that no tagger has read is only recalibrated."""
    without_tagger = _learn_weights(lists, use_tagger=False)
    with_tagger = _learn_weights({name: each for name, each in lists.items() if each.spans}, use_tagger=True)

    blended = {}
    for name, each in lists.items():
        odds = np.empty(len(each.odds), np.float32)
        for chunk in slices(len(odds), _KEYS_AT_ONCE):
            odds[chunk] = each.features(np.arange(chunk.start, chunk.stop), None) @ without_tagger[name]
        tagger_weight = 0.0
        if each.spans:
            read = each.opinions.key_indices
            odds[read] = each.features(read, FOLDS) @ with_tagger[name]
            tagger_weight = each.trust * float(with_tagger[name][list(_TERMS).index("tagger")])
        blended[name] = Blended(sigmoid(odds.astype(np.float64)), tagger_weight)
    return blended


def _learn_weights(lists: Mapping[str, LabelledList], use_tagger: bool) -> dict[str, Array]:
    """Return each list's weights for `LabelledList.features`. They differ only in the bias."""
    if not lists:
        return {}
    tables, weights = [], []
    for own_bias, each in zip(np.eye(len(lists), dtype=np.float32), lists.values(), strict=True):
        key_indices = each.trials.key_indices
        features = each.features(key_indices, each.trials.folds if use_tagger else None)
        tables.append(np.hstack([features, np.tile(own_bias, (len(features), 1))]))
        # The matches of one key tend to be all true or all false, so each of many says less than a lone one.
        weights.append(np.bincount(key_indices)[key_indices] ** -0.5)

    table = np.vstack(tables)
    signal_names = next(iter(lists.values())).signals
    signal_terms = [_Term(0, _JUDGE_PENALTY if name == JUDGE_SIGNAL else _SIGNAL_PENALTY) for name in signal_names]
    terms = [*_TERMS.values(), *signal_terms, *[_Term(0, _LIST_PENALTY)] * len(lists)]
    starts, penalties = np.array(terms).T
    is_true = np.concatenate([each.trials.is_true for each in lists.values()])
    learned = starts + fit_logistic(table, is_true, np.concatenate(weights), penalties, table @ starts)

    shared, own_biases = np.split(learned, [-len(lists)])
    is_bias = np.arange(len(shared)) == list(_TERMS).index("bias")
    return {name: shared + is_bias * own_bias for name, own_bias in zip(lists, own_biases, strict=True)}
