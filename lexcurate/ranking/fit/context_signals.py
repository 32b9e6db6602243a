"""The signals that compare an entry with each list's likely members: its contexts, its writing, its types and sites.

Which words, marks, scripts and capitals stand for a member is thus learned from each workspace's own logs.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, find, gather
from lexcurate.algorithms.logistic import fit_logistic
from lexcurate.evidence.word_counts import phrase_ids
from lexcurate.ranking.fit.context_counts import ContextCounts
from lexcurate.ranking.fit.matched_keys import MatchedKeys, sum_over_lists
from lexcurate.ranking.fit.signals import CONTEXTS_FOR_HALF, ByList, SignalValues, as_float32, sureness
from lexcurate.runtime.threads import pipelined
from lexcurate.text.tokens import Tokens

NEAREST_WORDS = "nearest words"
"""The signal that says how plainly the words next to an entry mark it as one of its list."""
LABELS = "types and sites"

# Each of these signals is a key's mean affinity in some views. The slowest is first, so that it is not left running
# alone at the end.
_VIEWS_BY_SIGNAL = {
    "further off": ("further off",),
    NEAREST_WORDS: ("token before", "token after", "two before", "two after", "both sides"),
    "written alike": ("writing",),
}
_ANY_ENTITY_VIEWS = ("token before", "token after")
_LABEL_VIEWS = ("types", "sites")

_MOST_CONTEXTS_COUNTED = 20
_LEAST_DISTANCE = 0.3
"""Added to the distance between two mean likenesses, so that one of mere noise is not blown up."""
_LABEL_PENALTIES = np.array([0.01, 2.0])
"""The L2 penalties on the bias and the slope, where a kind of label is weighed."""


class _Likeness(NamedTuple):
    """What one view says."""

    to_own_list: ByList
    to_any_list: Array | float
    """For each of `Mentions.keys`; or 0 if the view has no part in "used like any entity"."""


class ContextSignals:
    """Computes the signals of a later round from the fit of the round before."""

    def __init__(self, counts: ContextCounts, lists: dict[str, MatchedKeys]) -> None:
        self._counts = counts
        self._lists = lists
        self._shortened = _find_shortened(lists)

    def signals(self, fit: ByList, with_labels: bool) -> dict[str, SignalValues]:
        """Return each list's signals: those of its entries by themselves, and those that follow from `fit`.

        Labels are weighed against a fit that they had no part in, so only the last round may ask for them.
        """
        # Fit is squared, so that confident members count most.
        memberships = {name: list_fit**2 for name, list_fit in fit.items()}
        likeness, like_any_entity = self._likeness(memberships)
        labels = self._likeness_of_labels(fit, memberships, _LABEL_VIEWS if with_labels else ())
        fit_in_any_list = sum_over_lists(self._lists, fit, self._counts.key_count)
        # A handful of members shows little of how members are used.
        trust_in_all_members = sureness(fit_in_any_list.sum())

        signals = {}
        for name, matched in self._lists.items():
            trust_in_members = sureness(fit[name].sum())
            like_own = {signal: values * trust_in_members for signal, values in likeness[name].items()}
            like_any = like_any_entity[matched.mention_indices] * trust_in_all_members
            in_context = like_own[NEAREST_WORDS] + like_own["further off"]
            trust = sureness(matched.contexts)
            fit_of_shortened = gather(fit_in_any_list, self._shortened[name])
            of_this_round = {
                **like_own,
                "nearest words, many times": like_own[NEAREST_WORDS] * trust,
                "nearer the members": _between_the_classes(in_context, fit[name], matched.contexts) * trust,
                "used like any entity": like_any,
                "used like any entity, many times": like_any * trust,
                "a member and a word": fit_of_shortened * matched.signals["ends in a common word"],
                LABELS: labels[name],
            }
            signals[name] = matched.signals | as_float32(of_this_round)
        return signals

    def _likeness(self, memberships: ByList) -> tuple[dict[str, SignalValues], Array]:
        """Return each list's signals of likeness, and "used like any entity" for each of `Mentions.keys`."""
        in_any_list = sum_over_lists(self._lists, memberships, self._counts.key_count)
        signal_by_view = {view: signal for signal, views in _VIEWS_BY_SIGNAL.items() for view in views}
        results = pipelined(partial(self._compare, memberships, in_any_list), signal_by_view)

        signals: dict[str, SignalValues] = {
            name: {signal: np.zeros(len(membership), np.float32) for signal in _VIEWS_BY_SIGNAL}
            for name, membership in memberships.items()
        }
        to_any_list = np.zeros(self._counts.key_count, np.float32)
        for signal, result in zip(signal_by_view.values(), results, strict=True):
            for name, values in result.to_own_list.items():
                signals[name][signal] += values / len(_VIEWS_BY_SIGNAL[signal])
            to_any_list += result.to_any_list / len(_ANY_ENTITY_VIEWS)
        return signals, to_any_list

    def _compare(self, memberships: ByList, in_any_list: Array, view: str) -> _Likeness:
        """Both comparisons are made together, because opening a view takes a pass over all its blocks."""
        affinity = self._counts.affinity(view)
        to_own_list = {
            name: affinity.of(matched.mention_indices, memberships[name]) for name, matched in self._lists.items()
        }
        if view not in _ANY_ENTITY_VIEWS:
            return _Likeness(to_own_list, 0.0)
        all_keys = np.arange(self._counts.key_count, dtype=np.int32)
        return _Likeness(to_own_list, affinity.of(all_keys, in_any_list))

    def _likeness_of_labels(self, fit: ByList, memberships: ByList, views: tuple[str, ...]) -> ByList:
        """Return the sum of each key's affinities in these views, each times what it is worth in the key's list."""
        likeness = {name: np.zeros(len(list_fit), np.float32) for name, list_fit in fit.items()}
        for view in views:
            affinity = self._counts.affinity(view)
            for name, matched in self._lists.items():
                values = affinity.of(matched.mention_indices, memberships[name])
                likeness[name] += _worth(values, fit[name]) * values
            del affinity
        return likeness


def _between_the_classes(likeness: Array, fit: Array, contexts: Array) -> Array:
    """Return how far each key is from halfway between its list's members and the rest, as a share of their distance.

    In queries the two are far apart, and in documents close together. This means the same in both.
    """
    weights = np.minimum(contexts, _MOST_CONTEXTS_COUNTED)

    def mean(shares: Array) -> float:
        return float((weights * shares) @ likeness / (weights @ shares + CONTEXTS_FOR_HALF))

    of_members, of_the_rest = mean(fit), mean(1 - fit)
    distance = max(of_members - of_the_rest, 0) + _LEAST_DISTANCE
    return np.clip((likeness - (of_members + of_the_rest) / 2) / distance, -1.5, 1.5)


def _worth(affinities: Array, fit: Array) -> float:
    """Return the log odds that a unit of affinity is worth, by how well it foretells the fit from other signals."""
    if not affinities.any():
        return 0.0
    features = np.column_stack([np.ones(len(fit)), affinities])
    _bias, slope = fit_logistic(features, fit, np.ones(len(fit)), _LABEL_PENALTIES)
    return max(float(slope), 0.0)


def _find_shortened(lists: dict[str, MatchedKeys]) -> ByList:
    """Return the index in `Mentions.keys` of each phrase less its last word, or -1 if that is no matched key."""
    ids = np.concatenate([phrase_ids(matched.tokens) for matched in lists.values()])
    mention_indices = np.concatenate([matched.mention_indices for matched in lists.values()])
    order = np.argsort(ids, kind="stable")
    ids, mention_indices = ids[order], mention_indices[order]

    def find_in_list(tokens: Tokens) -> Array:
        shortened = Tokens.from_ranges(tokens.words, tokens.offsets[:-1], tokens.lengths - 1)
        return gather(mention_indices, find(ids, phrase_ids(shortened)), missing=-1)

    return {name: find_in_list(matched.tokens) for name, matched in lists.items()}
