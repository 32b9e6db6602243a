"""Fit without labels: how much each matched entry is used like its list's real members.

A first guess from `signals` says who the members probably are. Their contexts, types and sites then give a better
guess, and that is repeated.
"""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array, sigmoid
from lexcurate.ranking.fit.context_counts import Views
from lexcurate.ranking.fit.entry_signals import Matched, Signals
from lexcurate.runtime.threads import in_parallel

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
"""Each signal's weight in each round. `benchmarks/fit_weights.py` estimates them."""

NEAREST_WORDS = ("words before", "words after", "both sides")
_NEAR = ("word before", "word after", "two before", "two after")
_MADE_OF = {
    "further off": (1.0, ("further off",)),
    "words before": (0.5, ("word before", "two before")),
    "words after": (0.5, ("word after", "two after")),
    "both sides": (1.0, ("both sides",)),
    "types and sites": (1.0, ("types", "sites")),
}
"""Each signal of likeness is a share of the sum of some views. The slowest is first."""


def estimate_fit(views: Views, lists: dict[str, Matched]) -> tuple[dict[str, Array], dict[str, Signals]]:
    """For each list, the log odds of its matched entries, and the signals that they came from."""
    table = json.loads(WEIGHTS_FILE.read_bytes())
    first, *later = (dict(zip(table, weights, strict=True)) for weights in zip(*table.values(), strict=True))
    company = ContextSignals(views, lists)
    signals = {name: matched.signals for name, matched in lists.items()}
    odds = {name: weigh(signals[name], first) for name in lists}
    for weights in later:
        del signals  # Or two rounds' would be in memory at once.
        signals = company.signals(odds)
        odds = {name: weigh(signals[name], weights) for name in lists}
    return odds, signals


def weigh(signals: Signals, weights: Mapping[str, float]) -> Array:
    return np.asarray(sum((weights[name] * values for name, values in signals.items()), np.float32(weights["bias"])))


class ContextSignals:
    """The company that entries keep, compared with that of each list's likely members."""

    def __init__(self, views: Views, lists: dict[str, Matched]) -> None:
        self._views = views
        self._lists = lists
        self._height = int(views.edges[-1])

    def signals(self, odds: dict[str, Array]) -> dict[str, Signals]:
        """Each list's own signals, and those that follow from the current log odds."""
        members = self._memberships(odds)
        own, entity_like = self._likeness(members)
        context = {name: np.sum([each[signal] for signal in NEAREST_WORDS], axis=0) for name, each in own.items()}
        best_rival, taken = self._best_of_others(context), self._best_of_others(members)
        return {
            name: matched.signals
            | own[name]
            | {
                "used like any entity": entity_like[matched.rows],
                "suits another list better": np.clip(best_rival[name] - context[name], 0, 6) * (best_rival[name] > 0),
                "member of another list": taken[name],
            }
            for name, matched in self._lists.items()
        }

    def _memberships(self, odds: dict[str, Array]) -> dict[str, Array]:
        """Squared, so that confident members count most, and shared out where lists compete for a key."""
        chances = {name: sigmoid(odds[name]) for name in odds}
        claimed = np.maximum(self._summed(chances), 1)
        return {name: chances[name] ** 2 / claimed[matched.rows] for name, matched in self._lists.items()}

    def _summed(self, values: dict[str, Array]) -> Array:
        """For each key, over the lists that hold it."""
        total = np.zeros(self._height, np.float32)
        for name, matched in self._lists.items():
            total[matched.rows] += values[name]
        return total

    def _likeness(self, members: dict[str, Array]) -> tuple[dict[str, Signals], Array]:
        """How like each list's members its keys are, and how like those of any list every key is."""
        any_list, every_row = np.minimum(self._summed(members), 1), np.arange(self._height, dtype=np.int32)

        def likeness(signal: str) -> tuple[dict[str, Array], Array | float]:
            share, views = _MADE_OF[signal]
            own = {name: np.zeros(len(each), np.float32) for name, each in members.items()}
            near: Array | float = 0.0
            for view in views:
                affinity = self._views.affinity(view)
                for name, matched in self._lists.items():
                    own[name] += share * affinity.of(matched.rows, members[name])
                if view in _NEAR:
                    near += affinity.of(every_row, any_list) / len(_NEAR)
            return own, near

        found = dict(zip(_MADE_OF, in_parallel(likeness, _MADE_OF), strict=True))
        own = {name: {signal: each[name] for signal, (each, _) in found.items()} for name in members}
        return own, np.asarray(sum(near for _, near in found.values()))

    def _best_of_others(self, values: dict[str, Array]) -> dict[str, Array]:
        """For each list's rows, the largest value that another list has for the same key, and at least 0."""
        best, second = np.zeros((2, self._height), np.float32)
        for name, matched in self._lists.items():
            rows = matched.rows
            second[rows] = np.maximum(second[rows], np.minimum(best[rows], values[name]))
            best[rows] = np.maximum(best[rows], values[name])
        return {
            name: np.where(values[name] >= best[matched.rows], second[matched.rows], best[matched.rows])
            for name, matched in self._lists.items()
        }
