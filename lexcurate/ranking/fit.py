"""Fit without labels: how much each matched entry is used like its list's real members.

A first guess from `signals` says who the members probably are. Their contexts, types and sites then give a better
guess, and that is repeated.
"""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from lexcurate.algorithms.affinity import Affinity
from lexcurate.algorithms.arrays import Array, sigmoid
from lexcurate.ranking.evidence import Evidence
from lexcurate.ranking.features import context_views, link_features
from lexcurate.ranking.signals import Matched, Signals

WEIGHTS_FILE = Path(__file__).with_name("fit_weights.json")
"""Each signal's weight in each round. `benchmarks/fit_weights.py` estimates them."""

NEAREST_WORDS = ("words before", "words after", "both sides")
_NEAR = ("word before", "word after", "two before", "two after")


def judge(evidence: Evidence, lists: dict[str, Matched]) -> tuple[dict[str, Array], dict[str, Signals]]:
    """For each list, the log odds of its matched entries, and the signals that they came from."""
    table = json.loads(WEIGHTS_FILE.read_bytes())
    first, *later = (dict(zip(table, weights, strict=True)) for weights in zip(*table.values(), strict=True))
    company = Company(evidence, lists)
    signals = {name: matched.signals for name, matched in lists.items()}
    odds = {name: weigh(signals[name], first) for name in lists}
    for weights in later:
        signals = company.signals(odds)
        odds = {name: weigh(signals[name], weights) for name in lists}
    return odds, signals


def weigh(signals: Signals, weights: Mapping[str, float]) -> Array:
    return weights["bias"] + np.sum([weights[name] * values for name, values in signals.items()], axis=0)


class Company:
    """The company that entries keep, compared with that of each list's likely members."""

    def __init__(self, evidence: Evidence, lists: dict[str, Matched]) -> None:
        keys = evidence.mentions.keys
        views = context_views(evidence.mentions, evidence.log_words)
        views |= {"types": link_features(evidence.types, keys), "sites": link_features(evidence.sites, keys)}
        self._views = {name: Affinity(view) for name, view in views.items()}
        self._lists = lists
        self._height = len(keys)

    def signals(self, odds: dict[str, Array]) -> dict[str, Signals]:
        """Each list's own signals, and those that follow from the current log odds."""
        members = self._memberships(odds)
        any_list, every_row = np.minimum(np.sum(list(members.values()), axis=0), 1), np.arange(self._height)
        entity_like = np.mean([self._views[view].of(every_row, any_list) for view in _NEAR], axis=0)
        own = {name: self._likeness(matched.rows, members[name]) for name, matched in self._lists.items()}
        context = {name: np.sum([each[signal] for signal in NEAREST_WORDS], axis=0) for name, each in own.items()}
        best_rival = self._best_of_others(context)
        taken = self._best_of_others({name: members[name][matched.rows] for name, matched in self._lists.items()})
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
        chances = {name: np.zeros(self._height, np.float32) for name in odds}
        for name, matched in self._lists.items():
            chances[name][matched.rows] = sigmoid(odds[name])
        claimed = np.maximum(np.sum(list(chances.values()), axis=0), 1)
        return {name: chance**2 / claimed for name, chance in chances.items()}

    def _likeness(self, rows: Array, members: Array) -> Signals:
        like = {name: view.of(rows, members) for name, view in self._views.items()}
        return {
            "words before": (like["word before"] + like["two before"]) / 2,
            "words after": (like["word after"] + like["two after"]) / 2,
            "both sides": like["both sides"],
            "further off": like["further off"],
            "types and sites": like["types"] + like["sites"],
        }

    def _best_of_others(self, values: dict[str, Array]) -> dict[str, Array]:
        """For each list's rows, the largest value that another list has for the same key, and at least 0."""
        best, second = np.zeros((2, self._height))
        for name, matched in self._lists.items():
            rows = matched.rows
            second[rows] = np.maximum(second[rows], np.minimum(best[rows], values[name]))
            best[rows] = np.maximum(best[rows], values[name])
        return {
            name: np.where(values[name] >= best[matched.rows], second[matched.rows], best[matched.rows])
            for name, matched in self._lists.items()
        }
