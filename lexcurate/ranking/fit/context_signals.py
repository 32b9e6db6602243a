"""The signals that compare an entry's contexts, types and sites with those of each list's likely members."""

from functools import partial
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, sigmoid
from lexcurate.ranking.fit.context_counts import ContextCounts
from lexcurate.ranking.fit.entry_signals import MatchedKeys
from lexcurate.ranking.fit.signals import SignalValues
from lexcurate.runtime.threads import in_parallel

ByList = dict[str, Array]
"""By the name of each list, a value for each of its matched keys."""

NEAREST_WORD_SIGNALS = ("words before", "words after", "both sides")
"""Together, these say how plainly the words next to an entry mark it as one of its list."""


class _Recipe(NamedTuple):
    """How a signal of likeness is made: from the sum of a key's affinities in some views, times a share."""

    views: tuple[str, ...]
    share: float


# The slowest is first, so that it is not left running alone at the end.
_LIKENESS_SIGNALS = {
    "further off": _Recipe(("further off",), share=1.0),
    "words before": _Recipe(("word before", "two before"), share=0.5),
    "words after": _Recipe(("word after", "two after"), share=0.5),
    "both sides": _Recipe(("both sides",), share=1.0),
    "types and sites": _Recipe(("types", "sites"), share=1.0),
}
_ANY_ENTITY_VIEWS = ("word before", "word after", "two before", "two after")
"""The signal "used like any entity" is the mean over these views."""
_MOST_RIVAL_LEAD = 6
"""The cap on "suits another list better", in log odds."""


class _Likeness(NamedTuple):
    """What the views of one signal of likeness say."""

    to_own_list: ByList
    to_any_list: Array | float
    """These views' part of "used like any entity", for each of `Mentions.keys`; or 0 if they have no part in it."""


class ContextSignals:
    """Computes the signals of a later round from the log odds of the round before."""

    def __init__(self, counts: ContextCounts, lists: dict[str, MatchedKeys]) -> None:
        self._counts = counts
        self._lists = lists

    def signals(self, odds: ByList) -> dict[str, SignalValues]:
        """Return each list's signals: those of its entries by themselves, and those that follow from `odds`."""
        memberships = self._memberships(odds)
        likeness, like_any_entity = self._likeness(memberships)

        suitability = {
            name: np.sum([likeness[name][signal] for signal in NEAREST_WORD_SIGNALS], axis=0) for name in self._lists
        }
        rival_suitability = self._best_of_other_lists(suitability)
        rival_membership = self._best_of_other_lists(memberships)

        signals = {}
        for name, matched in self._lists.items():
            rival_lead = np.clip(rival_suitability[name] - suitability[name], 0, _MOST_RIVAL_LEAD)
            signals[name] = {
                **matched.signals,
                **likeness[name],
                "used like any entity": like_any_entity[matched.mention_indices],
                "suits another list better": rival_lead * (rival_suitability[name] > 0),
                "member of another list": rival_membership[name],
            }
        return signals

    def _memberships(self, odds: ByList) -> ByList:
        """Return how much each key counts as a member of its list, from 0 to 1.

        A chance is squared, so that confident members count most, and shared out where lists compete for a key.
        """
        chances = {name: sigmoid(list_odds) for name, list_odds in odds.items()}
        competition = np.maximum(self._sum_over_lists(chances), 1)
        return {
            name: chances[name] ** 2 / competition[matched.mention_indices] for name, matched in self._lists.items()
        }

    def _likeness(self, memberships: ByList) -> tuple[dict[str, SignalValues], Array]:
        """Return each list's signals of likeness, and "used like any entity" for each of `Mentions.keys`."""
        in_any_list = np.minimum(self._sum_over_lists(memberships), 1)
        all_keys = np.arange(self._counts.key_count, dtype=np.int32)
        compare = partial(self._compare_with_members, memberships, all_keys, in_any_list)
        results = in_parallel(compare, _LIKENESS_SIGNALS.values())

        signals: dict[str, SignalValues] = {name: {} for name in self._lists}
        for signal, result in zip(_LIKENESS_SIGNALS, results, strict=True):
            for name, values in result.to_own_list.items():
                signals[name][signal] = values
        return signals, np.asarray(sum(result.to_any_list for result in results))

    def _compare_with_members(
        self, memberships: ByList, all_keys: Array, in_any_list: Array, recipe: _Recipe
    ) -> _Likeness:
        """Both comparisons are made together, because opening a view takes a pass over all its blocks."""
        to_own_list = {name: np.zeros(len(membership), np.float32) for name, membership in memberships.items()}
        to_any_list: Array | float = 0.0
        for view in recipe.views:
            affinity = self._counts.affinity(view)
            for name, matched in self._lists.items():
                to_own_list[name] += recipe.share * affinity.of(matched.mention_indices, memberships[name])
            if view in _ANY_ENTITY_VIEWS:
                to_any_list += affinity.of(all_keys, in_any_list) / len(_ANY_ENTITY_VIEWS)
        return _Likeness(to_own_list, to_any_list)

    def _sum_over_lists(self, values: ByList) -> Array:
        """Return, for each of `Mentions.keys`, the sum of its values in the lists that hold it."""
        total = np.zeros(self._counts.key_count, np.float32)
        for name, matched in self._lists.items():
            total[matched.mention_indices] += values[name]
        return total

    def _best_of_other_lists(self, values: ByList) -> ByList:
        """Return, for each key of each list, the largest value that another list has for that key, and at least 0."""
        best = np.zeros(self._counts.key_count, np.float32)
        second_best = np.zeros(self._counts.key_count, np.float32)
        for name, matched in self._lists.items():
            indices = matched.mention_indices
            second_best[indices] = np.maximum(second_best[indices], np.minimum(best[indices], values[name]))
            best[indices] = np.maximum(best[indices], values[name])

        of_others = {}
        for name, matched in self._lists.items():
            indices = matched.mention_indices
            has_the_best = values[name] >= best[indices]
            of_others[name] = np.where(has_the_best, second_best[indices], best[indices])
        return of_others
